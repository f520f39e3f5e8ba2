// A person's word goes out at once, with what it rests on. Nothing about work that they have not pushed goes with it.
import { storedReceipt } from "../../chain/receipt/store.ts";
import { messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { treeOf } from "../../git/history.ts";
import { defaultRemote, NOTES_REF, pushNotesOf } from "../../git/notes.ts";
import { gitLine } from "../../git/run.ts";
import { withoutHooks } from "../../git/settings.ts";
import { headCommit } from "../../git/worktree.ts";
import { redact } from "../../secrets/redact.ts";
import { ofType, type TrackerRecord } from "../../tracker/records.ts";
import type { Survey } from "../../tracker/survey.ts";

const BY_HAND = "`assay receipt --push`";

/** The objects whose notes go to a remote, given those that have one there. */
export interface Parcel {
  remote: string;
  choose(theirs: ReadonlySet<string>): string[];
}

async function isOn(root: string, remote: string, commit: string): Promise<boolean> {
  const holders = ["for-each-ref", "--count=1", `--contains=${commit}`, `refs/remotes/${remote}`];
  return await gitLine(root, holders, { accept: [129] }) !== "";
}

async function withReceipt(root: string, record: TrackerRecord): Promise<string[]> {
  if (record.type !== "proof" || !record.receipt) return [record.id];
  const receipt = await storedReceipt(root, record.receipt).catch(() => undefined);
  return [record.id, record.receipt, ...receipt?.findings.flatMap(({ excerpt }) => excerpt ?? []) ?? []];
}

/**
 * A subject's records about files that the remote has: in `commit`, in one of its versions, or in HEAD, which a squash
 * may have put in their place. Undefined unless they include the acceptance of `accepted`, or without one, `commit`.
 */
export async function recordsOn(
  survey: Survey,
  subject: string,
  commit: string,
  accepted?: string,
): Promise<Parcel | undefined> {
  const { worktree } = survey, { root } = worktree, remote = await defaultRemote(root, "push");
  if (!remote) return undefined;
  const records = (await survey.records()).get(subject) ?? [], shown = new Set<TrackerRecord>();
  const commits = [commit, await headCommit(worktree), ...ofType(records, "version").map(({ commit }) => commit)];
  for (const one of new Set(commits)) {
    if (!one || !await isOn(root, remote, one)) continue;
    const tree = await treeOf(root, one), content = await survey.content(tree), listing = await survey.listing(tree);
    const holds = (record: TrackerRecord) =>
      "content" in record && record.content === content || "files" in record && record.files.length > 0 &&
        record.files.every(([path, blob]) => listing.blobOf(path) === blob);
    for (const record of records.filter(holds)) shown.add(record);
  }
  const contents = new Set(ofType([...shown], "acceptance").map(({ content }) => content));
  if (accepted ? !contents.has(accepted) : !await isOn(root, remote, commit)) return undefined;
  for (const version of ofType(records, "version")) if (contents.has(version.content)) shown.add(version);
  const objects = (await Promise.all([...shown].map((record) => withReceipt(root, record)))).flat();
  return { remote, choose: () => objects };
}

/** A revocation follows the acceptance, wherever its commit is by now. */
export async function revocationOf(root: string, id: string, revokes: string[]): Promise<Parcel | undefined> {
  const remote = await defaultRemote(root, "push");
  return remote ? { remote, choose: (theirs) => revokes.some((one) => theirs.has(one)) ? [id] : [] } : undefined;
}

/** Pushes the parcel, and returns what to tell the person. The records stay here whatever happens. */
export async function share(root: string, parcel: Parcel | undefined, env: Record<string, string>): Promise<string> {
  if (!parcel) return await defaultRemote(root, "push") ? `\nOther clones see it after ${BY_HAND}.` : "";
  const { remote, choose } = parcel;
  return await pushNotesOf(root, remote, choose, withoutHooks(env)).then(
    (any) => any ? `\nPushed ${NOTES_REF} to ${remote}, with nothing about unpushed work.` : "",
    (error) => `\nIt could not be pushed: ${oneLine(redact(messageOf(error)), 200)} Run ${BY_HAND}.`,
  );
}
