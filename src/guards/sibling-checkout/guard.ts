import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { isFolder } from "../../core/files.ts";
import { isWithin } from "../../core/paths.ts";
import { findWorktree, type Worktree } from "../../git/worktree.ts";
import { type GitCall, type Invocation, textsOf } from "../effects/effects.ts";
import type { Guard, GuardContext } from "../guard.ts";
import { namedPaths } from "../named-paths.ts";

const GIT_WRITES = new Set(
  ("add am apply checkout cherry-pick clean commit merge mv pull rebase reset restore revert rm stash switch " +
    "update-index").split(" "),
);

function writes({ subcommand, args }: GitCall): boolean {
  const words = textsOf(args);
  const onlyLooks = words.some((word) => /^--(dry-run|check|help)$/.test(word)) ||
    subcommand === "stash" && /^(list|show)$/.test(words[0]) ||
    subcommand === "clean" && words.some((word) => /^-\w*n/.test(word));
  return GIT_WRITES.has(subcommand) && !onlyLooks;
}

const INSTALLS = /^(npm|pnpm|yarn|bun|uv|poetry|cargo) (i|ci|install|add|remove|uninstall|update|sync)$/;
const FORMATS = /^(black|rustfmt|(cargo|deno|go|terraform) fmt|ruff format)\b/;

/** Installers and formatters change the files that they are given, or else their folder. */
function rewritten(invocation: Invocation): (string | undefined)[] {
  const { program, args, cwd } = invocation, words = textsOf(args), start = `${program} ${words[0]}`;
  if (words.some((word) => /^(--?check|--(diff|dry-run|global|help)|-g)$/.test(word))) return [];
  if (INSTALLS.test(start)) return [cwd];
  if (!FORMATS.test(start) && !words.some((word) => /^--(write|fix)$/.test(word))) return [];
  // The value of an option such as --config is only read.
  const operands = args.filter(({ text }, at) =>
    text[0] !== "-" && !/^(-c|--(config|ignore-path))$/.test(words[at - 1])
  );
  const named = namedPaths({ ...invocation, args: operands }).filter((path) => existsSync(path));
  return named.length > 0 ? named : [cwd];
}

/** The checkout that the session works in. A `cd` to another repository does not make that one its own. */
function ownCheckout({ worktree, projectDir }: GuardContext): Worktree | undefined {
  const started = projectDir && projectDir !== worktree?.root ? findWorktree(projectDir) : undefined;
  return !started || started.commonDir === worktree?.commonDir ? worktree : started;
}

function otherCheckout(path: string, own: Worktree, context: GuardContext): Worktree | undefined {
  const found = findWorktree(path);
  if (!found || found.root === own.root || isWithin(path, context.claudeConfigDir)) return undefined;
  if (found.root === context.agent?.root) return undefined;
  if (found.commonDir === own.commonDir) return found;
  // A submodule is part of the project, and a home folder kept in git is not a checkout beside it.
  const related = isWithin(found.root, own.root) || isWithin(own.root, found.root);
  return related || context.createdBySession(found.root) ? undefined : found;
}

/** Opt-in: keeps a session's writes out of other worktrees and repositories. */
export const siblingCheckoutGuard: Guard = {
  name: "sibling-checkout",
  switch: "guards.siblingCheckout",
  check(_call, { files, git, invocations }, context) {
    const targets = [
      ...files.filter(({ action }) => action !== "read").map(({ path }) => ({ path, what: path })),
      ...git.filter(writes).map(({ cwd, subcommand }) => ({ path: cwd, what: `\`git ${subcommand}\`` })),
      ...invocations.flatMap((run) => rewritten(run).map((path) => ({ path, what: `\`${run.program}\`` }))),
    ];
    const own = targets.length > 0 && ownCheckout(context);
    if (!own) return undefined;
    const byFolder = Map.groupBy(targets, ({ path }) => path && (isFolder(path) ? path : dirname(path)));
    for (const [folder, [{ what }]] of byFolder) {
      const other = folder && folder !== own.root && otherCheckout(folder, own, context);
      if (!other) continue;
      const reason = `${what} would change another checkout, ${other.root}, where someone else may be working. ` +
        `Make the change in ${own.root}, or ask the user to open a session there.`;
      return { verdict: "deny", reason };
    }
  },
};
