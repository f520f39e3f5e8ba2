import * as z from "zod";
import { Refusal } from "../../../core/errors.ts";
import { parseInput } from "../../../core/input.ts";
import type { Advancing } from "../../advance.ts";
import type { Chain } from "../../chain.ts";
import { builderSeat, rolesOf, stepUnderWay } from "./builders.ts";
import { reworks } from "./facts.ts";

/** Sends the step under way back to one of its agents, with what is wrong in Assay's words. */
export async function takeRework(chain: Chain, { chains }: Advancing, input: unknown): Promise<void> {
  const underway = stepUnderWay(chain);
  if (!underway) throw new Refusal("No step is under way, so none can be sent back. Call `next`.");
  const schema = z.strictObject({ rework: z.enum(rolesOf(underway)), hint: z.string().max(2000).optional() });
  const { rework: role, hint } = parseInput(schema, input, "`submit`");
  if (chain.working.length > 0 || !chain.crew.work(builderSeat(chain, underway, role).key)) {
    throw new Refusal(`The ${role} has yet to finish, or another agent is at work. Call \`next\` without \`submit\`.`);
  }
  const { next } = await chains.assess(chain, { conclude: false });
  const isFault = next && next.step.by !== "daemon" && !next.step.seats;
  const why = isFault ? next.detail : "It is not finished. Compare the files with the step.";
  await chain.append(reworks.fact({ run: underway.run, role, why, hint }));
}
