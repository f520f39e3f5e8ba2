import * as z from "zod";
import { UsageError } from "../../../core/errors.ts";
import { findWorktree, type Worktree } from "../../../git/worktree.ts";
import type { Board, FeatureState } from "../../../tracker/board.ts";
import { findDefined } from "../../../tracker/changes.ts";
import type { CallContext, OperationContext } from "../../operation.ts";

/** A key, the start of one, or a title. */
export const nameSchema = z.string().trim().min(1).max(200);

export function trackedWorktree({ cwd }: CallContext): Worktree {
  const worktree = findWorktree(cwd);
  if (worktree) return worktree;
  throw new UsageError("This folder is in no git repository, and features are kept in git. Run `git init`.");
}

export async function boardOf(context: OperationContext): Promise<Board> {
  const { tracking } = context.services, worktree = trackedWorktree(context);
  await tracking.catchUp(worktree, context.env);
  return await tracking.board(worktree);
}

export const featureOn = (board: Board, name: string): FeatureState =>
  findDefined(board.features, name, "feature", board);
