import { dirname, resolve } from "node:path";
import { someOf } from "../../core/text.ts";
import { findWorktree } from "../../git/worktree.ts";
import { type Effects, type GitCall, textsOf } from "../effects/effects.ts";
import { parseOptions } from "../effects/options.ts";
import type { GuardContext } from "../guard.ts";
import { HOOK_NAME, hooksFolder, hooksIn } from "./hook-folder.ts";
import { FIX_THE_CAUSE, type MaybeSkip, type Skip } from "./skip.ts";

const SKIPPING_ALIAS = /--no-verify\b(?!-)|\bcommit (-\w+ )*-[a-z]*n|core\.hookspath|\bHUSKY=0/i;

/** Hooks that are declared in config, and scripts that read a switch from it. */
export const disablesHook = (key: string, value = ""): boolean =>
  /^(hook\..+\.enabled|hooks\.(?!allow).+)$/i.test(key) && /^(false|no|off|0)$/i.test(value);

/** `git config` that changes which hooks run from now on. */
export function configChange(call: GitCall, effects: Effects, context: GuardContext): MaybeSkip {
  const options = parseOptions(call.args, { valued: "-f --file --type --default --blob --comment --value" });
  const words = textsOf(options.operands),
    verb = /^[a-z-]+$/.test(words[0]) && words[0] !== "core" ? words.shift() : "";
  const does = (pattern: RegExp) => pattern.test(`--${verb}`) || options.given.some(({ name }) => pattern.test(name));
  const [key = "", value] = words;
  if (does(/^--(get|list)/)) return undefined;
  if (/^alias\./i.test(key) && SKIPPING_ALIAS.test(value ?? "")) {
    return { what: `${key} would be a git command that skips hooks`, remedy: FIX_THE_CAUSE };
  }
  if (disablesHook(key, value)) return { what: `${key} ${value} switches that hook off`, remedy: FIX_THE_CAUSE };
  const unsets = does(/^--(unset|re(move|name)-section)/);
  if (!/^core(\.hookspath)?$/i.test(key) || !unsets && value === undefined) return undefined;
  return lostHooks(call.cwd ?? context.cwd, unsets ? undefined : value, effects, context);
}

/** Pointing git at a folder that holds hooks is how they are installed, and passes. */
async function lostHooks(cwd: string, to: string | undefined, { files }: Effects, { home }: GuardContext) {
  const worktree = findWorktree(cwd), root = worktree?.root ?? cwd;
  const current = worktree && await hooksFolder(worktree), active = current ? hooksIn(current) : [];
  const skip = (change: string, hooks: string[]): Skip => ({
    what: `${change} stops git from running ${hooks.length > 0 ? someOf(hooks) : "any hook"} from now on`,
    remedy: FIX_THE_CAUSE,
  });
  if (to === undefined) {
    const managed = current === `${worktree?.commonDir}/hooks` ? hooksIn(`${root}/.husky`) : active;
    return managed.length > 0 ? skip("Unsetting core.hooksPath", managed) : undefined;
  }
  const folder = resolve(root, to.replace(/^~(?=\/)/, () => home));
  const filled = files.some(({ path, action }) =>
    action === "write" && dirname(path) === folder && HOOK_NAME.test(path)
  );
  // Husky fills its inner folder when it is installed.
  if (filled || hooksIn(folder.replace(/\/_$/, "")).length > 0) return undefined;
  const toNowhere = !to || /^(\/|nul$)/i.test(to);
  return active.length > 0 || toNowhere ? skip(`Setting core.hooksPath to "${to}"`, active) : undefined;
}
