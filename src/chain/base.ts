import { firstParents, treeOf } from "../git/history.ts";
import { headCommit, type Worktree } from "../git/worktree.ts";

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
    commit = parent;
  }
  return { commit, tree: await treeOf(worktree.root, commit) };
}
