import * as z from "zod";
import { bullets, count, oneLine } from "../../../core/text.ts";
import { isSupported } from "../../crew/citations.ts";
import type { Work } from "../../crew/crew.ts";
import type { Persona, Section } from "../../crew/persona.ts";
import { staffing } from "../../crew/staffing.ts";
import { callDecide, met, type Obligation, type Situation, unmet } from "../../obligations/obligation.ts";
import type { ChainRecord } from "../../record.ts";
import { placeOf } from "../../review/findings.ts";
import { type Drafted, drafts, endingOf, stepsOf, tasks } from "./facts.ts";
import { researchText } from "./research.ts";
import { HOW_TO_REVISE } from "./schema.ts";
import { planText, taskText } from "./words.ts";

const REJECTIONS_BEFORE_ASKING = 3;

const points = z.array(z.string().trim().min(1).max(1000)).max(20);
const critiqueSchema = z.object({ blocking: points, advice: points.default([]) });

type Critique = z.infer<typeof critiqueSchema>;

/** A critic may also file findings, as any reviewer does. */
function pointsOf({ result, findings }: Work<Critique>): Critique {
  const filed = (critical: boolean) =>
    findings.filter((finding) => isSupported(finding) && (finding.severity === "critical") === critical)
      .map((finding) => `${placeOf(finding)}: ${finding.claim}`);
  return { blocking: [...result.blocking, ...filed(true)], advice: [...result.advice, ...filed(false)] };
}

export function critiqueOf(record: ChainRecord, { key }: Drafted): Critique | undefined {
  const work = record.crew.work<Critique>(`critic ${key}`);
  return work && pointsOf(work);
}

/** What anyone who judges the latest draft is shown. */
export function draftSections(record: ChainRecord): Section[] {
  const task = tasks.last(record)?.task, { draft } = drafts.last(record)!;
  return [
    ["The user's request", record.started?.request.slice(0, 4000)],
    ["The task", task && taskText(task)],
    ["Research", researchText(record)],
    [`The plan: ${oneLine(draft.title)}`, planText(draft)],
  ];
}

export const critic: Persona<Critique> = {
  agent: "reviewer",
  result: critiqueSchema,

  brief(_, chain) {
    const earlier = chain.crew.workOf<Critique>("critic").at(-1);
    const ended = stepsOf(drafts.last(chain)!).flatMap((step, index) => endingOf(chain, step) ? [index + 1] : []);
    return [
      [
        "Your task",
        `Find the gaps in someone else's plan before code is written from it. Read the files that it names, in ${chain.place.root}. ` +
        "Assay has checked that the anchors resolve and that each criterion has a step. You judge whether those steps " +
        "would really meet the criteria, in this order; whether a caller, a migration or a failure case is forgotten; " +
        "whether a step does too much, claims a needlessly wide region, or changes behaviour and gives a poor reason for having no tests; whether " +
        "its checks could pass on wrong code; whether it ignores the research or a constraint; and whether a risky " +
        "step is not marked sensitive. Do not rewrite the plan.",
      ],
      [
        "How to report",
        'Call `report` with `result`: {"blocking":[text],"advice":[text]}. Name the step and the gap in each. ' +
        "Blocking is what would make the work wrong or unverifiable. An empty list passes the plan.",
      ],
      ["Blocked the last draft: check that each is resolved", earlier && bullets(pointsOf(earlier).blocking)],
      ["Carried out already", ended.length > 0 && `Steps ${ended.join(", ")}.`],
      ...draftSections(chain),
    ];
  },
};

/** Asks for a revision. After a few, the person hears of it. */
export function sentBack(id: string, basis: string, rejections: number, objections: string[]): Obligation {
  const often = rejections >= REJECTIONS_BEFORE_ASKING;
  const text = `The plan was rejected:\n${bullets(objections.map((point) => oneLine(point)))}\n${
    often ? `That makes ${rejections} rejections, so ask the user how to go on. ` : ""
  }To revise the plan, ${HOW_TO_REVISE}. Only the user can overrule this: ${callDecide("waive", id)}.`;
  const detail = `${count(objections.length, "objection")}: ${oneLine(objections[0], 200)}`;
  return { id, basis, ...unmet(detail, { by: often ? "person" : "model", text }) };
}

/** A draft has one critic, so the same plan cannot be put to a kinder one. */
export function criticism(situation: Situation, drafted: Drafted): Obligation {
  const id = "critic", basis = drafted.key, { record } = situation, critique = critiqueOf(record, drafted);
  if (!critique) return { id, basis, ...staffing(situation, id, [{ key: `critic ${basis}`, name: id, role: id }])! };
  if (critique.blocking.length === 0) return { id, ...met("the critic found no blocking gap") };
  const rejections = record.crew.workOf<Critique>(id).filter((work) => pointsOf(work).blocking.length > 0).length;
  return sentBack(id, basis, rejections, critique.blocking);
}
