import * as z from "zod";
import { Refusal } from "../core/errors.ts";
import { count, oneLine } from "../core/text.ts";
import { DECISION_ACTIONS, REASON_LIMIT } from "./decision-actions.ts";
import type { Decision } from "./facts.ts";
import { type Assessment, basisOf } from "./flow.ts";

import type { Obligation } from "./obligations/obligation.ts";
import { describeTestChange, unacceptedTestChanges } from "./obligations/test-changes.ts";
import { SANDBOX_WARNING, showCommand } from "./plan.ts";
import { blocks, type Finding, placeOf } from "./review/findings.ts";

export const decisionSchema = z.object({
  action: z.enum(Object.keys(DECISION_ACTIONS) as (keyof typeof DECISION_ACTIONS)[]),
  target: z.string().trim().max(100).optional().describe(
    "An obligation's or finding's id; for extend, how many rounds.",
  ),
  reason: z.string().trim().max(REASON_LIMIT).optional(),
  repository: z.boolean().optional(),
});

export type DecisionInput = z.infer<typeof decisionSchema>;

/** What a person is asked, and what their yes would do. */
export interface Proposal {
  question: string;
  /** For the ledger. */
  subject: string;
  decisions: Decision[];
}

const NEVER_PROVEN = "The chain can then end as waived, never as proven.";

const summary = (finding: Finding): string => `${finding.id} at ${placeOf(finding)}: ${oneLine(finding.claim, 300)}`;

function unmetObligation({ obligations }: Assessment, target: string | undefined): Obligation {
  const unmet = obligations.filter(({ status }) => status === "unmet"),
    found = unmet.find(({ id }) => id.toLowerCase() === target?.toLowerCase());
  if (found) return found;
  const choices = unmet.map(({ id }) => id).join(", ") || "none";
  throw new Refusal(`"${target ?? ""}" is not an unmet obligation or a standing finding. Unmet: ${choices}.`);
}

function waive(assessment: Assessment, { target, repository }: DecisionInput): Proposal {
  const { review } = assessment.situation.record;
  const findings = review.findings.filter((finding) =>
    target === "findings" ? blocks(finding) : finding.fate === "standing" && finding === review.finding(target ?? "")
  );
  if (findings.length > 0) {
    return {
      question: [`Waive, unfixed? ${NEVER_PROVEN}`, ...findings.map(summary)].join("\n"),
      subject: findings.map(({ id }) => id).join(", "),
      decisions: findings.map(({ id }) => ({ action: "waive", target: id, basis: "" })),
    };
  }
  const obligation = unmetObligation(assessment, target), { id } = obligation;
  if (id === "change") throw new Refusal("A chain without a change cannot be waived. Abandon it instead.");
  if (id === "plan" && !assessment.situation.record.approved && assessment.obligations.at(-1) === obligation) {
    throw new Refusal("Without a plan there is nothing to prove, so it cannot be waived. Abandon the chain instead.");
  }
  if (id === "test-changes") {
    throw new Refusal("Changes to the tests are not waived but accepted: use the action `accept`.");
  }
  if (repository && !obligation.needsBase) {
    throw new Refusal("Only a base that cannot be run is waived for a repository.");
  }
  const extent = repository
    ? "for every chain in this repository"
    : obligation.basis
    ? "for this chain"
    : "until the next edit";
  return {
    question: `Waive "${id}" ${extent}?\n${NEVER_PROVEN}\nIt is unmet: ${oneLine(obligation.detail, 400)}`,
    subject: `${id} ${extent}`,
    decisions: [{ action: "waive", target: id, basis: basisOf(obligation, assessment.situation) }],
  };
}

function accept({ situation }: Assessment): Proposal {
  const changes = unacceptedTestChanges(situation),
    lines = changes.map((change) => oneLine(describeTestChange(change)));
  if (changes.length === 0) throw new Refusal("No change to the tests is waiting to be accepted. `next` lists any.");
  const runs = changes.some(({ withholdsRun }) => withholdsRun) ? ` What changed will run ${SANDBOX_WARNING}.` : "";
  return {
    question: [
      `Accept ${count(changes.length, "change")} that may weaken the tests?${runs}`,
      ...lines,
    ].join("\n"),
    subject: lines.join("; "),
    decisions: [{ action: "accept", changes: changes.map(({ id }) => id) }],
  };
}

function confirm(assessment: Assessment, { target, reason }: DecisionInput): Proposal {
  const obligation = unmetObligation(assessment, target ?? assessment.next?.id);
  const { id, question, wantsAnswer, commands = [] } = obligation;
  if (!question) throw new Refusal(`"${id}" is not for a person to confirm. A criterion without a check is.`);
  if (wantsAnswer && !reason) throw new Refusal(`"${id}" needs an answer. Give it as the reason.`);
  return {
    question: wantsAnswer ? `Is this your answer? ${oneLine(reason!)}\n${question}` : question,
    subject: `${id}: ${oneLine(question.slice(question.indexOf("\n") + 1), 500)}`,
    decisions: [
      { action: "confirm", target: id, basis: basisOf(obligation, assessment.situation) },
      ...commands.map((command) => ({ action: "approve" as const, command })),
    ],
  };
}

function approve({ situation }: Assessment, target: string | undefined): Proposal {
  const finding = situation.record.review.finding(target ?? ""), command = finding?.reproduction;
  if (!command) throw new Refusal(`"${target ?? ""}" is not a finding with a reproduction.`);
  return {
    question: `Let Assay run a reviewer's command? It runs ${SANDBOX_WARNING}.\n${
      showCommand(command)
    }\nIt reproduces ${summary(finding)}`,
    subject: showCommand(command),
    decisions: [{ action: "approve", command }],
  };
}

function extend(target = "1"): Proposal {
  const rounds = /^\d\d?$/.test(target) && Number(target) || 1, subject = count(rounds, "more review round");
  return { question: `Grant ${subject}?`, subject, decisions: [{ action: "extend", rounds }] };
}

export function propose(assessment: Assessment, input: DecisionInput): Proposal {
  const title = `"${oneLine(assessment.situation.record.plan.title, 100)}"`;
  const about = (question: string, ...decisions: Decision[]): Proposal => ({ question, subject: title, decisions });
  switch (input.action) {
    case "waive":
      return waive(assessment, input);
    case "accept":
      return accept(assessment);
    case "confirm":
      return confirm(assessment, input);
    case "approve":
      return approve(assessment, input.target);
    case "extend":
      return extend(input.target);
    case "pause":
      return about(`Pause ${title}? No turn is held until work on it goes on.`, { action: "pause" });
    case "abandon":
      return about(`Abandon ${title}? Your files stay as they are, without proof.`);
    case "take-over":
      return about(`Move ${title} to this session and branch? Its present session will no longer be held.`);
    case "tdd-on":
      return about("Switch strict TDD on? Production edits wait for a failing test.", { action: "tdd", strict: true });
    case "tdd-off":
      return about(`Switch strict TDD off for ${title}?`, { action: "tdd", strict: false });
  }
}
