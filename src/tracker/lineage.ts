// What a new proof takes over from a feature's earlier ones. It is worked out where the proof is made, since another
// clone may lack the trees that this needs.
import { hasObject } from "../git/history.ts";
import { gitFields, gitLine } from "../git/run.ts";
import type { Listing } from "./listing.ts";
import type { RecordOf } from "./records.ts";
import type { Survey } from "./survey.ts";

type Proof = RecordOf<"proof">;

/** Work that was reverted, or that lies on another branch, left its files as they were before it. */
async function isBuiltOn(survey: Survey, proof: Proof, base: Listing, now: Listing): Promise<boolean> {
  if ([base, now].some((listing) => proof.files.every(([path, blob]) => listing.blobOf(path) === blob))) return true;
  if (!proof.receipt) return false;
  // After a squash, this clone may lack the tree that the work started from.
  if (!await hasObject(survey.worktree.root, proof.tree)) return true;
  const before = await survey.listing(proof.tree),
    own = proof.files.filter(([path, blob]) => before.blobOf(path) !== blob);
  const added = own.filter(([path]) => !before.blobOf(path));
  // Others change shared files too, so the files that it added say more.
  return (added.length > 0 ? added : own).some(([path, blob]) =>
    base.blobOf(path) !== before.blobOf(path) || now.blobOf(path) === blob
  );
}

/** The criteria of the earlier proofs whose work is in a chain's base, or was merged in since. */
export async function inheritedCriteria(
  survey: Survey,
  earlier: Proof[],
  base: string,
  now: Listing,
): Promise<string[]> {
  const inherited = new Set<string>();
  for (const proof of earlier.filter(({ state }) => state === "proven").reverse()) {
    const criteria = new Set([...proof.criteria, ...proof.inherited ?? []]);
    if (criteria.isSubsetOf(inherited) || !await isBuiltOn(survey, proof, await survey.listing(base), now)) continue;
    for (const text of criteria) inherited.add(text);
  }
  return [...inherited];
}

/** Where the files that earlier proofs linked have been moved to. Otherwise a rename would take them out of the feature. */
export async function movedFiles(root: string, linked: string[], now: Listing): Promise<string[]> {
  const gone = new Set(linked.filter((path) => !now.blobOf(path)));
  if (gone.size === 0) return [];
  const deletions = [
    "--first-parent",
    "-m",
    "--no-renames",
    "--diff-filter=D",
    "--no-show-signature",
    "--format=%H^",
    "-s",
  ];
  const log = ["--literal-pathspecs", "log", ...deletions, "--ignore-missing", "HEAD", "--", ...gone];
  const moved = new Set<string>();
  for (const from of ["HEAD", ...(await gitLine(root, log)).split("\n").filter(Boolean)]) {
    const renames = ["diff-tree", "-r", "-z", "-M", "--diff-filter=R", "--name-status", from, now.tree];
    const fields = await gitFields(root, renames, { accept: [128] });
    for (let at = 0; at < fields.length; at += 3) if (gone.has(fields[at + 1])) moved.add(fields[at + 2]);
  }
  return [...moved];
}
