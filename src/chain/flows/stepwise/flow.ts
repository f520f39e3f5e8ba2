import * as z from "zod";
import { UsageError } from "../../../core/errors.ts";
import { parseInput } from "../../../core/input.ts";
import type { Obligation, Situation } from "../../obligations/obligation.ts";
import { passesNow } from "../../obligations/runs.ts";
import { buildStages } from "../build.ts";
import type { Flow } from "../definition.ts";
import { builder } from "./builders.ts";
import { critic } from "./critic.ts";
import { refuseEdit, untouched } from "./edits.ts";
import { approvedOf, currentStep, endingOf, isWaived } from "./facts.ts";
import { planning, prepareApproval } from "./planning.ts";
import { researcher } from "./research.ts";
import { takeRework } from "./rework.ts";
import { paceSchema } from "./schema.ts";
import { readSeed, sowing } from "./seed.ts";
import { steps } from "./steps.ts";
import { stepCommands, takeSubmission } from "./submissions.ts";
import { verifier } from "./verifier.ts";

const detailsSchema = z.strictObject({ pace: paceSchema.optional(), from: z.string().max(1000).optional() });

/** A later step may have broken what an earlier one showed. */
function lastingChecks(situation: Situation): Obligation[] {
  const { record } = situation,
    done = approvedOf(record)?.steps.filter((step) => endingOf(record, step)?.verdict) ?? [];
  return [...new Set(stepCommands({ steps: done }))]
    .map((command, index) => ({ id: `check-${index + 1}`, ...passesNow(situation, command) }));
}

function stages(situation: Situation): Obligation[][] {
  const { record } = situation, closing = (record.approved || isWaived(record, "approval")) && !currentStep(record);
  return [
    sowing(situation),
    [untouched(situation)],
    ...planning(situation),
    ...steps(situation),
    ...closing ? [lastingChecks(situation), ...buildStages(situation)] : [],
  ];
}

export const stepwise: Flow = {
  stages,
  refuseEdit,
  takes: (chain, setting, input) =>
    ("rework" in (input as object) ? takeRework : takeSubmission)(chain, setting, input),
  prepare: prepareApproval,
  personas: {
    researcher,
    critic,
    implementer: builder("implementer"),
    "test writer": builder("test writer"),
    verifier,
  },

  start({ request, details }, opening) {
    const { pace, from } = parseInput(detailsSchema, details, "`details`");
    if (!request && !from) {
      throw new UsageError("Give the user's words as `request`. Ask them what to build, if need be.");
    }
    return { details: { pace, seed: from ? readSeed(opening, from) : undefined } };
  },

  conclusion: () => 'For a report to give the user, call `do` with the operation `stepwise` and {"action":"summary"}.',
};
