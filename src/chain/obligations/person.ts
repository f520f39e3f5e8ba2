import { callDecide, met, type Obligation, type Situation, unmet } from "./obligation.ts";

export interface Confirmation {
  id: string;
  /** What the yes is tied to. When it changes, the person is asked again. */
  basis: string;
  /** Put to the person in the daemon's words, its gist first. */
  question: string;
  /** What is missing, in a line. */
  detail: string;
  /** What the model does before it asks, as a sentence without its full stop. */
  before: string;
  /** The person has to give an answer, not just a yes. */
  wantsAnswer?: boolean;
  /** The yes pins these, which `question` has to show. */
  commands?: string[];
}

/** The reason that came with a person's yes on `basis`: their answer, if one was wanted. */
export function answerTo({ record }: Pick<Situation, "record">, id: string, basis: string): string | undefined {
  return record.decisions.findLast(({ decision }) =>
    decision.action === "confirm" && decision.target === id && decision.basis === basis
  )?.reason;
}

/** An obligation that only a person's yes meets. */
export function byPerson(situation: Situation, { id, basis, detail, before, ...asks }: Confirmation): Obligation {
  if (answerTo(situation, id, basis) !== undefined) return { id, basis, ...met("confirmed by a person") };
  const text = `${before}, then ${callDecide("confirm", id)}${
    asks.wantsAnswer ? ": their answer, word for word" : ""
  }.`;
  return { id, basis, ...asks, ...unmet(detail, { by: "person", text }) };
}
