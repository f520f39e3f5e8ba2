// Links that nothing recorded, worked out from the times and places of sessions. Each is marked as inferred.
import { dirname } from "node:path";
import { DAY, type Edge, HOUR } from "./facts.ts";
import type { Session } from "./sessions.ts";

/** The two transcripts of a `/clear` are written within this time of each other. */
const SAME_MOMENT = 2000;

const inferred = (kind: Edge["kind"], from: Session, to: Session, at: number, how: string): Edge => ({
  kind,
  from: from.id,
  to: to.id,
  at,
  source: "transcript",
  how,
  inferred: true,
});

function least<Item>(items: Item[], measure: (item: Item) => number): Item | undefined {
  return items.reduce<Item | undefined>(
    (best, item) => !best || measure(item) < measure(best) ? item : best,
    undefined,
  );
}

const folderOf = ({ entry }: Session): string => entry ? dirname(entry.path) : "";
const accountOf = ({ desktop, configDir }: Session): string => desktop?.account ?? configDir;

/** A family needs few groups, and making all of them would take longer than the rest of its lineage. */
function groups(sessions: Session[], isIn: (session: Session, key: string) => unknown): (key?: string) => Session[] {
  const made = new Map<string, Session[]>();
  return (key) => key ? made.getOrInsertComputed(key, () => sessions.filter((session) => isIn(session, key))) : [];
}

export class Inference {
  private readonly inFolder: (folder: string) => Session[];
  private readonly withRoot: (root?: string) => Session[];
  private readonly inPlace: (place?: string) => Session[];

  constructor(sessions: Session[]) {
    this.inFolder = groups(
      sessions,
      (it, folder) => it.entry?.path.lastIndexOf("/") === folder.length && it.entry.path.startsWith(folder),
    );
    this.withRoot = groups(sessions, ({ card }, root) => card?.root === root);
    this.inPlace = groups(sessions, ({ worktree, cwd }, place) => (worktree ?? cwd) === place);
  }

  /** The inferred edges that begin or end at a session. */
  around(session: Session): Edge[] {
    const until = Math.max(session.lastAt + HOUR, session.entry?.mtime ?? 0, session.card?.exitedAt ?? 0) + SAME_MOMENT;
    const mayFollow = ({ card }: Session) =>
      card?.clearedAt && card.clearedAt > session.startedAt && card.clearedAt < until;
    const cleared = this.inFolder(folderOf(session)).filter(mayFollow)
      .sort((a, b) => Math.abs(a.startedAt - session.lastAt) - Math.abs(b.startedAt - session.lastAt)).slice(0, 20);
    const neighbours = this.inPlace(session.worktree ?? session.cwd);
    return [
      ...[session, ...cleared].map((it) => this.clearInto(it)),
      ...this.forksAmong(this.withRoot(session.card?.root)),
      ...neighbours.map((it) => this.handoverFrom(it, neighbours)),
    ].filter((edge): edge is Edge => edge?.from === session.id || edge?.to === session.id);
  }

  private clearInto(session: Session): Edge | undefined {
    const { clearedAt: at, process } = session.card ?? {};
    if (!at) return undefined;
    const earlier = this.inFolder(folderOf(session)).filter(({ id, startedAt }) => id !== session.id && startedAt < at);
    const sameProcess = earlier.filter(({ id, card }) => process && (id === process || card!.process === process));
    const gap = ({ card, entry }: Session) =>
      Math.min(Math.abs((card!.exitedAt ?? 0) - at), Math.abs(entry!.mtime - at));
    const idle = (other: Session) => at - (other.card!.lastAt ?? 0);
    // A client that notes its exits would have noted this one.
    const unclosed = earlier.filter((other) => !other.card!.exitedAt && idle(other) >= 0 && idle(other) < HOUR);
    const guesses: [Session | undefined, string][] = [
      [
        least(earlier.filter((it) => Math.abs((it.card!.exitedAt ?? 0) - at) < SAME_MOMENT / 10), gap),
        "it ended as this one began",
      ],
      [least(sameProcess, ({ startedAt }) => -startedAt), "the same process ran it just before"],
      [least(earlier.filter((other) => gap(other) < SAME_MOMENT), gap), "it ended as this one began"],
      [least(unclosed, idle), "it was the last one active in that folder"],
    ];
    const [parent, how] = guesses.find(([parent]) => parent) ?? [];
    return parent && inferred("clear", parent, session, at, how!);
  }

  /** Older clients copy a fork's history without a mark. */
  private forksAmong(family: Session[]): Edge[] {
    const unmarked = family.filter(({ card }) => !card!.fork), first = least(unmarked, ({ entry }) => entry!.born);
    return unmarked.filter((other) => other !== first)
      .map((other) => inferred("fork", first!, other, other.entry!.born, "both begin with the same message"));
  }

  private handoverFrom(stalled: Session, neighbours: Session[]): Edge | undefined {
    const limit = stalled.card?.limit;
    if (!limit || limit.recovered) return undefined;
    const later = neighbours.filter((other) =>
      accountOf(other) !== accountOf(stalled) && other.startedAt > limit.at && other.startedAt < limit.at + DAY
    );
    const next = least(later, ({ startedAt }) => startedAt);
    return next &&
      inferred("takeover", stalled, next, next.startedAt, "another account went on there after a usage limit");
  }
}
