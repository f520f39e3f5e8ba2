import { dirname } from "node:path";
import { isWithin } from "../../core/paths.ts";
import { findWorktree } from "../../git/worktree.ts";
import { realPath } from "../effects/paths.ts";
import type { GuardContext } from "../guard.ts";

/** One way in which a call would get round a check. */
export interface Skip {
  readonly what: string;
  readonly remedy: string;
}

/** A promise only where git has to be asked. */
export type MaybeSkip = Skip | undefined | Promise<Skip | undefined>;

export const FIX_THE_CAUSE = "Let the hooks run and fix what they report. If a hook itself is broken, tell the user.";
export const SWITCHES_ASSAY_OFF =
  "A person can switch guards off with `assay off`, or remove Assay with `assay uninstall`, in their own terminal.";

/** Whether `path` lies in a temporary folder and in no checkout of the project, as a test's own repository does. */
export function isThrowaway(path: string | undefined, context: GuardContext): boolean {
  if (!path) return false;
  const real = realPath(path), project = context.projectDir ?? context.worktree?.root ?? context.cwd;
  const ours = [project, context.claudeConfigDir].some((folder) => isWithin(real, folder)) ||
    dirname(real) === context.home;
  if (ours || !["/tmp", "/var/tmp", context.tmpdir].some((root) => root && isWithin(real, realPath(root)))) {
    return false;
  }
  const repository = findWorktree(real)?.commonDir;
  return !repository || repository !== findWorktree(project)?.commonDir;
}
