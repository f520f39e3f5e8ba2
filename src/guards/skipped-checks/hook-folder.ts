import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { realPath } from "../../core/files.ts";
import { gitLine } from "../../git/run.ts";
import type { Worktree } from "../../git/worktree.ts";

/** The hooks that can refuse a commit or a push. */
const CHECKING = ["pre-commit", "commit-msg", "pre-push", "pre-merge-commit", "pre-rebase", "prepare-commit-msg"];

/** Matches a path that ends in the name of one. */
export const HOOK_NAME = new RegExp(`/(${CHECKING.join("|")})$`);

export const hooksIn = (folder: string): string[] => CHECKING.filter((name) => existsSync(`${folder}/${name}`));

/** Where git looks for hooks, with core.hooksPath taken into account. */
export async function hooksFolder({ root }: Worktree): Promise<string> {
  return realPath(resolve(root, await gitLine(root, ["rev-parse", "--git-path", "hooks"])));
}
