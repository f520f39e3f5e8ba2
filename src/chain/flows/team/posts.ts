import { fenced, oneLine } from "../../../core/text.ts";
import type { Work } from "../../crew/crew.ts";
import type { Assignment } from "../../crew/persona.ts";
import { staffing } from "../../crew/staffing.ts";
import { met, type Obligation, type Situation } from "../../obligations/obligation.ts";
import { answerTo, byPerson } from "../../obligations/person.ts";
import type { ChainRecord } from "../../record.ts";
import { type Outcome, outcomeLine } from "./outcome.ts";

/** Their failure is a verdict on the work. Anyone else's means that the work could not be done. */
export const JUDGES = ["review", "security", "qa", "acceptance"] as const;
export const MAKERS = ["requirements", "design", "implementation", "knowledge"] as const;

export type Judge = typeof JUDGES[number];

function needsPerson({ seat, result }: Work<Outcome>): boolean {
  return result?.status === "blocked" || result?.status === "failure" && !JUDGES.includes(seat.role as Judge);
}

/** The seat for some work. Each time that it has ended in a question, it is taken up anew under the next key. */
export function seatFor<About>({ crew }: ChainRecord, seat: Assignment<About>): Assignment<About> {
  for (let take = 1;; take++) {
    const key = `${seat.key} #${take}`, work = crew.work<Outcome>(key);
    if (!work || !needsPerson(work)) return { ...seat, key };
  }
}

/** Met once the persona has reported. Its obligation has the name of its role. */
export function post(situation: Situation, role: string, basis: string): Obligation {
  const seat = seatFor(situation.record, { key: `${role} ${basis}`, name: role, role });
  const done = () => met(outcomeLine(situation.record.crew.work<Outcome>(seat.key)!.result));
  return { id: role, basis, ...staffing(situation, role, [seat]) ?? done() };
}

export interface Question {
  id: string;
  basis: string;
  from: string;
  text: string;
  answer?: string;
}

function sealedBy({ crew }: ChainRecord, spawn: string): Work<Outcome>[] {
  const shift = crew.spawns.find(({ id }) => id === spawn);
  return shift?.sealed ? [crew.work<Outcome>(shift.seat.key)!] : [];
}

export function questionsOf(record: ChainRecord): Question[] {
  // In the order of their reports, so that a later one never renumbers an earlier.
  const works = record.history.flatMap((fact) => fact.type === "finished" ? sealedBy(record, fact.spawn) : []);
  return [...new Set(works)].filter(needsPerson).map(({ seat: { key: basis, name }, result }, index) => {
    const id = `question-${index + 1}`;
    const text = result.question || `I could not do my work. How should it go on?\n${result.summary}`;
    return { id, basis, from: name, text, answer: answerTo({ record }, id, basis) };
  });
}

/** A persona's question reaches the person in its own words. Nobody else can answer it. */
export function questions(situation: Situation): Obligation[] {
  return questionsOf(situation.record).map(({ id, basis, from, text }) =>
    byPerson(situation, {
      id,
      basis,
      question: `The ${from} seat asks:\n${text}`,
      detail: `${from} asks: ${oneLine(text)}`,
      before: `The ${from} seat is blocked. Do not answer for the user. End your turn with its question, word for ` +
        `word:\n${fenced(text)}\nWait for their reply`,
      wantsAnswer: true,
    })
  );
}

/** While a builder edits the chain's worktree, nothing that is seen there means anything. */
export function builderAtWork(situation: Situation): Obligation[] {
  const seats = situation.record.crew.working.filter(({ kind, seat }) => kind === "builder" && !seat.root);
  const verdict = staffing(situation, "builder", seats.map(({ seat }) => seat));
  return verdict ? [{ id: "builder", ...verdict }] : [];
}
