import { oneLine } from "../../core/text.ts";
import { type Obligation, type Situation, unmet } from "./obligation.ts";
import { byPerson } from "./person.ts";
import { failsOn, passesNow, quoted } from "./runs.ts";

export const criterionId = (index: number): string => `criterion-${index + 1}`;

/** Each check passes now and, unless it only keeps behaviour, failed before. */
export function checkedCriteria(situation: Situation): Obligation[] {
  const advisory = situation.rules.criteria === "advisory", { plan, opened } = situation.record;
  return plan.criteria.flatMap(({ check, keepsBehaviour }, index): Obligation[] => {
    if (!check) return [];
    const now = { id: criterionId(index), ...passesNow(situation, check), advisory };
    if (keepsBehaviour) return [now];
    const id = `${now.id}-can-fail`, detail = `${quoted(check)} passes on the base too, so it shows nothing`;
    const vacuous = unmet(detail, {
      by: "model",
      text: `The check of criterion ${index + 1}, ${detail} about your change. Make its test fail without the ` +
        "change, then call `next`. If the criterion only keeps behaviour, amend the plan with `keepsBehaviour`.",
    });
    const before = now.status === "met"
      ? failsOn(situation, id, check, situation.before ?? opened.base.tree, vacuous)
      : { status: "unmet" as const, detail: "checked once the criterion passes" };
    return [now, { id, ...before, advisory, basis: check }];
  });
}

/** A criterion that no command can check is met by a person's word on this tree, never by the model's. */
export function confirmedCriteria(situation: Situation): Obligation[] {
  const { record, tree, rules } = situation;
  return record.plan.criteria.flatMap(({ check, text }, index) => {
    if (check) return [];
    const obligation = byPerson(situation, {
      id: criterionId(index),
      basis: `${tree} ${text}`,
      question: `Have you seen for yourself that this holds? No command checks it.\n${oneLine(text)}`,
      detail: `a person has to confirm: ${oneLine(text)}`,
      before: `No command checks criterion ${index + 1} ("${
        oneLine(text)
      }"). Tell the user how to see it for themselves`,
    });
    return [{ ...obligation, advisory: rules.criteria === "advisory" }];
  });
}
