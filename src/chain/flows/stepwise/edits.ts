import { oneLine, someOf } from "../../../core/text.ts";
import { confined, foundTree, straysAmong } from "../../crew/confinement.ts";
import { callDecide, met, type Obligation, type Situation } from "../../obligations/obligation.ts";
import type { ChainRecord } from "../../record.ts";
import type { Edit } from "../definition.ts";
import type { Underway } from "./builders.ts";
import { approvedOf, currentStep, endings, isWaived, pathsOf, underWay } from "./facts.ts";
import { mayWrite } from "./scope.ts";

const FOR_OTHER_WORK = `For other work that the user asks for, ${callDecide("pause")}.`;

/** A person has waived the steps or their approval, so there is nothing to hold edits to. */
const hasNoSteps = (record: ChainRecord): boolean =>
  record.approved ? approvedOf(record)!.steps.length === 0 : isWaived(record, "approval");

/** After the last step, the review's findings are fixed in the files of any step. */
const plannedPaths = (record: ChainRecord): string[] => [...new Set(approvedOf(record)?.steps.flatMap(pathsOf))];

export function refuseEdit(record: ChainRecord, { path, seat }: Edit): string | undefined {
  if (hasNoSteps(record) || record.concluded) return undefined;
  if (!record.approved) {
    return `no code changes before the user has approved the plan. Call \`next\`. ${FOR_OTHER_WORK}`;
  }
  if (seat?.role === "implementer" || seat?.role === "test writer") {
    const allowed = mayWrite(seat.role, (seat.about as Underway).step);
    return allowed.includes(path)
      ? undefined
      : `${oneLine(path)} is not among the ${seat.role}'s files in this step: ` +
        `${someOf(allowed, 20)}. If the step needs it, report \`blocked\`.`;
  }
  if (currentStep(record)) return `only a step's own agents edit. Call \`next\` to seat them. ${FOR_OTHER_WORK}`;
  if (plannedPaths(record).includes(path)) return undefined;
  return `${
    oneLine(path)
  } is in no step of the plan. Add a step for it: call \`next\` with "submit":{"plan":{"steps":[…]}}. ` +
    FOR_OTHER_WORK;
}

/** What the shell did outside any step. Within a step, its own scope answers for the tree. */
export function untouched(situation: Situation): Obligation {
  const { record } = situation, id = "untouched", holds = "nothing changed outside the steps";
  const closing = record.approved && (!currentStep(record) || record.review.latest);
  const free = closing ? plannedPaths(record) : undefined;
  const obligation = hasNoSteps(record) || underWay(record).length > 0 ? { id, ...met(holds) } : confined(situation, {
    id,
    holds,
    from: endings.last(record)?.tree ?? foundTree(record),
    given: free,
    strays: (files) => straysAmong(files.filter(({ path }) => !free?.includes(path)), "outside any step"),
  });
  return obligation.status === "met" && isWaived(record, id)
    ? { id, status: "waived", detail: "files changed outside the steps" }
    : obligation;
}
