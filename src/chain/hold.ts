import type { Assessment } from "./flow.ts";

export const HOLDS_WITHOUT_PROGRESS = 3;
export const HOLDS_PER_PROMPT = 10;

/** What has happened since the person's last prompt. */
export interface Turn {
  /** The tree when it began. Undefined if the daemon did not see it begin, or once it has worked on the chain. */
  readonly idleOn?: string;
  readonly holds: number;
  /** Holds in a row at the same point, and that point. */
  readonly stalled: number;
  readonly point?: string;
  /** The model has called `decide` since the last hold. */
  readonly askedPerson?: boolean;
}

export const FRESH_TURN: Turn = { holds: 0, stalled: 0 };

export interface Stopping {
  /** Agents or runs are at work, and their end will wake the session. */
  busy: boolean;
  lastMessage: string;
}

export type Hold =
  | { kind: "pass" }
  | { kind: "hold"; turn: Turn }
  /** The turn ends to wait for the person. */
  | { kind: "question" }
  | { kind: "release"; why: string };

const COURTESY =
  /anything else|any (other|further|more) |let me know|how (else )?can i help|sounds? good|makes? sense/i;
const CLAIMS_DONE =
  /\b(all done|(is|are|it's|i'm|i am|now) (now )?(done|complete|finished|implemented)|tests (all )?pass)|^(done|finished)\b/i;
const OFFER = /^(would you like|do you want|want|shall|should) (me|i)\b.*\b(also|commit|push|open|create)\b/i;

/** Whether a reply ends by asking the person something that the work is waiting for. */
export function asksQuestion(message: string): boolean {
  const lines = message.slice(-3000).replace(/```[^]*?```/g, "").split("\n").map((line) => line.trim()).filter(Boolean);
  // The choices may follow the question, and one closing sentence may follow them.
  const prose = lines.filter((line) => !/^([-*•|]|\(?\w[.)]) /.test(line) || /[?？]\W*$/.test(line)).slice(-2).join(
    "\n",
  );
  const questions = prose.split(/(?<=[.!?？][*_)"]*)\s+|\n/).filter((sentence) => /[?？؟][*_)"]*$/.test(sentence));
  const isOffer = (question: string) => OFFER.test(question) && CLAIMS_DONE.test(message);
  return questions.some((question) => !COURTESY.test(question) && !isOffer(question));
}

/** Changes whenever the chain gets anywhere. Repeating a failing run does not change it. */
function pointOf({ situation, obligations }: Assessment): string {
  const sealed = situation.record.review.spawns.filter((spawn) => spawn.sealed).length;
  return `${situation.tree} ${sealed} ${obligations.filter(({ status }) => status !== "unmet").length}`;
}

/** Whether the owning session's turn may end. */
export function decideHold(assessment: Assessment, turn: Turn, { busy, lastMessage }: Stopping): Hold {
  const { next, situation } = assessment;
  if (!next || situation.record.paused || turn.idleOn === situation.tree || busy) return { kind: "pass" };
  if (asksQuestion(lastMessage) || next.step.by === "person" && turn.askedPerson) return { kind: "question" };
  const point = pointOf(assessment), stalled = point === turn.point ? turn.stalled : 0;
  if (stalled >= HOLDS_WITHOUT_PROGRESS) return { kind: "release", why: `${stalled} holds without progress` };
  if (turn.holds >= HOLDS_PER_PROMPT) return { kind: "release", why: `${turn.holds} holds for one prompt` };
  return { kind: "hold", turn: { holds: turn.holds + 1, stalled: stalled + 1, point } };
}
