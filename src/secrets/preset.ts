import { lintSource } from "@secretlint/core";
import { secretLintProfiler } from "@secretlint/profiler";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";

// Left on, it keeps a mark for every call.
secretLintProfiler.setEnabled(false);

// Scanners only: the preset's one filter is what obeys `secretlint-disable` comments.
const SCANNERS = rules.filter(({ meta }) => meta.type === "scanner").map((rule) => ({ id: rule.meta.id, rule }));

/** The name of the preset's rule that recognises `token`, if any does. */
export async function presetRuleFor(token: string): Promise<string | undefined> {
  const { messages } = await lintSource({
    source: { content: token, filePath: "token", contentType: "text" },
    options: { config: { rules: SCANNERS }, noPhysicFilePath: true },
  });
  return messages[0]?.ruleId.replace("@secretlint/secretlint-rule-", "secretlint-");
}
