import * as z from "zod";
import { digest } from "../core/digest.ts";
import { oneLine, printable } from "../core/text.ts";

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
});

export type Plan = z.infer<typeof planSchema>;
export type Criterion = Plan["criteria"][number];

/** The suite first, then each check, without repeats. */
export function commandsOf({ suite, criteria }: Plan): string[] {
  return [...new Set([suite, ...criteria.map(({ check }) => check)])].filter((command) => !!command) as string[];
}

/** What a review was measured against. New wording needs a new review; a corrected command does not. */
export function requirementsOf({ criteria }: Plan): string {
  return digest(JSON.stringify(criteria.map(({ text }) => text)));
}

/** A command on one line, whole. */
export function showCommand(command: string): string {
  return printable(command.replaceAll("\r", "\\r")).replaceAll("\n", " ⏎ ");
}

/** The client shows no more of a question than this. */
export const QUESTION_LINES = 10;

/** Joins `items` so that they take at most `lines` lines. */
export function packLines(items: readonly string[], lines: number): string[] {
  const perLine = Math.ceil(items.length / lines);
  return Array.from(
    { length: Math.ceil(items.length / perLine) || 0 },
    (_, line) => items.slice(line * perLine, (line + 1) * perLine).join("  │  "),
  );
}

export const SANDBOX_WARNING = "the project's code, outside Claude Code's sandbox";

/** What the person approves. Prose may be shortened; a command never is. */
export function approvalText(plan: Plan, setting: { amends: boolean; folder: string; notes: string[] }): string {
  const notes = [
    ...plan.delivery ? [`May push to ${oneLine(plan.delivery.remote)} ${oneLine(plan.delivery.branch)}.`] : [],
    ...plan.strictTdd ? ["Strict TDD."] : [],
    ...setting.notes,
  ];
  const where = setting.folder ? ` in ${oneLine(setting.folder)}/` : "";
  const head = [
    `${setting.amends ? "Amend Assay's plan" : "Approve Assay's plan"}: ${oneLine(plan.title, 120)}`,
    ...commandsOf(plan).length > 0 ? [`Assay will run these commands${where}. They run ${SANDBOX_WARNING}.`] : [],
    ...notes.length > 0 ? [notes.join(" ")] : [],
    plan.suite ? `Suite: ${showCommand(plan.suite)}` : "No suite: nothing checks the rest of the project.",
  ];
  const room = QUESTION_LINES - head.length;
  const criteria = plan.criteria.map(({ text, check, keepsBehaviour }, index) =>
    `${index + 1}. ${oneLine(text, plan.criteria.length > room ? 50 : 120)}` +
    `${keepsBehaviour ? " (keeps behaviour: need not fail first)" : ""} → ` +
    (check ? showCommand(check) : "no command: you will be asked")
  );
  return [...head, ...packLines(criteria, room)].join("\n");
}
