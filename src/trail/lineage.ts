import type { Edge } from "./facts.ts";
import type { TranscriptIndex } from "./index/transcripts.ts";
import { Inference } from "./inference.ts";
import type { Takeover } from "./notes-schema.ts";
import type { Notes } from "./notes.ts";
import type { Session, Sessions } from "./sessions.ts";

const MAX_SESSIONS = 200;

export const isRestart = ({ from, to }: Edge): boolean => from === to;

function takeoverEdge({ session, taker, at, reason, brief }: Takeover): Edge {
  // Only a takeover that named no taker keeps a brief.
  const inferred = Boolean(taker && brief);
  const how = inferred ? "the next session to go on there after a takeover" : "recorded at the takeover";
  return {
    kind: "takeover",
    from: session,
    to: taker,
    at,
    source: "takeover",
    how,
    inferred,
    note: reason || undefined,
  };
}

const strength = ({ inferred, source }: Edge): number => (inferred ? 0 : 2) + (source === "transcript" ? 0 : 1);

/** Hooks and transcripts often tell of the same event. It is kept once, from the better source. */
function withoutRepeats(edges: Edge[]): Edge[] {
  const key = (edge: Edge) => `${edge.kind} ${isRestart(edge) || edge.kind === "takeover" ? edge.from : ""} ${edge.to}`;
  return [...Map.groupBy(edges, key).values()].flatMap((same) => {
    if (!isRestart(same[0])) return same.reduce((best, edge) => strength(edge) >= strength(best) ? edge : best);
    // Hooks have seen the latest ones: all since Assay was installed.
    const { hook = [], transcript = [] } = Object.groupBy(same, ({ source }) => source);
    return [...transcript.slice(0, Math.max(0, transcript.length - hook.length)), ...hook];
  }).sort((a, b) => a.at - b.at);
}

/** Walks from one session to all that it came from or led to. */
export class Lineage {
  private readonly inference: Inference;
  private readonly forks: Map<string | undefined, Session[]>;

  constructor(
    private readonly sessions: Sessions,
    private readonly index: TranscriptIndex,
    private readonly notes: Notes,
  ) {
    const all = sessions.all();
    this.inference = new Inference(all);
    this.forks = Map.groupBy(all, ({ card }) => card?.fork?.parent);
  }

  async of(id: string): Promise<{ ids: string[]; edges: Edge[]; truncated: boolean }> {
    const ids = new Set([id]), edges: Edge[] = [];
    let truncated = false;
    for (const current of ids) {
      for (const edge of await this.edgesAt(current)) {
        const ends = edge.kind === "subagent" ? [] : [edge.from, edge.to ?? edge.from];
        if (ids.size >= MAX_SESSIONS && ends.some((end) => !ids.has(end))) truncated = true;
        else edges.push(edge), ends.forEach((end) => ids.add(end));
      }
    }
    return { ids: [...ids], edges: withoutRepeats(edges), truncated };
  }

  private async edgesAt(id: string): Promise<Edge[]> {
    const session = this.sessions.get(id), { forgotten, takeovers } = this.sessions;
    const forks = [...session?.card?.fork ? [session] : [], ...this.forks.get(id) ?? []].map((fork): Edge => {
      const { parent, how } = fork.card!.fork!;
      return {
        kind: "fork",
        from: parent,
        to: fork.id,
        at: fork.startedAt,
        source: "transcript",
        how,
        inferred: false,
      };
    });
    const guesses: Edge[] = [];
    for (const guess of session ? this.inference.around(session) : []) {
      // A wrong guess must not pull a stranger into the tree when a hook knows better.
      const known = await this.notes.edgesAround(guess.to!);
      if (!known.some(({ kind, to }) => kind === guess.kind && to === guess.to)) guesses.push(guess);
    }
    const spawns = this.spawnsOf(id), described = new Set(spawns.map(({ to }) => to));
    const hooked = await this.notes.edgesAround(id);
    // A start event puts every agent under the session. Where a parent's call names a nested one, that holds.
    const nested = new Set(hooked.filter(({ kind, from }) => kind === "subagent" && from !== id).map(({ to }) => to));
    return [
      ...hooked.filter(({ from, to }) => !described.has(to) && !(from === id && nested.has(to))),
      ...takeovers.filter(({ session, taker }) => session === id || taker === id).map(takeoverEdge),
      ...forks,
      ...guesses,
      ...this.restartsOf(id),
      ...spawns,
    ].filter(({ from, to }) => !forgotten.has(from) && !forgotten.has(to ?? ""));
  }

  private restartsOf(id: string): Edge[] {
    return (this.index.storyOf(id)?.restarts ?? []).map(({ kind, at }) => {
      const how = kind === "compact" ? "a compaction boundary" : "a turn follows an exit";
      return { kind, from: id, to: id, at, source: "transcript", how, inferred: kind === "resume" };
    });
  }

  private spawnsOf(id: string): Edge[] {
    return this.index.catalog.subagents(id).map(({ agent, card: { spawn, startedAt }, born }) => ({
      kind: "subagent",
      from: spawn?.parent ?? id,
      to: agent!,
      at: startedAt ?? born,
      source: "transcript",
      how: "the subagent's own record",
      inferred: false,
      note: [spawn?.type, spawn?.description].filter(Boolean).join(": ") || undefined,
    }));
  }
}
