import type { Assignment } from "../../crew/persona.ts";
import type { ChainRecord } from "../../record.ts";
import { charterOf, seriesOf } from "./charter.ts";
import type { Critique, Sitting } from "./critic.ts";

/** One tree before the critics: the seat that is due, or else the one critique that counts. */
export type Round =
  | { due: Assignment<Sitting>; ruling?: undefined }
  | { due?: undefined; ruling: Critique; by: "both critics" | "the arbiter" };

const SEATS = ["critic 1", "critic 2", "arbiter"];

/** The same verdicts are not enough: both have to ask for the same thing next. */
export function agree(first: Critique, second: Critique): boolean {
  const alike = first.items.every(({ criterion, met }) =>
    second.items.some((item) => item.criterion === criterion && item.met === met)
  );
  return alike && second.upholds === true && first.gap?.criterion === second.gap?.criterion;
}

/** A tree is judged once for each bar, so asking again cannot get a kinder critic. */
export function roundOn({ plan, crew }: ChainRecord, tree: string): Round {
  const keys = SEATS.map((name) => `${name} ${seriesOf(plan)} ${tree}`);
  const [first, second, arbiter] = keys.map((key) => crew.work<Critique>(key)?.result);
  if (arbiter) return { ruling: arbiter, by: "the arbiter" };
  if (first && second && agree(first, second)) return { ruling: second, by: "both critics" };
  const at = !first ? 0 : !second ? 1 : 2;
  return { due: { key: keys[at], name: SEATS[at], role: "critic", about: { tree, after: keys.slice(0, at) } } };
}

/** The trees that have been before a critic, oldest first. A round that an edit cut short counts too. */
export function treesJudged({ crew }: ChainRecord): string[] {
  return crew.workOf<Critique, Sitting>("critic").filter(({ seat }) => seat.name === SEATS[0])
    .map(({ seat }) => seat.about!.tree);
}

export function roundsLeft(record: ChainRecord): number {
  const granted = record.decided("extend").reduce((sum, { rounds }) => sum + rounds, charterOf(record).rounds);
  // A round that finds the bar met is free, so that fixing a code review's finding cannot use up the last one.
  const isSpent = (tree: string) => {
    const { ruling } = roundOn(record, tree);
    return !ruling || Boolean(ruling.gap);
  };
  return granted - treesJudged(record).filter(isSpent).length;
}
