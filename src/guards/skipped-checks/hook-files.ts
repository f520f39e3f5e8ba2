import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { isFolder, realPath } from "../../core/files.ts";
import { isWithin } from "../../core/paths.ts";
import { type FileEffect, textsOf } from "../effects/effects.ts";
import { reaches } from "../effects/selection.ts";
import type { GuardContext } from "../guard.ts";
import { skipsHooks } from "./git-commands.ts";
import { HOOK_NAME, hooksFolder, hooksIn } from "./hook-folder.ts";
import { FIX_THE_CAUSE, isThrowaway, type MaybeSkip, type Skip } from "./skip.ts";

const IN_HOOK_FOLDER = /(^|\/)(\.git\/(modules\/.+\/)?hooks|\.husky|\.githooks)(\/|$)/;
const NOT_A_HOOK = /\.(sample|md|bak|orig|old)$|\/\.gitignore$|\/node_modules\//;
const GIT_CONFIG = /\/\.git\/(.+\/)?config(\.worktree)?$/;
const MANAGER_CONFIG = /\/(\.pre-commit-config\.ya?ml|\.?lefthook(-local)?\.(ya?ml|toml|json)|\.overcommit\.yml)$/;
/** Files that git, a hook manager or a shell reads at every start. */
const STARTUP_FILE = /\/(\.gitconfig|git\/config|\.huskyrc|husky\/init\.sh|\.(bash|zsh)(rc|env)|\.(bash_|z)?profile)$/;

const VERBS = { write: "replacing", append: "editing", edit: "editing", delete: "removing", mode: "disabling" };

function takesExecuteAway({ invocation }: FileEffect): boolean {
  if (invocation?.code !== undefined) return !/0o?[57]\d\d|S_IX|S_IEXEC/.test(invocation.code);
  const mode = invocation?.program === "chmod" && textsOf(invocation.args).find((text) => !/^-[Rfvc-]/.test(text));
  if (!mode) return false;
  if (/^\d+$/.test(mode)) return (parseInt(mode, 8) & 0o500) !== 0o500;
  return mode.split(",").some((clause) => /^(?![go]+[-=])[ugoa]*(-\w*[rx]|=[^xX]*$)/.test(clause));
}

const doesNothing = (script: string): boolean => !/^(?![ \t]*(#|(exit( 0)?|true|:)?\r?$))/m.test(script);

/** Adding a hook or making one executable is how checks are set up. */
function harmsHook(file: FileEffect): boolean {
  if (file.action === "mode") return takesExecuteAway(file);
  if (file.action === "delete") return true;
  if (file.bulk) {
    return hooksIn(file.path).some((name) => file.selection?.vague || reaches(file, `${file.path}/${name}`));
  }
  return existsSync(file.path) || file.action === "edit" || file.added !== undefined && doesNothing(file.added);
}

function settingThatSkips({ path, added = "", action }: FileEffect, { worktree, home }: GuardContext) {
  if (GIT_CONFIG.test(path)) return "Editing git's config file directly can switch hooks off; `git config` is checked";
  if (MANAGER_CONFIG.test(path)) {
    const empties = action === "delete" || action === "write" && /^(repos: *\[\])?\s*$/.test(added) && existsSync(path);
    return empties || /^ *skip: *true/m.test(added) ? `This switches off the checks in ${basename(path)}` : undefined;
  }
  const inProject = worktree && isWithin(path, worktree.root) && !isWithin(home, worktree.root);
  if (!STARTUP_FILE.test(path) || inProject) return undefined;
  const variables = [...added.matchAll(/^ *(?:export +)?(\w+)=["']?([\w,-]*)/gm)];
  const setting = variables.find(([, name, value]) => skipsHooks(name, value))?.[0] ??
    added.match(/hookspath *=.*/i)?.[0];
  return setting && `Putting ${setting.trim()} in ${path} switches git hooks off in every repository`;
}

/** A change to a git hook, or to a file that decides whether hooks run. */
export function hookFileChange(file: FileEffect, context: GuardContext): MaybeSkip {
  const { action, path, operand, bulk } = file;
  if (action === "read" || action === "create") return undefined;
  const counts = () => !isThrowaway(path, context) && !context.createdBySession(path);
  const skip = (): Skip => ({
    what: `This is ${VERBS[action]} ${operand}, where git's hooks check what is committed and pushed`,
    remedy: FIX_THE_CAUSE,
  });
  const setting = action === "mode" ? undefined : settingThatSkips(file, context);
  if (setting) return counts() ? { what: setting, remedy: FIX_THE_CAUSE } : undefined;
  if (NOT_A_HOOK.test(path) || NOT_A_HOOK.test(operand) && bulk) return undefined;
  // The operand counts too, since a hook is often a link to a script in the project.
  if (IN_HOOK_FOLDER.test(path) || IN_HOOK_FOLDER.test(operand)) {
    return harmsHook(file) && counts() ? skip() : undefined;
  }

  const { worktree } = context, named = HOOK_NAME.test(path);
  const folder = named ? dirname(path) : path;
  if (!worktree || !named && (action === "write" || !bulk && !isFolder(path))) return undefined;
  const held = bulk ? [folder, `${worktree.commonDir}/hooks`, `${worktree.root}/.husky`] : [folder];
  const reached = held.filter((folder) => hooksIn(folder).some((name) => reaches(file, `${folder}/${name}`)));
  if (reached.length === 0 || !harmsHook(file) || !counts()) return undefined;
  if (reached.some((folder) => IN_HOOK_FOLDER.test(folder))) return skip();
  const linked = named && realPath(`${worktree.commonDir}/hooks/${basename(path)}`) === path;
  return linked ? skip() : hooksFolder(worktree).then((configured) => configured === folder ? skip() : undefined);
}
