// The threads of a pull request, and what has become of each.
import { digest } from "../../../core/digest.ts";
import { fenced, oneLine } from "../../../core/text.ts";
import type { PullRequest, Thread } from "../../../forge/forge.ts";
import type { Fact } from "../../facts.ts";
import type { ChainRecord } from "../../record.ts";
import { entryKind } from "../entries.ts";

const COMMENT_SHOWN = 3000, THREAD_SHOWN = 9000, BATCH_SHOWN = 24_000, BATCH_THREADS = 25;

/** A thread as it stood. A new comment makes it a new `version`, which has to be dealt with again. */
export interface Seen {
  id: string;
  /** Short, and the same for all its versions. */
  number: number;
  version: string;
  place: string;
  text: string;
}

export interface Handling {
  version: string;
  action: "fix" | "answer";
  reply: string;
}

export const requests = entryKind<{ number: number; url: string; head: PullRequest["head"]; user: string }>(
  "request to fix",
);
export const sightings = entryKind<Seen>("thread");
export const handlings = entryKind<Handling>("handling");
export const outcomes = entryKind<
  { version: string; how: "fixed and resolved" | "answered" | "resolved by someone else" }
>(
  "thread outcome",
);

const MARKER = /<!-- assay-reply (fix|answer) (\w+) -->/;

export const markerFor = ({ action, version }: Handling): string => `<!-- assay-reply ${action} ${version} -->`;

/** Anyone can type a marker, so it counts only in the user's own comment. */
const markerIn = ({ author, body }: Thread["comments"][number], user: string) =>
  author === user ? body.match(MARKER) : null;

export function versionOf({ id, comments }: Thread, user: string): string {
  return digest(JSON.stringify([id, comments.filter((comment) => !markerIn(comment, user))])).slice(0, 16);
}

/** How Assay has replied to the thread as it stands now, if it has. */
export function repliedAs(thread: Thread, user: string): string | undefined {
  const version = versionOf(thread, user);
  return thread.comments.map((comment) => markerIn(comment, user)).findLast((found) => found?.[2] === version)?.[1];
}

function textOf({ comments }: Thread): string {
  const cut = (text: string, limit: number) =>
    text.length > limit
      ? `${text.slice(0, limit / 2)}\n(… cut by Assay …)\n${text.slice(-limit / 2)}`.toWellFormed()
      : text;
  return cut(
    comments.map(({ author, body }) => `${author}: ${cut(body.trim(), COMMENT_SHOWN)}`).join("\n\n"),
    THREAD_SHOWN,
  );
}

/** The latest version of each thread, by number. */
export function threadsOf(record: ChainRecord): Seen[] {
  return [...new Map(sightings.all(record).map((seen) => [seen.id, seen])).values()];
}

/** Facts for what is new among the `unresolved`. A thread that an earlier run answered waits for its reviewer. */
export function newSightings(record: ChainRecord, unresolved: readonly Thread[], user: string): Fact[] {
  const known = new Map(threadsOf(record).map((seen) => [seen.id, seen]));
  let last = known.size;
  return unresolved.flatMap((thread) => {
    const { id, path, line, outdated } = thread, version = versionOf(thread, user), before = known.get(id);
    if (before ? before.version === version : repliedAs(thread, user) === "answer") return [];
    const place = (path ? `${path}${line ? `:${line}` : ""}` : "the whole request") + (outdated ? " (outdated)" : "");
    return [sightings.fact({ id, number: before?.number ?? ++last, version, place, text: textOf(thread) })];
  });
}

/** The threads that are still to be replied to, each with the model's latest handling of it. */
export function pendingOf(record: ChainRecord): (Seen & Partial<Handling>)[] {
  const done = new Set(outcomes.all(record).map(({ version }) => version));
  const handled = new Map(handlings.all(record).map(({ version, action, reply }) => [version, { action, reply }]));
  return threadsOf(record).filter(({ version }) => !done.has(version))
    .map((seen) => ({ ...seen, ...handled.get(seen.version) }));
}

export const handledOf = (record: ChainRecord): (Seen & Handling)[] =>
  pendingOf(record).filter((thread): thread is Seen & Handling => thread.action !== undefined);

export const describeThread = ({ number, place, text }: Seen): string =>
  `Thread ${number}, on ${oneLine(place, 300)}:\n${fenced(text)}`;

/** Groups that each fit one reply or brief. */
export function inBatches<T extends Seen & Partial<Handling>>(threads: readonly T[]): T[][] {
  const batches: T[][] = [];
  let room = 0;
  for (const thread of threads) {
    const size = thread.text.length + (thread.reply?.length ?? 0);
    if (size > room || batches.length === 0 || batches.at(-1)!.length === BATCH_THREADS) {
      batches.push([]);
      room = BATCH_SHOWN;
    }
    batches.at(-1)!.push(thread);
    room -= size;
  }
  return batches;
}
