// A person's word on one exact version.
import { Refusal, UsageError } from "../core/errors.ts";
import { oneLine, someOf } from "../core/text.ts";
import { hasObject, treeOf } from "../git/history.ts";
import { gitLine } from "../git/run.ts";
import type { FeatureState, Version } from "./board.ts";
import { versionsOf } from "./derive.ts";
import { linksOf } from "./links.ts";
import { addRecord, ofType } from "./records.ts";
import { changesSince, type Scene, termsOf } from "./scene.ts";
import { criteriaOf } from "./schema.ts";
import type { Survey } from "./survey.ts";

export interface Deciding {
  survey: Survey;
  scene: Scene;
  /** A feature's key, or the id of a goal that has no feature. */
  subject: string;
  feature?: FeatureState;
  /** A version's number, or a commit. */
  named?: string;
  by: string;
}

async function namedCommit({ survey: { worktree: { root } }, subject, named = "" }: Deciding, versions: Version[]) {
  const known = versions.find(({ number, commit }) =>
    [`${number}`, `v${number}`, commit].includes(named.toLowerCase())
  );
  const spelling = ["rev-parse", "--quiet", "--verify", "--end-of-options", `${named}^{commit}`];
  const commit = known?.commit ?? await gitLine(root, spelling, { accept: [1] });
  if (commit) return commit;
  throw new UsageError(
    `"${oneLine(named, 60)}" is neither a commit nor a version of ${subject}, which has ${versions.length}.`,
  );
}

/** The latest version, if the feature is still as that left it; otherwise HEAD. */
async function currentCommit({ survey, scene, feature, subject }: Deciding, latest?: Version): Promise<string> {
  const { root } = survey.worktree, { now, head } = scene;
  if (!feature) return latest!.commit;
  const { delivered } = linksOf(feature, scene.records.get(subject) ?? [], now);
  if (!feature.commit) {
    const dirty = delivered.filter((path) => head?.listing.blobOf(path) !== now.blobOf(path));
    throw new Refusal(`Only a commit can be accepted. Commit ${someOf(dirty) || "the work"} first.`);
  }
  if (!latest || delivered.length === 0 || !await hasObject(root, latest.commit)) return feature.commit;
  const then = await survey.listing(await treeOf(root, latest.commit));
  const paths = [...delivered, ...linksOf(feature, scene.records.get(subject) ?? [], then).delivered];
  return paths.every((path) => then.blobOf(path) === now.blobOf(path)) ? latest.commit : feature.commit;
}

/** A commit of a feature that no goal captured becomes a version by being accepted. */
export async function accept(deciding: Deciding): Promise<Version> {
  const { survey, scene, subject, feature, named, by } = deciding, { root } = survey.worktree;
  const records = scene.records.get(subject) ?? [], versions = versionsOf(records);
  const commit = await (named ? namedCommit(deciding, versions) : currentCommit(deciding, versions.at(-1)));
  if (!await hasObject(root, commit)) {
    throw new Refusal(`Commit ${commit.slice(0, 12)} is not in this clone. Fetch it first.`);
  }
  const tree = await treeOf(root, commit), content = await survey.content(tree), listing = await survey.listing(tree);
  if (!versions.some((version) => version.content === content)) {
    if (!feature) {
      throw new UsageError(`${commit.slice(0, 12)} is no version of ${subject}. \`assay goal list\` shows them.`);
    }
    const goal = { id: subject, title: feature.title, criteria: criteriaOf(feature) };
    await addRecord(root, { type: "version", subject, goal, commit, content, changed: [] });
  }
  const { files } = listing.seen(feature ? linksOf(feature, records, listing).delivered : []);
  const terms = feature ? termsOf(feature) : "";
  const isRepeat = ofType(records, "acceptance").some((given) =>
    given.content === content && given.terms === terms && given.files.join() === files.join()
  );
  if (!isRepeat) await addRecord(root, { type: "acceptance", subject, tree, files, content, terms, by });
  return versionsOf((await survey.records()).get(subject)!).find((version) => version.content === content)!;
}

/** The accepted version that the feature is at, which after a revert is not the latest; otherwise the latest. */
function acceptedCommit({ scene, subject, feature }: Deciding, versions: Version[]): string | undefined {
  const records = scene.records.get(subject) ?? [], accepted = versions.filter(({ accepted }) => accepted);
  const holding = feature &&
    ofType(records, "acceptance").findLast((given) =>
      given.files.length > 0 &&
      changesSince(given, linksOf(feature, records, scene.now).delivered, feature, scene).length === 0
    );
  return (accepted.find(({ content }) => content === holding?.content) ?? accepted.at(-1))?.commit;
}

/** Also takes back any other acceptance of the very same files, which would leave the feature accepted. */
export async function revoke(deciding: Deciding): Promise<{ version: Version; id: string; revokes: string[] }> {
  const { survey, scene, subject, named, by } = deciding, { root } = survey.worktree;
  const records = scene.records.get(subject) ?? [], versions = versionsOf(records);
  const commit = named ? await namedCommit(deciding, versions) : acceptedCommit(deciding, versions);
  const content = commit &&
    (versions.find((version) => version.commit === commit)?.content ??
      await survey.content(await treeOf(root, commit)));
  const version = versions.find((one) => one.content === content);
  if (!version?.accepted) {
    throw new Refusal(`${named ? "That" : "No"} version of ${subject} is ${named ? "not " : ""}accepted.`);
  }
  const given = ofType(records, "acceptance");
  const same = new Set(given.filter((one) => one.content === content).map(({ files }) => files.join()));
  const revokes = given.filter((one) => one.content === content || one.files.length > 0 && same.has(one.files.join()))
    .map(({ id }) => id);
  const id = await addRecord(root, { type: "revocation", subject, revokes, by });
  return { version: { ...version, accepted: undefined }, id, revokes };
}
