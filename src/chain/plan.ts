import * as z from "zod";
import { digest } from "../core/digest.ts";
import { anyObject } from "../core/input.ts";
import { lacking } from "../core/lists.ts";
import { fitsQuestionBox } from "../core/question.ts";
import { count, oneLine, printable } from "../core/text.ts";
import { commandsIn, type Recipe } from "../runner/app/recipe.ts";

export const commandSchema = z.string().trim().max(1000);

export const planSchema = z.object({
  title: z.string().trim().min(1).max(200),
  suite: commandSchema.nullish().describe("Shell command for the project's whole test suite. Omit if it has none."),
  criteria: z.array(z.object({
    text: z.string().trim().min(1).max(500),
    check: commandSchema.nullish()
      .describe("Shell command that fails now and passes once this holds. Omit if only a person can tell."),
    keepsBehaviour: z.boolean().optional().describe("It holds already and must keep holding."),
  })).min(1).max(30),
  strictTdd: z.boolean().optional().describe("Only if the user asks for tests first."),
  delivery: z.object({ remote: z.string().max(200), branch: z.string().max(200) }).optional()
    .describe("Only if the user wants pushes before the proof."),
  flow: z.string().max(40).optional().describe("This and the rest: only as a skill says."),
  feature: z.string().trim().max(60).optional(),
  details: anyObject.optional(),
});

export type PlanInput = z.infer<typeof planSchema>;

export interface Plan extends Omit<PlanInput, "details"> {
  /** What the flow made of the input's. */
  details?: unknown;
  /** What the flow pins besides the suite and the checks. */
  commands?: string[];
  /** Who judges the criteria that have no check, if not a person. */
  judgedBy?: string;
  /** How to start the app, if a check asks for it. */
  app?: Recipe;
}

export type Criterion = Plan["criteria"][number];

/** The suite first, then each check, without repeats. */
export function commandsOf({ suite, criteria, commands = [], app }: Plan): string[] {
  return [...new Set([suite, ...criteria.map(({ check }) => check), ...commands, ...commandsIn(app)])]
    .filter((command): command is string => !!command);
}

/** What a review was measured against. New wording needs a new review; a corrected command does not. */
export function requirementsOf({ criteria }: Plan): string {
  return digest(JSON.stringify(criteria.map(({ text }) => text)));
}

/** A command on one line, whole. */
export function showCommand(command: string): string {
  return printable(command.replaceAll("\r", "\\r")).replaceAll("\n", " ⏎ ");
}

export const SANDBOX_WARNING = "project code, outside Claude Code's sandbox";

/** Past this many, checks share lines, so that even a wide host that counts ten lines shows them all. */
const CHECK_LINES = 4;

function numbersOf({ criteria }: Plan, test: (criterion: Criterion) => unknown): string {
  return criteria.flatMap((criterion, index) => test(criterion) ? [index + 1] : []).join(", ");
}

/** What the person approves. What matters most comes first; prose may be shortened, and a command never is. */
export function approvalText(
  plan: Plan,
  setting: { amends: boolean; aside?: boolean; folder: string; notes: string[] },
): string {
  const kept = numbersOf(plan, ({ keepsBehaviour }) => keepsBehaviour), asked = numbersOf(plan, ({ check }) => !check);
  const commands = commandsOf(plan).length;
  const further = lacking(commandsOf(plan), commandsOf({ ...plan, commands: [], app: undefined }), String);
  const notes = [
    plan.feature && `For ${oneLine(plan.feature)}.`,
    setting.folder && `Runs in ${oneLine(setting.folder)}/.`,
    kept && `Only keeps behaviour, so need not fail first: ${kept}.`,
    asked && `No command, so ${plan.judgedBy ? `judged by ${plan.judgedBy}` : "you will be asked"}: ${asked}.`,
    plan.delivery && `May push to ${oneLine(plan.delivery.remote)} ${oneLine(plan.delivery.branch)}.`,
    plan.strictTdd && "Strict TDD.",
    ...setting.notes,
  ];
  const head = [
    `${setting.amends ? "Amend" : "Approve"} Assay's ${plan.flow ? `${plan.flow} ` : ""}plan: ${
      oneLine(plan.title, 110)
    }`,
    commands > 0 && `Assay will run ${count(commands, "command")}: ${SANDBOX_WARNING}.`,
    notes.filter(Boolean).join(" "),
    plan.suite
      ? `Suite: ${showCommand(plan.suite)}`
      : !setting.aside && "No suite: nothing checks the rest of the project.",
    further.length > 0 && `Also runs: ${further.map(showCommand).join("  │  ")}`,
  ].filter(Boolean);
  const prose = plan.criteria.map(({ text }, index) => `${index + 1}. ${oneLine(text, 120)}`);
  const whole = [
    ...head,
    ...plan.criteria.map(({ check }, at) => prose[at] + (check ? ` → ${showCommand(check)}` : "")),
  ];
  if (fitsQuestionBox(whole.join("\n"))) return whole.join("\n");
  const checks = plan.criteria.flatMap(({ check }, index) =>
    check ? [`Check ${index + 1}: ${showCommand(check)}`] : []
  );
  const lines = Map.groupBy(checks, (_, index) => Math.floor(index / Math.ceil(checks.length / CHECK_LINES)));
  return [...head, ...[...lines.values()].map((line) => line.join("  │  ")), `Criteria: ${prose.join(" ")}`].join("\n");
}
