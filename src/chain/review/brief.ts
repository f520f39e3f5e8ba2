import { bullets, fenced, oneLine, sections, someOf } from "../../core/text.ts";
import { redact } from "../../secrets/redact.ts";
import type { Section } from "../crew/persona.ts";
import type { Assessment } from "../flow.ts";
import { describeTestChange, testChangesOf } from "../obligations/test-changes.ts";
import { showCommand } from "../plan.ts";
import type { Round, Seat } from "./facts.ts";
import { describeFinding, type Finding } from "./findings.ts";
import { verdictsOpenTo } from "./review.ts";
import { ROLES } from "./roles.ts";
import type { Team } from "./team.ts";

const REPORT_ONCE = "Then call `report` once, with all findings; an empty list is a valid review.";

const ON_A_DIFF = `Read the files around the diff before you judge it. ${REPORT_ONCE}

- \`critical\`: wrong behaviour, a security hole, lost data, or a criterion that is not met. It blocks the change.
- \`important\`: a real weakness that can ship, such as a missing test. \`suggestion\`: taste.
- \`quote\` is text copied from the file at \`path\` and \`line\`. For something missing, quote a removed line, with its old \
number, or the criterion. Assay checks each quote, and sets aside a finding whose quote is not there.`;

const REPRODUCTIONS =
  "- Add `reproduction` only for a short shell command that fails because of the fault; it costs the user a question.";

const ON_A_PLAN = `Read the code that the plan is about before you judge it. ${REPORT_ONCE}

- \`critical\`: followed as written, the plan fails, breaks something or misses its goal.
- \`important\`: it would work, with a real weakness or an open question. \`suggestion\`: taste.
- End each \`claim\` with the change that the plan needs.
- \`quote\` is text copied from the plan, with "plan" as \`path\`, or from the file at \`path\` and \`line\`. For something \
missing, quote the step that needs it. Assay checks each quote, and sets aside a finding whose quote is not there.`;

const HOW_TO_RULE =
  "Give `report` a `verdicts` entry for each, with a reason. `fixed`: you have read the code and the " +
  "fault is gone. `wrong`: the author's dispute, which is a claim to check against the code, is right. Otherwise " +
  "`stands`, as does a finding without a verdict.";

const HOW_TO_CHECK = "Check each against the source, and give `report` a `verdicts` entry with a reason. `wrong`: " +
  "the source shows that the claim is false. Otherwise `stands`, as does a finding without a verdict.";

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

function planAndEvidence({ situation, obligations }: Assessment): Section[] {
  const { title, criteria, judgedBy = "a person" } = situation.record.plan;
  const evidence = obligations.filter(({ id }) => /^(suite|criterion|reproduction|tdd)/.test(id));
  return [
    [
      `Approved plan: ${oneLine(title)}`,
      criteria.map(({ text, check }, index) =>
        `${index + 1}. ${oneLine(text)} (${check ? `check: ${showCommand(check)}` : `${judgedBy} will check it`})`
      ).join("\n"),
    ],
    [
      "What Assay ran",
      bullets(evidence.map(({ id, status, detail }) => `${id}, ${status}: ${oneLine(detail, 300)}`), 64),
    ],
    ["Changes to the tests that a person accepted", bullets(testChangesOf(situation).map(describeTestChange))],
  ];
}

function findingsSoFar({ seat, round, assessment }: BriefFacts): Section[] {
  const { review } = assessment.situation.record;
  const toRule = seat.rulesOn.map((id) => review.finding(id)!).filter(({ fate }) => fate === "standing");
  const others = review.findings.filter((finding) => finding.fate === "standing" && !toRule.includes(finding));
  const fixed = review.findings.filter(({ fate, severity }) => fate === "fixed" && severity === "critical");
  const choices = toRule.map((finding) =>
    `${withDispute(finding)}\n   your choices: ${verdictsOpenTo({ seat, round }, finding).join(", ")}`
  );
  return [
    [
      "Findings to rule on",
      toRule.length > 0 && [...choices, "", round.subject ? HOW_TO_CHECK : HOW_TO_RULE].join("\n"),
    ],
    ["Fixed earlier: report any that this diff brings back", bullets(fixed.map(describeFinding), 10)],
    [
      "What other reviewers found",
      seat.role === "judge" && (bullets(others.map(describeFinding), 40) || toRule.length === 0 && "Nothing."),
    ],
  ];
}

function theChange({ seat, round, assessment, parts, paths, bystanders }: BriefFacts): Section[] {
  const { record: { place, opened }, inspection } = assessment.situation, copy = round.subject?.root;
  const since = round.subject || round.from === opened.base.tree ? "the base" : "the last review";
  return [
    [
      `Files changed since ${since}`,
      [
        `They are in ${copy ?? place.root}.`,
        bullets(paths.map((path) => oneLine(path)), 100),
        inspection?.sensitive.length && `Sensitive: ${someOf(inspection.sensitive, 20)}.`,
        !copy && bystanders.length > 0 &&
        `Untracked, and not part of the change: ${someOf(bystanders, 10)}. It must not need them.`,
      ].filter(Boolean).join("\n"),
    ],
    [
      parts.length > 1 ? `Diff, part ${seat.part + 1} of ${parts.length} (other seats read the rest)` : "Diff",
      parts[seat.part] && fenced(parts[seat.part], "diff"),
    ],
  ];
}

/** All that a reviewer is told. None of it is the implementer's, beyond the approved plan and what is marked as such. */
export function writeBrief(facts: BriefFacts): string {
  const { seat, round: { subject }, assessment, team } = facts;
  const persona = team.personas.find(({ name }) => seat.role === `persona:${name}`);
  const body = sections([
    ["Your task", persona ? persona.instructions || "Review the change." : seat.task ?? ROLES[seat.role]],
    [
      "The team also asks",
      ["all", persona?.name ?? seat.role].flatMap((key) => team.overlays.get(key) ?? []).join("\n\n"),
    ],
    ["How to report", subject?.plan ? ON_A_PLAN : subject ? ON_A_DIFF : `${ON_A_DIFF}\n${REPRODUCTIONS}`],
    ...subject?.context ?? planAndEvidence(assessment),
    ...findingsSoFar(facts),
    ...subject?.plan ? [["The plan", fenced(subject.plan)] as const] : theChange(facts),
  ]);
  return redact(`# Assay review: ${seat.name}\n\n${body}`).toWellFormed();
}
