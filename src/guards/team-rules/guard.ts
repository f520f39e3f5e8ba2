import type { Rule } from "../../config/guard-settings.ts";
import { oneLine } from "../../core/text.ts";
import type { Effects } from "../effects/effects.ts";
import { realPath } from "../effects/paths.ts";
import { filesWithGitRemovals } from "../git-removals.ts";
import type { Guard, GuardContext } from "../guard.ts";
import { matchCommand } from "./command-pattern.ts";
import { matchesPath } from "./path-pattern.ts";

/** What in the call a rule is about. */
function operandOf({ command, path, reads }: Rule, effects: Effects, context: GuardContext): string | undefined {
  if (command) {
    const found = matchCommand(command, effects);
    return found && `\`${[found.program, ...found.args.slice(0, 8).map(({ text }) => text)].join(" ")}\``;
  }
  const root = context.worktree?.root ?? context.projectDir ?? context.cwd;
  const home = path!.startsWith("~") ? realPath(context.home) : context.home;
  return filesWithGitRemovals(effects).find((file) =>
    (reads || file.action !== "read") && matchesPath(path!, file, root, home)
  )
    ?.operand;
}

/** The rules in the person's config and the project's. */
export const teamRulesGuard: Guard = {
  name: "team-rules",
  switch: "guards.teamRules",
  check(_call, effects, context) {
    const broken = context.config.rules.flatMap((rule) => {
      const operand = operandOf(rule, effects, context);
      return operand ? [{ rule, operand }] : [];
    });
    const denials = broken.filter(({ rule }) => rule.verdict === "deny"), shown = denials.length > 0 ? denials : broken;
    const reason = shown.map(({ rule, operand }) =>
      `${oneLine(operand, 200)} falls under the rule "${rule.command ?? rule.path}": ${rule.message}`
    ).join("\n");
    return shown[0] && { verdict: shown[0].rule.verdict, reason };
  },
};
