// The task, the plan and its steps as Markdown: the same words in briefs, questions and the export.
import { bullets, oneLine } from "../../../core/text.ts";
import { quoted } from "../../obligations/runs.ts";
import type { Criterion } from "../../plan.ts";
import type { Draft, PlannedFile, StepInput, Task } from "./schema.ts";

const ALL = Infinity;

export const listed = (label: string, items: readonly string[]): string | false =>
  items.length > 0 && `${label}:\n${bullets(items.map((item) => oneLine(item)), ALL)}`;

export const paragraphs = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join("\n\n");

export const numbered = (items: readonly string[]): string =>
  items.map((item, index) => `${index + 1}. ${oneLine(item)}`).join("\n");

export function taskText(task: Task): string {
  return paragraphs(
    `Goal: ${oneLine(task.goal)}`,
    `Criteria:\n${numbered(task.criteria)}`,
    listed("Not goals", task.nonGoals),
    listed("Constraints", task.constraints),
    listed("Assumptions", task.assumptions),
    listed("Asked and answered", task.interview.map(({ question, answer }) => `${question} ${answer}`)),
    listed("Sensitive paths", task.sensitive),
    listed("Research", task.areas.map(({ name, paths, question }) => `${name} (${paths.join(", ")}): ${question}`)),
  );
}

function fileText({ path, action, anchor, until, change }: PlannedFile): string {
  const [from, to] = [anchor, until].map((text) => JSON.stringify(text));
  const region = action !== "modify" ? "" : until ? ` from ${from} to ${to}` : ` at ${from}`;
  return `${action} ${path}${region}: ${change}`;
}

export function stepText(step: StepInput, criteria: readonly Criterion[]): string {
  const { failure } = step;
  return paragraphs(
    listed("Serves", step.covers.map((number) => `criterion ${number}: ${criteria[number - 1]?.text}`)),
    listed("Files", step.files.map(fileText)),
    listed("Tests", step.tests) || `No tests: ${oneLine(step.untested ?? "")}`,
    listed("Must fail before and pass after", step.checks.map(quoted)),
    listed("Must pass", step.keepsPassing.map(quoted)),
    listed("Not in this step", step.nonGoals),
    step.expect && `If it worked: ${oneLine(step.expect)}`,
    failure &&
      listed("Likeliest failure", [`Sign: ${failure.sign}`, `Cause: ${failure.cause}`, `Do: ${failure.counter}`]),
    listed("Forks", step.forks?.map(({ when, take }) => `When: ${when} Do: ${take}`) ?? []),
  );
}

export function cautionsText({ abortIf, unknowns }: Draft): string {
  return paragraphs(
    listed("Stop and say so if", abortIf),
    listed("Not settled", unknowns.map(({ assumption, check }) => `${assumption} Settle it by: ${check}`)),
  );
}

export function planText(draft: Draft): string {
  return paragraphs(
    draft.suite ? `Suite: ${quoted(draft.suite)}` : "No suite.",
    numbered(draft.criteria.map(({ text, check }) => `${text} (${check ? quoted(check) : "a person checks it"})`)),
    listed("Risks", draft.risks),
    listed("Deferred", draft.deferred),
    cautionsText(draft),
    ...draft.steps.map((step, at) => `### Step ${at + 1}: ${oneLine(step.title)}\n\n${stepText(step, draft.criteria)}`),
  );
}
