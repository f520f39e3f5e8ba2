import * as z from "zod";
import { parseInput } from "../../../core/input.ts";
import type { ChainRecord } from "../../record.ts";
import type { Flow } from "../definition.ts";
import { type Charter, charterOf, guidanceSchema, requireTarget } from "../team/charter.ts";
import { custody } from "../team/custody.ts";
import { planned, PLANNERS } from "../team/personas/planners.ts";
import { describePlanning, draftOf, planner } from "../team/planning.ts";
import { questions } from "../team/posts.ts";

const startSchema = z.object({ design: z.boolean().default(false), guidance: guidanceSchema });

const wantsDesign = (record: ChainRecord): boolean => (charterOf(record) as Charter & { design: boolean }).design;

function offer(record: ChainRecord, id: string): string {
  const input = { flow: "team", title: record.plan.title, details: { from: id } };
  const rest = planned(record, "design") ? "" : ", adding the suite and each criterion's check";
  return [
    "Give the user these findings, and offer to build on them. Only if they say yes:",
    `- with a team: call \`do\` with ${JSON.stringify({ operation: "start", input })}`,
    `- by yourself: call \`plan\` with ${JSON.stringify(draftOf(record))}${rest}`,
  ].join("\n");
}

/** Requirements, and a design if one is wanted. It changes nothing. */
export const discover: Flow = {
  aside: true,
  personas: PLANNERS,

  start({ request, details }) {
    requireTarget(request, "what to look into");
    return { details: parseInput(startSchema, details, "`details`") };
  },

  stages: (situation) => [
    custody(situation, "unchanged", "nothing was edited"),
    questions(situation),
    [planner(situation, "requirements")],
    wantsDesign(situation.record) ? [planner(situation, "design")] : [],
  ],

  refuseEdit: () => "a discovery changes no file. Call `next`: it ends with an offer to build.",

  conclusion: ({ situation: { record } }, id) =>
    planned(record, "requirements") && `${describePlanning(record)}\n\n${offer(record, id)}`,
};
