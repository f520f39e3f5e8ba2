import { dirname } from "node:path";
import { isFolder } from "../../core/files.ts";
import { isWithin } from "../../core/paths.ts";
import { findWorktree, type Worktree } from "../../git/worktree.ts";
import { type GitCall, textsOf } from "../effects/effects.ts";
import type { Guard, GuardContext } from "../guard.ts";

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

/** The checkout that the session works in. A `cd` to another repository does not make that one its own. */
function ownCheckout({ worktree, projectDir }: GuardContext): Worktree | undefined {
  const started = projectDir && projectDir !== worktree?.root ? findWorktree(projectDir) : undefined;
  return !started || started.commonDir === worktree?.commonDir ? worktree : started;
}

function otherCheckout(path: string, own: Worktree, context: GuardContext): Worktree | undefined {
  const found = findWorktree(path);
  if (!found || found.root === own.root || isWithin(path, context.claudeConfigDir)) return undefined;
  if (found.commonDir === own.commonDir) return found;
  // A submodule is part of the project, and a home folder kept in git is not a checkout beside it.
  const related = isWithin(found.root, own.root) || isWithin(own.root, found.root);
  return related || context.createdBySession(found.root) ? undefined : found;
}

/** Opt-in: keeps a session's writes out of other worktrees and repositories. */
export const siblingCheckoutGuard: Guard = {
  name: "sibling-checkout",
  switch: "guards.siblingCheckout",
  check(_call, { files, git }, context) {
    const targets = [
      ...files.filter(({ action }) => action !== "read").map(({ path }) => ({ path, what: path })),
      ...git.filter(writes).map(({ cwd, subcommand }) => ({ path: cwd, what: `\`git ${subcommand}\`` })),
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
