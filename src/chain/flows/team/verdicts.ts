import { bullets, oneLine } from "../../../core/text.ts";
import { staffing } from "../../crew/staffing.ts";
import { withWaiver } from "../../flow.ts";
import { callDecide, met, type Obligation, type Situation, unmet } from "../../obligations/obligation.ts";
import { requirementsOf } from "../../plan.ts";
import type { ChainRecord } from "../../record.ts";
import { describeOutcome, type Outcome, outcomeLine, passes } from "./outcome.ts";
import { planned } from "./personas/planners.ts";
import { type Judge, JUDGES, seatFor } from "./posts.ts";

/** The panel has the id "review". */
const idOf = (role: Judge): string => role === "review" ? "design-review" : role;

/** These judges sit together, and each has to pass this very tree. A tree is never judged twice. */
export function verdicts(situation: Situation, roles: readonly Judge[]): Obligation[] {
  const { record, tree } = situation, basis = `${tree} ${requirementsOf(record.plan)}`;
  const seatOf = (role: Judge) => seatFor(record, { key: `${role} ${basis}`, name: role, role, about: { tree } });
  const isWaived = (role: Judge) =>
    withWaiver({ id: idOf(role), status: "unmet", detail: "" }, situation).status === "waived";
  const together = roles.filter((role) => !isWaived(role)).map(seatOf);
  return roles.map((role) => {
    const id = idOf(role), work = record.crew.work<Outcome>(seatOf(role).key);
    const waiting = staffing(situation, id, together);
    if (!work) return { id, status: "unmet", detail: "not judged on this tree", step: waiting?.step };
    if (passes(work.result)) return { id, ...met(outcomeLine(work.result)) };
    const text = `The ${role} seat reports ${describeOutcome(work.result)}\nFix that, then call \`next\`. If the ` +
      `seat is wrong, only the user can overrule it: ${callDecide("waive", id)}.`;
    return { id, ...unmet(outcomeLine(work.result), waiting?.step ?? { by: "model", text }) };
  });
}

/** The risks that the standing reports name, for the end of a chain. */
export function describeRisks(record: ChainRecord): string | undefined {
  const latest = [...JUDGES, "knowledge"].map((role) =>
    [role, record.crew.workOf<Outcome>(role).at(-1)?.result] as const
  );
  const reports = [
    ...(["requirements", "design"] as const).map((role) => [role, planned(record, role)] as const),
    ...record.crew.workOf<Outcome>("implementation").map(({ seat, result }) => [seat.name, result] as const),
    ...latest,
  ];
  const risks = reports.flatMap(([name, outcome]) => outcome?.risks.map((risk) => `${name}: ${oneLine(risk)}`) ?? []);
  return risks.length > 0 ? `Tell the user of these risks:\n${bullets(risks, 60)}` : undefined;
}
