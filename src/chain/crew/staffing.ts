import { count } from "../../core/text.ts";
import { flowOf } from "../flows/index.ts";
import { callDecide, type Situation, unmet, type Verdict } from "../obligations/obligation.ts";
import type { ChainRecord } from "../record.ts";
import type { Assignment, Persona } from "./persona.ts";

export const SPAWNS_AT_ONCE = 8;
export const ATTEMPTS_PER_SEAT = 3;

export const personaOf = ({ plan }: ChainRecord, { role }: Assignment): Persona => flowOf(plan).personas![role];

const namesOf = (seats: readonly Assignment[]): string => seats.map(({ name }) => name).join(", ");

/** What the obligation `id` needs until each of `seats` is sealed; then undefined, and `crew.work` has the results. */
export function staffing({ record }: Situation, id: string, seats: readonly Assignment[]): Verdict | undefined {
  const { crew } = record, due = seats.filter(({ key }) => !crew.work(key));
  const open = due.filter((seat) => crew.isOpen(seat));
  if (due.length === 0) return undefined;
  if (open.length === 0) {
    const text = `Agents are at work (${namesOf(due)}). End your turn; call \`next\` once they have finished.`;
    return unmet(`at work: ${namesOf(due)}`, { by: "reviewers", text });
  }
  const { agent } = personaOf(record, open[0]);
  const batch = open.filter((seat) => personaOf(record, seat).agent === agent).slice(0, SPAWNS_AT_ONCE);
  const stuck = batch.find(({ key }) => crew.attemptsAt(key).length >= ATTEMPTS_PER_SEAT);
  if (stuck) {
    const detail = `${crew.attemptsAt(stuck.key).length} agents ended without reporting for the seat ${stuck.name}`;
    const text = `${detail}. Tell the user: a usage limit or a permission rule can cause that. ` +
      `Spawn "assay:${agent}" again once it is cleared up, or ${callDecide("waive", id)}.`;
    return unmet(detail, { by: "person", text, seats: batch });
  }
  return unmet(`open seats: ${namesOf(open)}`, {
    by: "model",
    seats: batch,
    text: `Spawn ${count(batch.length, agent)}${batch.length > 1 ? " in one message" : ""} (${namesOf(batch)}): ` +
      `the Agent tool, subagent_type "assay:${agent}", prompt "Go". Assay replaces the prompt with its own brief. ` +
      "Edit nothing meanwhile, and call `next` when they have finished.",
  });
}
