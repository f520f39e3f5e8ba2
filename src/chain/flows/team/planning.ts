import * as z from "zod";
import { parseInput } from "../../../core/input.ts";
import type { Chain } from "../../chain.ts";
import { met, type Obligation, type Situation, unmet } from "../../obligations/obligation.ts";
import type { PlanInput } from "../../plan.ts";
import type { ChainRecord } from "../../record.ts";
import { outcomeLine, prose } from "./outcome.ts";
import {
  describeDesign,
  describeRequirements,
  inheritedPart,
  planned,
  revisionOf,
  revisions,
} from "./personas/planners.ts";
import { post } from "./posts.ts";

export function planner(situation: Situation, role: "requirements" | "design"): Obligation {
  const inherited = inheritedPart(situation.record, role);
  return inherited
    ? { id: role, ...met(`from the discovery, ${outcomeLine(inherited)}`) }
    : post(situation, role, revisionOf(situation.record));
}

/** The plan that follows from the planners' reports, so that nobody retypes it. */
export function draftOf(record: ChainRecord): PlanInput {
  const design = planned(record, "design");
  const criteria = (planned(record, "requirements")?.criteria ?? []).map((text, index) => {
    const { check, keepsBehaviour } = design?.checks.find(({ criterion }) => criterion === index + 1) ?? {};
    return { text, check: check || undefined, keepsBehaviour };
  });
  return { title: record.plan.title, suite: design?.suite || undefined, criteria };
}

export function describePlanning(record: ChainRecord): string {
  const requirements = planned(record, "requirements"), design = planned(record, "design");
  return [
    requirements && `Requirements, ${describeRequirements(requirements)}`,
    design && `Design, ${describeDesign(design)}`,
  ].filter(Boolean).join("\n\n");
}

export async function takeRevision(chain: Chain, input: unknown): Promise<void> {
  const { revise: text } = parseInput(z.object({ revise: prose(5000) }), input, "`submit`");
  await chain.append(revisions.fact({ text }));
}

export function approval({ record }: Situation): Obligation[] {
  if (record.approved) return [];
  const isWhole = planned(record, "requirements") && planned(record, "design");
  const missing = isWhole ? "" : "\nA report was waived, so add what that lacks: criteria, their checks, the suite.";
  const text = `Give the user the gist of the reports below, then call \`plan\` with ${
    JSON.stringify({ ...draftOf(record), flow: "team" })
  }${missing}\nIf they want something different, call \`next\` with "submit":{"revise":"their words"}. To change only the tracks, add "details":{"tracks":[{"name","task","paths"}]} to the plan.\n\n${
    describePlanning(record)
  }`;
  return [{ id: "plan", ...unmet("no plan is approved", { by: "model", text }) }];
}
