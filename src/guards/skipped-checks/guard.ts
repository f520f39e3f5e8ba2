import { filesWithGitRemovals } from "../git-removals.ts";
import { askOrDeny, type Guard, type GuardContext, type Verdict } from "../guard.ts";
import { clientCommand, presumedEdits, registryChange, settingsChange } from "./client-hooks.ts";
import { gitSkip, toolSkip } from "./git-commands.ts";
import { hookFileChange } from "./hook-files.ts";
import { type Skip, SWITCHES_ASSAY_OFF } from "./skip.ts";

const MAX_SHOWN = 4;

/** Stops what would get round git's hooks, Claude Code's hooks or Assay's own. */
export const skippedChecksGuard: Guard = {
  name: "skipped-checks",
  switch: "guards.skippedChecks",
  check(call, effects, context) {
    const presumed = effects.invocations.flatMap((invocation) => presumedEdits(invocation, effects));
    const files = [...filesWithGitRemovals(effects), ...presumed];
    const found = [
      ...effects.git.map((git) => gitSkip(git, effects, context)),
      ...effects.invocations.map((invocation) => toolSkip(invocation, context) ?? clientCommand(invocation)),
      ...files.map((file) =>
        settingsChange(file, call, effects, context) ?? registryChange(file, call, context) ??
          hookFileChange(file, context)
      ),
    ].filter((skip) => skip !== undefined);
    if (found.length === 0) return undefined;
    return Promise.all(found).then((skips) => verdictOn(skips, context));
  },
};

/** A person may well want a hook skipped once, so they are asked. Silencing Assay is never the model's to propose. */
function verdictOn(answers: (Skip | undefined)[], context: GuardContext): Verdict | undefined {
  const skips = answers.filter((skip) => skip !== undefined);
  const own = skips.find(({ remedy }) => remedy === SWITCHES_ASSAY_OFF);
  if (own) return { verdict: "deny", reason: `${own.what}. ${own.remedy}` };
  const all = [...new Set(skips.map(({ what }) => what))].slice(0, MAX_SHOWN);
  return skips[0] && askOrDeny(context, `${all.join(". ")}. ${skips[0].remedy}`);
}
