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

const TYPED_SHOWN = 10_000;

/** What the person typed to open the chain, where the model has not passed it on unchanged. */
function typedOf({ history, started }: ChainRecord): string {
  const opening = history.slice(0, history.findIndex(({ type }) => type === "started" || type === "approved"));
  const typed = opening.flatMap((fact) => fact.type === "said" ? [fact.text.replace(/^\s*\/assay:\S+/, "").trim()] : [])
    .filter((text) => text && !started?.request.includes(text)).join("\n");
  return typed && `The user's own words:\n${typed.slice(0, TYPED_SHOWN)}`;
}

export function requestOf(record: ChainRecord): string {
  const passedOn = [charterOf(record).inherited?.request, record.started?.request].filter(Boolean).join("\n\n");
  return [passedOn || record.plan.title, typedOf(record)].filter(Boolean).join("\n\n");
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
