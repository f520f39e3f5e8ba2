import type { Assessment } from "./flow.ts";
import { asksQuestion } from "./questions.ts";

const HOLDS_WITHOUT_PROGRESS = 3;
const HOLDS_PER_PROMPT = 10;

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
  /** The model has called `plan` since the last hold. */
  readonly proposed?: boolean;
}

export const FRESH_TURN: Turn = { holds: 0, stalled: 0 };

export interface Stopping {
  /** Agents or runs are at work, and their end will wake the session. */
  busy: boolean;
  /** In plan mode the model cannot act on a hold. */
  planning: boolean;
  lastMessage: string;
}

export type Hold =
  | { kind: "pass" }
  | { kind: "hold"; turn: Turn }
  /** The turn ends to wait for the person. */
  | { kind: "question" }
  | { kind: "release"; why: string };

/** Changes whenever the chain gets anywhere. Repeating a failing run does not change it. */
function pointOf({ situation, obligations }: Assessment): string {
  const sealed = situation.record.spawns.filter((spawn) => spawn.sealed).length;
  const entries = situation.record.entries.values().reduce((sum, { length }) => sum + length, 0);
  return `${situation.tree} ${sealed} ${entries} ${obligations.filter(({ status }) => status !== "unmet").length}`;
}

/** Whether the owning session's turn may end. */
export function decideHold(assessment: Assessment, turn: Turn, { busy, planning, lastMessage }: Stopping): Hold {
  const { next, situation } = assessment, { record } = situation;
  if (!next || record.paused || turn.idleOn === situation.tree || busy || planning) return { kind: "pass" };
  // Nobody agreed to have later, other work held for a chain that the model merely started, or that proves no change.
  if (turn.idleOn && (!record.approved || record.opened.aside)) return { kind: "pass" };
  // A question need not look like one, and a hold would press the model to answer it itself.
  const relayed = next.step.by === "person" && next.wantsAnswer && record.lastStep === next.step.text;
  const declined = turn.proposed && !record.approved && ["plan", "approval"].includes(next.id);
  const waits = relayed || declined || next.step.by === "person" && (turn.askedPerson || next.step.rests);
  if (waits || asksQuestion(lastMessage)) return { kind: "question" };
  const point = pointOf(assessment), stalled = point === turn.point ? turn.stalled : 0;
  if (stalled >= HOLDS_WITHOUT_PROGRESS) return { kind: "release", why: `${stalled} holds without progress` };
  if (turn.holds >= HOLDS_PER_PROMPT) return { kind: "release", why: `${turn.holds} holds for one prompt` };
  return { kind: "hold", turn: { holds: turn.holds + 1, stalled: stalled + 1, point } };
}
