import { Refusal } from "../../../core/errors.ts";
import { tracksAnything } from "../../../git/tracker-files.ts";
import type { Worktree } from "../../../git/worktree.ts";
import type { Board } from "../../../tracker/board.ts";
import { worktreeAt } from "../../trail/handoff.ts";
import { knownWorktrees } from "../projects.ts";
import { Recent } from "../recent.ts";
import type { Visit } from "../visit.ts";

export const boards: Recent<Board> = new Recent();

export function boardOf(visit: Visit, worktree: Worktree, fresh = !visit.polling): Promise<Board> {
  return boards.get(worktree.root, { fresh }, () => visit.services.tracking.board(worktree));
}

export async function trackedWorktrees(visit: Visit): Promise<Worktree[]> {
  return (await knownWorktrees(visit)).filter(({ root }) => tracksAnything(root));
}

/** The worktree that a link names, or else the likeliest. A link cannot make Assay run git where nobody has worked. */
export async function chosenWorktree(visit: Visit, root: string | undefined): Promise<Worktree | undefined> {
  const tracked = await trackedWorktrees(visit), known = root ? tracked.find((one) => one.root === root) : tracked[0];
  if (known || !root) return known;
  const worked = await visit.services.store.selectFrom("arrivals").select("at").where("worktree", "=", root).limit(1)
    .executeTakeFirst();
  const worktree = worked && tracksAnything(root) && worktreeAt(root);
  if (worktree) return worktree;
  throw new Refusal("That project is gone, tracks no features or is new to Assay. Run `assay open features` in it.");
}
