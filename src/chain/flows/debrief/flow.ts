import * as z from "zod";
import { Refusal } from "../../../core/errors.ts";
import { parseInput } from "../../../core/input.ts";
import { oneLine } from "../../../core/text.ts";
import type { Flow } from "../definition.ts";
import { custody } from "../team/custody.ts";
import { debriefer, debriefing, describeProposals, journalForBrief } from "./debriefing.ts";

const startSchema = z.object({ chain: z.string().trim().toLowerCase().max(40).optional() });

/** Reads another chain's journal, and proposes changes to the process. */
export const debrief: Flow = {
  aside: true,
  personas: { debrief: debriefer(({ plan }) => (plan.details as { journal: string }).journal) },

  async start({ details }, { chains, live, previous }) {
    const { chain: id } = parseInput(startSchema, details, "`details`");
    const subject = id ? await chains.byId(id) : live ?? previous;
    if (subject) return { details: { chain: subject.id, journal: journalForBrief(subject) } };
    throw new Refusal(
      id
        ? `There is no chain "${oneLine(id)}". Leave it out for the latest one here.`
        : "No chain has changed code on this branch. Name another by its id, as `details.chain`.",
    );
  },

  stages: (situation) => [custody(situation, "unchanged", "nothing was applied"), debriefing(situation)],

  refuseEdit: () => "a debrief only proposes. Call `next`, and let the user choose what to apply.",

  conclusion: ({ situation }) => describeProposals(situation.record),
};
