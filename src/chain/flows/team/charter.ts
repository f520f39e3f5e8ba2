import * as z from "zod";
import { UsageError } from "../../../core/errors.ts";
import type { ChainRecord } from "../../record.ts";
import { prose } from "./outcome.ts";
import type { Design, Requirements } from "./personas/planners.ts";
import { MAKERS, questionsOf } from "./posts.ts";

/** What another plugin's skill adds to briefs. It never reaches a seat that gives a verdict. */
export const guidanceSchema = z.array(z.object({
  skill: prose(100),
  for: z.array(z.enum(MAKERS, { error: `can shape only these briefs, never a verdict: ${MAKERS.join(", ")}` })).min(1),
  text: prose(3000),
})).max(5).default([]);

/** What a chain takes over from a discovery. */
export interface Inherited {
  chain: string;
  request: string;
  answers: string[];
  requirements?: Requirements;
  design?: Design;
}

/** What a chain was started with. A plan does not replace it. */
export interface Charter {
  guidance: z.infer<typeof guidanceSchema>;
  inherited?: Inherited;
}

export const charterOf = ({ started }: ChainRecord): Charter => ({
  guidance: [],
  ...started?.plan.details as Partial<Charter>,
});

export function requestOf(record: ChainRecord): string {
  return [charterOf(record).inherited?.request, record.started?.request].filter(Boolean).join("\n\n") ||
    record.plan.title;
}

export function answersOf(record: ChainRecord): string[] {
  const own = questionsOf(record).map(({ text, answer }) =>
    `Q: ${text}\nA: ${answer ?? "(The user gave no answer. Use your judgement, and name it as a risk.)"}`
  );
  return [...charterOf(record).inherited?.answers ?? [], ...own];
}

export function requireTarget(request: string, what: string): void {
  if (!request) throw new UsageError(`There is no request. Ask the user ${what}, and pass on their own words.`);
}
