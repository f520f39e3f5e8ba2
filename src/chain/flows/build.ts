import { change } from "../obligations/change.ts";
import { checkedCriteria, confirmedCriteria } from "../obligations/criteria.ts";
import type { Obligation, Situation } from "../obligations/obligation.ts";
import { findings, reproductions, review, selfReview } from "../obligations/review.ts";
import { suite } from "../obligations/suite.ts";
import { tdd } from "../obligations/tdd.ts";
import { testChanges } from "../obligations/test-changes.ts";
import type { Flow } from "./definition.ts";

/** What every change has to show. A person's confirmation comes last, as an edit voids it. */
export function buildStages(situation: Situation): Obligation[][] {
  return [
    [tdd],
    [change],
    [testChanges, suite, checkedCriteria],
    [reproductions],
    [review],
    [findings],
    [selfReview],
    [confirmedCriteria],
  ].map((stage) => stage.flatMap((obligationsOf) => obligationsOf(situation)));
}

export const build: Flow = { stages: buildStages, prepare: () => ({}) };
