import { dirname } from "node:path";
import { realPath } from "../../core/files.ts";
import { isWithin } from "../../core/paths.ts";
import { findWorktree } from "../../git/worktree.ts";
import { below } from "../effects/paths.ts";
import type { GuardContext } from "../guard.ts";
import { Places } from "../lost-work/places.ts";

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

const SAMPLES = /(^|\/)_*(fixtures?|testdata|templates?|examples?)_*\//;

/** Whether `path` checks nothing of the project's: it is in a temporary repository, or among sample files. */
export function isThrowaway(path: string | undefined, context: GuardContext): boolean {
  if (!path) return false;
  const real = realPath(path), places = new Places(context);
  // A home folder may itself be temporary, as in a container, and its settings still count.
  if (isWithin(real, context.claudeConfigDir) || dirname(real) === context.home) return false;
  const root = places.rootOf(real);
  if (root) return SAMPLES.test(below(root, dirname(real)));
  return places.isTemporary(real, true) && !places.isSibling(findWorktree(real));
}
