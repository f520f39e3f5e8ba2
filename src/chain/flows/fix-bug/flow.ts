import * as z from "zod";
import { Refusal } from "../../../core/errors.ts";
import { parseInput } from "../../../core/input.ts";
import { isProduction, mayHoldInlineTests } from "../../inspect.ts";
import { type Obligation, type Situation, unmet } from "../../obligations/obligation.ts";
import { debriefing, debriefPersona, describeProposals } from "../debrief/debriefing.ts";
import type { Flow } from "../definition.ts";
import { toolSurvey } from "../team/capabilities.ts";
import { guidanceSchema, requireTarget } from "../team/charter.ts";
import { BUILDERS, refuseKeeper } from "../team/personas/builders.ts";
import { ACCEPTANCE, judge } from "../team/personas/judges.ts";
import { buildPhases } from "../team/phases.ts";
import { builderAtWork, post, questions } from "../team/posts.ts";
import { describeRisks, verdicts } from "../team/verdicts.ts";
import { cause, causeSections, inquiryOf, minimal, orAnotherCause } from "./cause.ts";
import { reproduced, reproductionOf, reproductions, sameReproduction } from "./reproduction.ts";

const PLAN_FIRST = "Write a test that fails because of the bug, and change no production code. Then call `plan` " +
  'with "flow":"fix-bug" and the suite. Its first criterion states the right behaviour, and its `check` runs that ' +
  "test. If the report could mean more than one defect, ask the user first.";

const REVIEW = {
  task: "You review a bug fix against its cause; a panel has read it line by line. Is the symptom the reported bug? " +
    "Does the cause explain it? Does the fix remove that cause rather than hide the symptom, wherever it occurs, " +
    "and change nothing else?",
};

function stages(situation: Situation): Obligation[][] {
  if (!situation.record.approved) {
    return [[{ id: "plan", ...unmet("no plan is approved", { by: "model", text: PLAN_FIRST }) }]];
  }
  // The bug may have come with work that is not committed yet, so the base need not show it.
  const { first, proof, review, last } = buildPhases({ ...situation, before: situation.record.found?.tree });
  return [
    toolSurvey(situation),
    builderAtWork(situation),
    questions(situation),
    reproduced(situation),
    cause(situation),
    ...first,
    sameReproduction(situation),
    ...[minimal(situation), ...proof].map((stage) => stage.map(orAnotherCause)),
    [post(situation, "knowledge", "chain")],
    ...review,
    verdicts(situation, ["review"]),
    verdicts(situation, ["acceptance"]),
    ...last,
    debriefing(situation),
  ];
}

/** A reproduction that Assay sees fail, a demonstrated cause, and the smallest fix. */
export const fixBug: Flow = {
  stages,
  personas: {
    knowledge: BUILDERS.knowledge,
    review: judge(REVIEW, causeSections),
    acceptance: judge(ACCEPTANCE, causeSections),
    debrief: debriefPersona,
  },

  start({ request, details }) {
    requireTarget(request, "what goes wrong");
    return { details: parseInput(z.object({ guidance: guidanceSchema }), details, "`details`") };
  },

  prepare({ criteria: [{ check, keepsBehaviour }] }, { live }) {
    if (!check || keepsBehaviour) {
      throw new Refusal("The first criterion's `check` is the reproduction, so it has to be a command that fails now.");
    }
    const replaces = live && reproductions.last(live) && reproductionOf(live) !== check;
    const notes = [replaces ? "Replaces the reproduction that Assay saw fail." : "Check 1 reproduces the bug."];
    if (live?.found && live.found.tree !== live.opened.base.tree) {
      notes.push("Earlier edits are reviewed with the fix.");
    }
    return { notes };
  },

  refuseEdit(record, edit) {
    if (edit.seat) return refuseKeeper(edit);
    const isWaived = (id: string) => record.decided("waive").some(({ target }) => target === id);
    if (!isProduction(record, edit.path) || mayHoldInlineTests(edit.path)) return undefined;
    if (!reproductions.last(record) && !isWaived("reproduced")) {
      return `${edit.path} is production code, and Assay has not seen the bug yet. Write a failing test, and call \`next\`.`;
    }
    if (!inquiryOf(record) && !isWaived("cause")) {
      return `${edit.path} is production code. State a hypothesis first: call \`next\`.`;
    }
  },

  conclusion: ({ situation: { record } }) =>
    [describeRisks(record), describeProposals(record)].filter(Boolean).join("\n\n"),
};
