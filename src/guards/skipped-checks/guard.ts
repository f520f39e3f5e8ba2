import { filesWithGitRemovals } from "../git-removals.ts";
import { askOrDeny, type Guard, type GuardContext, type Verdict } from "../guard.ts";
import { clientCommand, settingsChange } from "./client-hooks.ts";
import { gitSkip, toolSkip } from "./git-commands.ts";
import { hookFileChange } from "./hook-files.ts";
import { type Skip, SWITCHES_ASSAY_OFF } from "./skip.ts";

/** Stops what would get round git's hooks, Claude Code's hooks or Assay's own. */
export const skippedChecksGuard: Guard = {
  name: "skipped-checks",
  switch: "guards.skippedChecks",
  check(call, effects, context) {
    const found = [
      ...effects.git.map((git) => gitSkip(git, effects, context)),
      ...effects.invocations.map((invocation) => toolSkip(invocation, context) ?? clientCommand(invocation)),
      ...filesWithGitRemovals(effects).map((file) =>
        settingsChange(file, call, effects, context) ?? hookFileChange(file, context)
      ),
    ].filter((skip) => skip !== undefined);
    if (found.length === 0) return undefined;
    return Promise.all(found).then((skips) => verdictOn(skips, context));
  },
};

/** A person may well want a hook skipped once, so they are asked. Silencing Assay is never the model's to propose. */
function verdictOn(skips: (Skip | undefined)[], context: GuardContext): Verdict | undefined {
  const own = skips.find((skip) => skip?.remedy === SWITCHES_ASSAY_OFF), skip = own ?? skips.find(Boolean);
  if (!skip) return undefined;
  const reason = `${skip.what}. ${skip.remedy}`;
  return own ? { verdict: "deny", reason } : askOrDeny(context, reason);
}
