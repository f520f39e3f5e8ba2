import { count, oneLine } from "../../../core/text.ts";
import { staffing } from "../../crew/staffing.ts";
import { change } from "../../obligations/change.ts";
import { checkedCriteria, criterionId } from "../../obligations/criteria.ts";
import {
  awaiting,
  callDecide,
  met,
  type Obligation,
  type Situation,
  unmet,
  type Verdict,
} from "../../obligations/obligation.ts";
import { findings, reproductions, review } from "../../obligations/review.ts";
import { suite } from "../../obligations/suite.ts";
import { testChanges } from "../../obligations/test-changes.ts";
import type { ChainRecord } from "../../record.ts";
import type { Flow } from "../definition.ts";
import { barOf, prepareCharter } from "./charter.ts";
import { critic, type Critique, describeCritique } from "./critic.ts";
import { roundOn, roundsLeft, treesJudged } from "./rounds.ts";
import { changesCode, refuseEdit, scope } from "./scope.ts";

const rulingsOf = (record: ChainRecord): Critique[] =>
  treesJudged(record).flatMap((tree) => roundOn(record, tree).ruling ?? []);

function barVerdict(situation: Situation): Verdict {
  const { record, tree } = situation, round = roundOn(record, tree), left = roundsLeft(record);
  const spent = awaiting({ kind: "give-up" }, "not met, and out of rounds");
  if (round.due) {
    return round.due.about!.after.length === 0 && left <= 0 ? spent : staffing(situation, "bar", [round.due])!;
  }
  const { ruling, by } = round, { gap } = ruling;
  if (!gap) return met(`met, according to ${by}, in round ${treesJudged(record).lastIndexOf(tree) + 1}`);
  if (left <= 0) return spent;
  const stalled = rulingsOf(record).at(-2)?.gap?.criterion === gap.criterion;
  const text = [
    `The artifact is below the bar, according to ${by}:`,
    describeCritique(ruling),
    stalled && "The same item was the gap last time. Find the cause before you polish further.",
    `Make that change, keep what is met, and call \`next\`. ${count(left, "round")} left. If it is out of your ` +
    `reach, tell the user, and ${callDecide("waive", "bar")}.`,
  ].filter(Boolean).join("\n");
  return unmet(`item ${gap.criterion} is not met: ${oneLine(gap.change, 300)}`, { by: "model", text });
}

/** Each item of the bar, for the status and the receipt. The obligation "bar" has the step. */
function items({ record, tree }: Situation): Obligation[] {
  const round = roundOn(record, tree);
  return barOf(record.plan).map(({ number }) => {
    const id = criterionId(number - 1), item = round.ruling?.items.find(({ criterion }) => criterion === number);
    const detail = item && !round.due
      ? `according to ${round.by}: ${oneLine(item.claim, 300)}`
      : "not judged on this tree";
    const waived = record.decided("waive").some(({ target, basis }) => target === "bar" && basis === tree);
    return { id, status: item?.met ? "met" : waived ? "waived" : "unmet", detail };
  });
}

function improved(situation: Situation): Obligation[] {
  if (situation.tree !== situation.record.opened.base.tree) return change(situation);
  const text = "Nothing has changed, and the bar asks for no change. Tell the user, and either amend the `plan` with " +
    `a higher bar or ${callDecide("abandon")}.`;
  return [{ id: "change", ...unmet("nothing has changed since the base", { by: "person", text }) }];
}

/** Critics judge only the bar, so changed code is reviewed as in a build. Nor does a gauntlet clear a build's findings. */
function codeReview(situation: Situation): Obligation[][] {
  const due = changesCode(situation) || situation.record.review.findings.length > 0;
  return due ? [reproductions(situation), review(situation), findings(situation)] : [];
}

/** Improves an artifact until fresh critics find that it meets a frozen bar. No critic can outvote a command. */
export const gauntlet: Flow = {
  prepare: prepareCharter,
  personas: { critic },
  refuseEdit,

  stages: (situation) => [
    [scope(situation)],
    [testChanges, suite, checkedCriteria].flatMap((obligationsOf) => obligationsOf(situation)),
    [{ id: "bar", ...barVerdict(situation) }, ...items(situation)],
    improved(situation),
    ...codeReview(situation),
  ],

  conclusion({ situation: { record } }) {
    const rulings = rulingsOf(record), last = rulings.at(-1);
    const scores = rulings.map(({ items }) => `${items.filter(({ met }) => met).length}/${items.length}`);
    return last &&
      `Items of the bar that were met, round by round: ${scores.join(", ")}.${
        last.gap ? `\nThe largest gap that remains: ${oneLine(last.gap.change)}` : ""
      }`;
  },
};
