import type { BoardLinks } from "../../../../web/features/parts.tsx";
import { queryOf } from "../../../../web/parts.tsx";
import type { Worktree } from "../../../git/worktree.ts";
import { isGoalId } from "../../../tracker/derive.ts";
import { acceptancePath } from "../../tracker/goals.ts";

export function linksIn(worktree: Worktree): Required<BoardLinks> {
  const project = worktree.root;
  return {
    board: `/features${queryOf({ project })}`,
    subject: (subject) => acceptancePath(worktree, subject, !isGoalId(subject)),
    decide: (action, subject, commit) => `/features/${subject}/${action}${queryOf({ project, commit })}`,
    chain: (id) => `/chains/${id}`,
  };
}
