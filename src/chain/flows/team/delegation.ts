import * as z from "zod";
import { parseInput } from "../../../core/input.ts";
import { count, oneLine } from "../../../core/text.ts";
import type { Chain } from "../../chain.ts";
import type { Assignment } from "../../crew/persona.ts";
import { staffing } from "../../crew/staffing.ts";
import { met, type Obligation, type Situation } from "../../obligations/obligation.ts";
import { byPerson } from "../../obligations/person.ts";
import type { ChainRecord } from "../../record.ts";
import { entryKind } from "../entries.ts";
import { type Outcome, outcomeLine, passes, prose } from "./outcome.ts";
import type { Job } from "./personas/builders.ts";
import { seatFor } from "./posts.ts";

const REPAIRS_UNASKED = 3;

export const HOW_TO_DELEGATE = 'call `next` with "submit":{"task":"what a builder is to do"}';

/** Edits that the lead has asked for. */
const tasks = entryKind<{ task: string }>("task");

export async function takeTask(chain: Chain, input: unknown): Promise<void> {
  const task = parseInput(z.object({ task: prose(5000) }), input, "`submit`");
  await chain.append(tasks.fact(task), ...chain.concluded ? [{ type: "reopened" as const }] : []);
}

export const developerSeat = (record: ChainRecord, key: string, name: string, about: Job, root?: string): Assignment =>
  seatFor(record, { key, name, role: "implementation", about, root });

export function delegatedTasks(situation: Situation): Obligation[] {
  const { record } = situation;
  return tasks.all(record).map(({ task }, index) => {
    const id = `task-${index + 1}`, seat = developerSeat(record, id, `task ${index + 1}`, { task, mends: id });
    const done = () => met(outcomeLine(record.crew.work<Outcome>(seat.key)!.result));
    return { id, basis: id, ...staffing(situation, id, [seat]) ?? done() };
  });
}

/** The engine asks the model to edit. Here that goes to a builder, while disputes and decisions stay with the lead. */
export function delegated(situation: Situation, obligation: Obligation): Obligation {
  const { id, step } = obligation, { record, tree } = situation;
  if (!step || step.by === "daemon" || step.seats || id === "review" || obligation.question) return obligation;
  if (step.by === "reviewers") return obligation;
  const withEdits = (text: string) => `${text}\nYou cannot edit. To have something changed, ${HOW_TO_DELEGATE}.`;
  if (step.by === "person" || id === "self-review") {
    return { ...obligation, step: { ...step, text: withEdits(step.text) } };
  }

  const repairs = record.crew.workOf<Outcome, Job>("implementation")
    .filter(({ seat, result }) => seat.about!.mends === id && passes(result));
  const last = repairs.at(-1);
  if (last?.from === tree && last.to === tree) {
    const text = `${step.text}\nA builder looked at this and changed nothing: ${oneLine(last.result.summary)}`;
    return { ...obligation, step: { ...step, text: withEdits(text) } };
  }
  const spent = Math.floor(repairs.length / REPAIRS_UNASKED), tried = count(repairs.length, "builder");
  const goOn = spent > 0 && byPerson(situation, {
    id,
    basis: `${spent} batches of repairs`,
    detail: obligation.detail,
    question: `${tried} have tried to mend "${id}". Send more?\n${oneLine(obligation.detail, 300)}`,
    before: `${tried} have not mended ${id}: ${oneLine(obligation.detail, 300)}. Tell the user, who can also waive ` +
      "it or abandon the chain. If they want to go on, say so",
  });
  if (goOn && goOn.status === "unmet") return { ...obligation, ...goOn };

  const job = { task: step.text, mends: id, tail: step.log };
  const seat = developerSeat(record, `repair ${id} ${repairs.length}`, `repair ${id}`, job);
  const spawn = staffing(situation, id, [seat])!.step!;
  if (spawn.by === "daemon") return obligation;
  return { ...obligation, step: { ...spawn, log: step.log, text: `${spawn.text}\nIt will be told: ${step.text}` } };
}
