import { entryAt } from "../core/files.ts";
import { changedFiles } from "../git/diff.ts";
import { firstParents, treeOf } from "../git/history.ts";
import { readNote } from "../git/notes.ts";
import { tracksAnything } from "../git/tracker-files.ts";
import { headCommit, type Worktree } from "../git/worktree.ts";
import type { Chain } from "./chain.ts";

/** When a session first worked in a worktree, and HEAD at that moment. */
export interface Arrival {
  at: number;
  head?: string;
}

/**
 * HEAD, moved back over the session's own unpushed commits: committing first and planning afterwards must not
 * put work out of the review's reach. A commit whose tree a chain has concluded on is covered already.
 */
export async function findBase(
  worktree: Worktree,
  arrival: Arrival,
  covered: ReadonlySet<string>,
): Promise<{ commit?: string; tree: string }> {
  let commit = await headCommit(worktree);
  const limits = ["--not", "--remotes", ...arrival.head ? [arrival.head] : []];
  for (const { tree, parent, seconds } of commit ? await firstParents(worktree.root, limits) : []) {
    // An older commit came with a branch that the session switched to.
    if (covered.has(tree) || seconds < Math.floor(arrival.at / 1000)) break;
    // It may differ from that tree in the tracker's definitions, and then has its receipt.
    if (tracksAnything(worktree.root) && await readNote(worktree.root, tree)) break;
    commit = parent;
  }
  return { commit, tree: await treeOf(worktree.root, commit) };
}

/** Notes what a new chain finds in its worktree. If that cannot be read now, `next` will say why. */
export async function recordFound(chain: Chain): Promise<void> {
  const found = await chain.snapshot().catch(() => undefined);
  if (!found) return;
  const { tree, status: { dirtySubmodules }, bystanders } = found, { base, sessionStartedAt } = chain.opened;
  const isOlder = (path: string) => (entryAt(`${chain.place.root}/${path}`)?.mtimeMs ?? Infinity) < sessionStartedAt;
  const older = (await changedFiles(chain.place.root, base.tree, tree)).map(({ path }) => path).filter(isOlder);
  await chain.append({ type: "found", tree, dirtySubmodules, bystanders, older });
}
