import { bullets, fenced, oneLine, sections, someOf } from "../../core/text.ts";
import { redact } from "../../secrets/redact.ts";
import type { Assessment } from "../flow.ts";
import { describeTestChange, testChangesOf } from "../obligations/test-changes.ts";
import { showCommand } from "../plan.ts";
import type { Round, Seat } from "./facts.ts";
import { describeFinding, type Finding } from "./findings.ts";
import { verdictsOpenTo } from "./review.ts";
import { ROLES } from "./roles.ts";
import type { Team } from "./team.ts";

const HOW_TO_REPORT =
  `Read the files around the diff before you judge it. Then call \`report\` once, with all findings; \
an empty list is a valid review.

- \`critical\`: wrong behaviour, a security hole, lost data, or a criterion that is not met. It blocks the change.
- \`important\`: a real weakness that can ship, such as a missing test. \`suggestion\`: taste.
- \`quote\` is text copied from the file at \`path\` and \`line\`. For something missing, quote a removed line or the \
criterion. Assay checks each quote, and sets aside a finding whose quote is not there.
- Add \`reproduction\` only for a short shell command that fails because of the fault; it costs the user a question.`;

const HOW_TO_RULE =
  "Give `report` a `verdicts` entry for each, with a reason. `fixed`: you have read the code and the " +
  "fault is gone. `wrong`: the author's dispute, which is a claim to check against the code, is right. Otherwise " +
  "`stands`, as does a finding without a verdict.";

function withDispute(finding: Finding): string {
  const argument = finding.dispute?.heard === false &&
    `\n   the author disputes it: ${oneLine(finding.dispute.argument)}`;
  return describeFinding(finding) + (argument || "");
}

export interface BriefFacts {
  seat: Seat;
  round: Round;
  /** The chain as it stands on the round's tree. */
  assessment: Assessment;
  parts: readonly string[];
  paths: readonly string[];
  bystanders: readonly string[];
  team: Team;
}

/** All that a reviewer is told. None of it is the implementer's, beyond the approved plan and a marked dispute. */
export function writeBrief({ seat, round, assessment, parts, paths, bystanders, team }: BriefFacts): string {
  const { record: { plan, review, place, opened }, inspection } = assessment.situation;
  const persona = team.personas.find(({ name }) => seat.role === `persona:${name}`);
  const toRule = seat.rulesOn.map((id) => review.finding(id)!).filter(({ fate }) => fate === "standing");
  const others = review.findings.filter((finding) => finding.fate === "standing" && !toRule.includes(finding));
  const fixed = review.findings.filter(({ fate, severity }) => fate === "fixed" && severity === "critical");
  const evidence = assessment.obligations.filter(({ id }) => /^(suite|criterion|reproduction|tdd)/.test(id));
  const since = round.from === opened.base.tree ? "the base" : "the last review";
  const body = sections([
    ["Your task", persona ? persona.instructions || "Review the change." : ROLES[seat.role]],
    [
      "The team also asks",
      ["all", persona?.name ?? seat.role].flatMap((key) => team.overlays.get(key) ?? []).join("\n\n"),
    ],
    ["How to report", HOW_TO_REPORT],
    [
      `Approved plan: ${oneLine(plan.title)}`,
      plan.criteria.map(({ text, check }, index) =>
        `${index + 1}. ${oneLine(text)} (${check ? `check: ${showCommand(check)}` : "a person will check it"})`
      ).join("\n"),
    ],
    [
      "What Assay ran",
      bullets(evidence.map(({ id, status, detail }) => `${id}, ${status}: ${oneLine(detail, 300)}`), 64),
    ],
    [
      "Changes to the tests that a person accepted",
      bullets(testChangesOf(assessment.situation).map(describeTestChange)),
    ],
    [
      "Findings to rule on",
      toRule.length > 0 &&
      [
        ...toRule.map((finding) =>
          `${withDispute(finding)}\n   your choices: ${verdictsOpenTo({ seat, round }, finding).join(", ")}`
        ),
        "",
        HOW_TO_RULE,
      ].join("\n"),
    ],
    ["Fixed earlier: report any that this diff brings back", bullets(fixed.map(describeFinding), 10)],
    ["What other reviewers found", seat.role === "judge" && (bullets(others.map(describeFinding), 40) || "Nothing.")],
    [
      `Files changed since ${since}`,
      [
        `They are in ${place.root}.`,
        bullets(paths.map((path) => oneLine(path)), 100),
        inspection?.sensitive.length && `Sensitive: ${someOf(inspection.sensitive, 20)}.`,
        bystanders.length > 0 &&
        `Untracked, and not part of the change: ${someOf(bystanders, 10)}. It must not need them.`,
      ].filter(Boolean).join("\n"),
    ],
    [
      parts.length > 1 ? `Diff, part ${seat.part + 1} of ${parts.length} (other seats read the rest)` : "Diff",
      parts[seat.part] && fenced(parts[seat.part], "diff"),
    ],
  ]);
  return redact(`# Assay review: ${seat.name}\n\n${body}`).toWellFormed();
}
