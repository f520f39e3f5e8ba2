import type { Obligation, Situation } from "../../obligations/obligation.ts";
import { buildStages } from "../build.ts";

type Phases = Record<"first" | "proof" | "review" | "last", Obligation[][]>;

/** All that a build demands, cut where personas come in: strict TDD, the runs, the review, and a person's word. */
export function buildPhases(situation: Situation): Phases {
  const stages = buildStages(situation);
  const [change, review, selfReview] = ["change", "review", "self-review"]
    .map((id) => stages.findIndex((stage) => stage.some((obligation) => obligation.id === id)));
  return {
    first: stages.slice(0, change),
    proof: stages.slice(change, review),
    review: stages.slice(review, selfReview + 1),
    last: stages.slice(selfReview + 1),
  };
}
