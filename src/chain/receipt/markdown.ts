import { count, oneLine } from "../../core/text.ts";
import { showCommand } from "../plan.ts";
import type { CommandRecord, FindingRecord, Receipt } from "./format.ts";

const MARKS = { met: "✓", waived: "≈", unmet: "✗" };
const VERDICTS = {
  proven: "**Proven**",
  waived: "**Waived, not proven**",
  unproven: "**Not proven**",
  open: "**Open, not proven**",
  abandoned: "**Abandoned, not proven**",
};
/** Code spans, and what a forge would act on: mentions, references to issues, links. */
const SHOWN_AS_CODE =
  /`([^`]+)`|((?:[@#!%&]|\bGH-)(?<=@|[#!%&-](?=\d))[\w./-]*\w|(?:\b[a-z]{2,9}:\/\/|\bwww\.)[^\s`]*)/gi;

function code(text: string): string {
  const line = showCommand(text),
    longest = (line.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = "`".repeat(longest + 1), padding = longest > 0 || line === "" ? " " : "";
  return fence + padding + line + padding + fence;
}

function escaped(text: string): string {
  return text.replace(/[\\*[\]<>|~&$]|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&").replaceAll("`", "&#96;");
}

/** Text from a model or a person, on one line, that renders as itself. It never starts a line. */
export function prose(text: string): string {
  return oneLine(text).split(SHOWN_AS_CODE).map((part, at) => !part ? "" : at % 3 === 0 ? escaped(part) : code(part))
    .join("");
}

/** The same for text that does start a line, where it could be a heading, a list or a command to GitLab. */
export const paragraph = (text: string): string => prose(text).replace(/^[#+=/:-]/, "\\$&");

/** "passed, 3 passed, 0 failed, 0 skipped", for a person. */
export function describeOutcome(
  { result, exitCode, tests }: Pick<CommandRecord, "result" | "exitCode" | "tests">,
): string {
  if (result === "not run") return result;
  const counts = tests ? `${tests.passed} passed, ${tests.failed} failed, ${tests.skipped} skipped` : "no test counts";
  return `${result} (${exitCode === null ? "no exit code" : `exit ${exitCode}`}; ${counts})`;
}

function commandLine(record: CommandRecord, { plan }: Receipt): string {
  const { command, durationMs, flaky, failures, result } = record;
  if (command === plan.suite && plan.suiteInCi && result === "not run") {
    return `- Suite ${code(command)}: left to CI, as ${listed(plan.suiteInCi)}`;
  }
  return [
    `- ${command === plan.suite ? "Suite " : ""}${code(command)}: ${describeOutcome(record)}`,
    result === "not run" ? "" : ` in ${(durationMs / 1000).toFixed(1)} s`,
    flaky ? ". **Flaky:** it also failed on this tree" : "",
    failures.length > 0 ? `. Failing: ${listed(failures)}` : "",
  ].join("");
}

function listed(names: string[], limit = 20): string {
  return names.slice(0, limit).map(code).join(", ") + (names.length > limit ? ` and ${names.length - limit} more` : "");
}

function obligationLine({ id, status, detail }: Receipt["obligations"][number]): string {
  return `- ${MARKS[status]} ${prose(id)}${status === "met" ? "" : ` (${status})`}: ${prose(detail)}`;
}

function findingLines({ id, severity, fate, path, line, claim, quote, ruling, source }: FindingRecord): string[] {
  const remark = { tree: "", criteria: " (from a criterion)", excerpt: " (as reviewed)", none: " (not in the code)" };
  return [
    `- **${severity}, ${fate}** ${prose(id)} at ${code(line ? `${path}:${line}` : path)}: ${prose(claim)}`,
    `  - Quote${remark[source]}: ${code(oneLine(quote, 300))}`,
    ...ruling ? [`  - Ruling: ${prose(ruling)}`] : [],
  ];
}

export function renderReceipt(receipt: Receipt): string {
  const { plan, tree, base, state, criteria, sensitive, bystanders } = receipt;
  const section = (title: string, lines: string[]) => `### ${title}\n\n${lines.join("\n") || "None."}`;
  return [
    `## Assay receipt: ${prose(plan.title)}`,
    `${VERDICTS[state]} on tree ${code(tree)}, from ${
      base.commit ? `base ${code(base.commit.slice(0, 12))}` : "an empty base"
    }. ` +
    `To check it, run \`assay verify\` on a commit with this content.`,
    section(`Commands${plan.folder ? `, run in ${code(plan.folder)}` : ""}`, [
      ...plan.suite ? [] : ["- The approved plan has no suite."],
      ...receipt.commands.map((command) => commandLine(command, receipt)),
    ]),
    section(
      "Criteria",
      criteria.flatMap(({ text, keepsBehaviour, evidence }, index) => [
        `- **${index + 1}.** ${prose(text)}${
          keepsBehaviour ? " (keeps behaviour: its check need not fail first)" : ""
        }`,
        ...evidence.map((obligation) => `  ${obligationLine(obligation)}`),
      ]),
    ),
    section("Other obligations", receipt.obligations.map(obligationLine)),
    section("Findings", receipt.findings.flatMap(findingLines)),
    section(
      "Test changes",
      receipt.testChanges.map(({ kind, path, detail, accepted }) =>
        `- **${accepted ? "Accepted by a person" : "Not accepted"}** ${code(path)} (${prose(kind)}): ${prose(detail)}`
      ),
    ),
    section(
      "Waivers",
      receipt.waivers.map(({ target, reason, channel }) =>
        `- ${code(target)}${channel ? `, waived at the ${prose(channel)}` : ""}: ${prose(reason)}`
      ),
    ),
    ...sensitive.length > 0 ? [section("Sensitive files, for a person to look at", [listed(sensitive, 50)])] : [],
    ...bystanders.length > 0
      ? [`Left out of the tree: ${count(bystanders.length, "untracked file")}, ${listed(bystanders)}.`]
      : [],
  ].join("\n\n");
}
