import { Refusal } from "../../../core/errors.ts";
import { oneLine } from "../../../core/text.ts";
import { gradeClaims, isSupported } from "../../crew/citations.ts";
import { treeAt } from "../../crew/shifts.ts";
import type { Opening } from "../definition.ts";
import { answersOf, type Inherited, requestOf } from "./charter.ts";
import { type Outcome, quotesOf } from "./outcome.ts";
import { planned } from "./personas/planners.ts";

/** Takes over a discovery's work. A report whose quotes are no longer in the code is made anew. */
export async function inherit(id: string, { chains, worktree: { root }, folder }: Opening): Promise<Inherited> {
  const source = await chains.byId(id);
  if (source?.plan.flow !== "discover") {
    throw new Refusal(`There is no discovery "${oneLine(id)}". Start without \`from\`, with the user's request.`);
  }
  const tree = await treeAt(source, { root }), here = { place: { ...source.place, root }, folder };
  const ifCurrent = async <Report extends Outcome>(report: Report | undefined) =>
    report && (await gradeClaims(here, tree, quotesOf(report))).every(isSupported) ? report : undefined;
  const requirements = await ifCurrent(planned(source, "requirements"));
  const design = requirements && await ifCurrent(planned(source, "design"));
  return { chain: id, request: requestOf(source), answers: answersOf(source), requirements, design };
}
