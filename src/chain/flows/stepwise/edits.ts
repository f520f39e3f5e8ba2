import { oneLine, someOf } from "../../../core/text.ts";
import { confined, foundTree, straysAmong } from "../../crew/confinement.ts";
import { callDecide, met, type Obligation, type Situation } from "../../obligations/obligation.ts";
import type { ChainRecord } from "../../record.ts";
import type { Edit } from "../definition.ts";
import { fixStrays, plannedPaths } from "./afterwards.ts";
import type { Underway } from "./builders.ts";
import { approvedOf, currentStep, endings, isWaived, underWay } from "./facts.ts";
import { HOW_TO_REVISE } from "./schema.ts";
import { mayWrite } from "./scope.ts";

const FOR_OTHER_WORK = `For other work that the user asks for, ${callDecide("pause")}.`;

/** A person has waived the steps or their approval, so there is nothing to hold edits to. */
const hasNoSteps = (record: ChainRecord): boolean =>
  record.approved ? approvedOf(record)!.steps.length === 0 : isWaived(record, "approval");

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
  return `${oneLine(path)} is in no step of the plan. Add a step for it: ${HOW_TO_REVISE}. ` +
    FOR_OTHER_WORK;
}

/** What the shell did outside any step. Within a step, its own scope answers for the tree. */
export function untouched(situation: Situation): Obligation {
  const { record, tree } = situation, id = "untouched", holds = "nothing changed outside the steps";
  const due = currentStep(record), last = endings.last(record);
  // Fixes that were made after the last step stay in bounds when the plan gains another.
  const isFixing = !!last && (!due || last.wasLast);
  const obligation = hasNoSteps(record) || due && underWay(record).length > 0
    ? { id, ...met(holds) }
    : confined(situation, {
      id,
      holds,
      from: last?.tree ?? foundTree(record),
      given: isFixing && tree !== last.tree ? [approvedOf(record)!.draft, record.review.findings.length] : undefined,
      strays: (files, chain) => isFixing ? fixStrays(chain, files, tree) : straysAmong(files, "outside any step"),
      remedy: isFixing ? "If you did that, take back just that part and call `next`." : undefined,
    });
  return obligation.status === "met" && isWaived(record, id)
    ? { id, status: "waived", detail: "files changed outside the steps" }
    : obligation;
}
