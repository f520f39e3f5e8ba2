import type { Rule } from "../../config/guard-settings.ts";
import { oneLine } from "../../core/text.ts";
import type { FileEffect } from "../effects/effects.ts";
import { filesWithGitRemovals } from "../git-removals.ts";
import type { Guard } from "../guard.ts";
import { type Command, commandMatcher, commandsOf } from "./command-pattern.ts";
import { pathMatcher } from "./path-pattern.ts";

interface Subject {
  readonly commands: readonly Command[];
  readonly files: readonly FileEffect[];
  readonly root: string;
  readonly home: string;
}

/** Names what in a call falls under a rule. */
type Finder = (subject: Subject) => string | undefined;

const finders = new WeakMap<Rule, Finder>();

function compile({ command, path = "", reads }: Rule): Finder {
  if (command) {
    const matches = commandMatcher(command);
    return ({ commands }) => commands.find(matches)?.slice(0, 9).join(" ");
  }
  const matches = pathMatcher(path);
  return (subject) =>
    subject.files.find((file) => (reads || file.action !== "read") && matches(file, subject))?.operand;
}

/** The rules in the person's config and the project's. */
export const teamRulesGuard: Guard = {
  name: "team-rules",
  switch: "guards.teamRules",
  check(_call, effects, { config, worktree, projectDir, cwd, home }) {
    if (config.rules.length === 0) return undefined;
    const root = worktree?.root ?? projectDir ?? cwd;
    const subject = { commands: commandsOf(effects), files: filesWithGitRemovals(effects), root, home };
    const broken = config.rules.flatMap((rule) => {
      if (!finders.has(rule)) finders.set(rule, compile(rule));
      const operand = finders.get(rule)!(subject);
      return operand ? [{ rule, operand }] : [];
    });
    const denials = broken.filter(({ rule }) => rule.verdict === "deny"), shown = denials.length > 0 ? denials : broken;
    const reason = shown.map(({ rule, operand }) =>
      `\`${oneLine(operand, 200)}\` falls under the rule "${rule.command ?? rule.path}": ${rule.message}`
    ).join("\n");
    return shown[0] && { verdict: shown[0].rule.verdict, reason };
  },
};
