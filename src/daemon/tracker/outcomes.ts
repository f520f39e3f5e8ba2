// What a finished chain leaves behind for its feature.
import { isDeepStrictEqual } from "node:util";
import type { Chain } from "../../chain/chain.ts";
import type { Standing } from "../../chain/chains.ts";
import { assess } from "../../chain/flow.ts";
import { securityVerdict } from "../../chain/flows/security-review/flow.ts";
import type { Situation } from "../../chain/obligations/obligation.ts";
import { latestRun, passed } from "../../chain/obligations/runs.ts";
import { scrubberFor } from "../../chain/receipt/scrub.ts";
import { storeReceipt } from "../../chain/receipt/store.ts";
import { changedFiles } from "../../git/diff.ts";
import { committedSince, treeOf } from "../../git/history.ts";
import { noteKey } from "../../git/notes.ts";
import { headCommit } from "../../git/worktree.ts";
import { inheritedCriteria, movedFiles } from "../../tracker/lineage.ts";
import { isDoc, linkable, linksOf, provenPaths } from "../../tracker/links.ts";
import { addRecord, ofType } from "../../tracker/records.ts";
import { featureSchema } from "../../tracker/schema.ts";
import type { Survey } from "../../tracker/survey.ts";

/** A definition that is faulty right now, or not in this worktree, must not cost a feature its proof. */
async function featureAt(survey: Survey, key: string, tree: string) {
  const feature = (await survey.definitions.load()).features.find((one) => one.key === key) ??
    { key, file: "", ...featureSchema.parse({ title: key }) };
  const listing = await survey.listing(tree), records = (await survey.records()).get(key) ?? [];
  return { feature, records, listing, code: linksOf(feature, records, listing).code };
}

/** A chain's diff also holds the person's earlier edits, and whatever was merged in while it was open. */
async function ownAmong(
  changed: string[],
  { worktree, opened }: Chain,
  { tree, inspection }: Situation,
): Promise<string[]> {
  const { root } = worktree,
    uncommitted = await changedFiles(root, await treeOf(root, await headCommit(worktree)), tree);
  const committed = await committedSince(root, opened.base.commit, opened.sessionStartedAt);
  const touched = new Set([...committed, ...uncommitted.map(({ path }) => path)]);
  const own = changed.filter((path) => touched.has(path) && !inspection?.older.includes(path));
  return own.length > 0 ? own : changed;
}

/** The tree that was proven may never reach another clone, so the record names each file's blob. */
export async function recordProof(survey: Survey, chain: Chain, { state, situation }: Standing): Promise<void> {
  const { plan, place: { root }, opened: { base, aside } } = chain, { tree } = situation;
  if (!plan.feature) return;
  const found = await featureAt(survey, plan.feature, tree);
  const commands = [plan.suite, ...plan.criteria.map(({ check }) => check)].flatMap((command) => command || []);
  const runs = commands.flatMap((command) => latestRun(situation, command) ?? []),
    scrub = scrubberFor(root, chain.folder);
  const failing = [...new Set(runs.filter((run) => !passed(run)).map(({ command }) => scrub.command(command)))];
  const outcome = state === "proven" || state === "waived" ? state : failing.length > 0 ? "failed" : undefined;
  const changed = (await changedFiles(root, base.tree, tree)).map(({ path }) => path);
  if (!outcome) return;
  const earlier = ofType(found.records, "proof");
  const linked = provenPaths(earlier).filter((path) => !found.feature.unlinked.includes(path));
  const moved = await movedFiles(root, linked, found.listing);
  // Checks on their own prove no change, and say nothing about files that nobody has linked.
  if (aside && (runs.length === 0 || found.code.length + moved.length === 0)) return;
  const counts = runs[0]?.result?.tests, code = changed.filter((path) => !isDoc(path));
  const receipt = aside || outcome === "failed" ? undefined : await noteKey(root, tree);
  const criteria = plan.criteria.map(({ text }) => text), last = earlier.at(-1);
  // Autopilot announces one proof at each push, and again at its end.
  const revision = found.feature.revisions.length, known = [last?.receipt, last?.state, last?.criteria, last?.revision];
  if (receipt && isDeepStrictEqual(known, [receipt, outcome, criteria, revision])) return;
  await addRecord(root, {
    type: "proof",
    subject: found.feature.key,
    state: outcome,
    chain: chain.id,
    receipt,
    revision,
    criteria,
    inherited: receipt ? await inheritedCriteria(survey, earlier, base.tree, found.listing) : undefined,
    changed: [...new Set([...receipt ? linkable(await ownAmong(changed, chain, situation)) : [], ...moved])],
    failing,
    tests: counts && !counts.partial
      ? { passed: counts.passed, failed: counts.failed, skipped: counts.skipped }
      : undefined,
    tree: base.tree,
    files: found.listing.seen([
      ...found.code,
      ...moved.filter((path) => !isDoc(path)),
      ...code.length > 0 ? code : changed,
    ]).files,
  });
}

/** A daemon that was killed just after a chain's conclusion has written neither its receipt nor its record. */
export async function recoverProof(survey: Survey, chain: Chain): Promise<void> {
  const { concluded, plan: { feature }, opened, id } = chain;
  if (!feature || opened.aside || !concluded || concluded.state === "unproven") return;
  const key = await noteKey(chain.place.root, concluded.tree);
  const proofs = ofType((await survey.records()).get(feature) ?? [], "proof");
  if (proofs.some(({ chain, receipt }) => chain === id && receipt === key)) return;
  const standing = { ...assess(chain, concluded.tree, concluded.rules), bystanders: concluded.bystanders };
  await storeReceipt(chain, standing);
  await recordProof(survey, chain, standing);
}

/** A seat's verdict counts however its chain ended, so that abandoning the chain does not bury a rejection. */
export async function recordAside(survey: Survey, chain: Chain, standing: Standing): Promise<void> {
  const { plan, ended, place: { root }, opened: { base } } = chain;
  if (plan.flow === "verify" && ended?.how === "finished") return await recordProof(survey, chain, standing);
  const review = securityVerdict(chain);
  if (!review) return;
  const { tree, paths, ...verdict } = review, { files } = (await survey.listing(tree)).seen(paths);
  const by = `the security seat of chain ${chain.id}`;
  // With the base as its tree, a file that the seat was not shown would pass as reviewed. No tree has the zero id.
  await addRecord(root, {
    type: "security",
    reviewer: "seat",
    by,
    ...verdict,
    tree: base.tree.replace(/./g, "0"),
    files,
  });
}
