import { resolve } from "node:path";
import { realPath } from "../core/files.ts";
import { UsageError } from "../core/errors.ts";
import { isWithin } from "../core/paths.ts";
import { oneLine } from "../core/text.ts";
import { candidates } from "./choose.ts";
import type { CallerSetup, ClientFiles } from "./client.ts";
import { DAY, type Edge, type Passage, type State, type Story } from "./facts.ts";
import { isTrimmed } from "./index/limits.ts";
import { search } from "./index/search.ts";
import type { TranscriptIndex } from "./index/transcripts.ts";
import { Lineage } from "./lineage.ts";
import type { Notes } from "./notes.ts";
import { placeOf, Places } from "./place.ts";
import { sessionRows } from "./render.ts";
import type { Session, Sessions } from "./sessions.ts";
import { isoTime } from "./text.ts";
import { type SessionView, viewOf } from "./view.ts";

const SHOWN_CANDIDATES = 10;

export interface Asker extends CallerSetup {
  cwd: string;
  session?: string;
}

export interface Filter {
  /** A folder: only sessions of its repository, or below it if it is in none. */
  repo?: string;
  days?: number;
  state?: State;
  live?: boolean;
  limited?: boolean;
  limit: number;
}

export interface Listing<Extra = unknown> {
  sessions: (SessionView & Extra)[];
  /** How many match, shown or not. */
  total: number;
}

export interface Details extends SessionView, Omit<Story, "restarts"> {
  subagents: number;
  /** For a fork. It is never stored with the fork, so that forgetting the parent removes it. */
  parentGoal?: string;
}

export interface Family {
  session: string;
  sessions: SessionView[];
  edges: Edge[];
  truncated: boolean;
}

/** The questions that the trail answers, for one asker, from an index that is up to date. */
export class Answers {
  constructor(
    private readonly sources: { sessions: Sessions; index: TranscriptIndex; notes: Notes; client: ClientFiles },
    private readonly asker: Asker,
  ) {}

  async list(filter: Filter): Promise<Listing> {
    const found = this.sources.sessions.all().filter(this.passes(filter));
    return { sessions: await this.views(found.slice(0, filter.limit)), total: found.length };
  }

  async search(query: string, filter: Filter) {
    const { sessions, index: { catalog, database } } = this.sources, { limit, ...narrowing } = filter;
    const transcripts = Object.values(narrowing).some(Boolean)
      ? sessions.all().filter(this.passes(filter)).flatMap(({ id }) => catalog.bySession.get(id) ?? []).map(({ id }) =>
        id
      )
      : undefined;
    const hits = search(database, query, { sessionOf: (id) => catalog.byId.get(id)?.session, transcripts, limit });
    const found: (SessionView & { score: number; snippet: string; role: Passage["role"] })[] = [];
    for (const { session: id, score, snippet } of hits) {
      const session = sessions.get(id);
      if (session) found.push({ ...await this.view(session), score, snippet: snippet.text, role: snippet.role });
    }
    return { sessions: found, trimmed: isTrimmed(database) };
  }

  async file(path: string, filter: Filter): Promise<Listing<{ changedAt: string }>> {
    const { sessions, index, notes } = this.sources, absolute = realPath(resolve(this.asker.cwd, path));
    const { repository, worktree } = placeOf(absolute),
      key = worktree === absolute ? repository! : new Places().keyOf(absolute);
    const edits = [...index.editsOf(key), ...await notes.editsOf(key)].sort((a, b) => b.at - a.at);
    const bySession = Map.groupBy(edits, ({ session }) => session);
    const found = [...bySession.keys()].flatMap((id) => sessions.get(id) ?? []).filter(this.passes(filter));
    const views = await this.views(found.slice(0, filter.limit));
    return {
      sessions: views.map((view) => ({
        ...view,
        changedAt: isoTime(bySession.get(view.id)![0].at || Date.parse(view.lastActivity)),
      })),
      total: found.length,
    };
  }

  /** The one session that a selector means, or undefined if none. `byText` lets what was said in it count too. */
  async find(selector: string, byText: boolean): Promise<Details | undefined> {
    const { sessions, index } = this.sources, exact = sessions.get(selector), { cwd, session: asking } = this.asker;
    let found = exact ? [exact] : candidates(sessions.all(), selector, realPath(resolve(cwd, selector)), asking);
    // The id of a session that was forgotten must not pick one that merely mentions it.
    if (found.length === 0 && byText && !/^[\da-f-]{6,}$/.test(selector)) {
      const hits = await this.search(selector, { limit: SHOWN_CANDIDATES + 1 });
      found = hits.sessions.filter(({ id }) => id !== asking).map(({ id }) => sessions.get(id)!);
    }
    if (found.length > 1) {
      const rows = sessionRows(await this.views(found.slice(0, SHOWN_CANDIDATES)), found.length);
      throw new UsageError(`"${oneLine(selector, 80)}" fits several sessions. Choose one by its id:\n\n${rows}`);
    }
    if (found.length === 0) return undefined;
    const [{ id, card }] = found,
      { restarts: _, ...story } = index.storyOf(id) ?? { prompts: [], tasks: [], restarts: [] };
    const parentGoal = card?.fork && index.storyOf(card.fork.parent)?.goal;
    return { ...await this.view(found[0]), ...story, parentGoal, subagents: index.catalog.subagents(id).length };
  }

  async lineage(id: string): Promise<Family> {
    const { sessions, index, notes } = this.sources;
    const { ids, ...found } = await new Lineage(sessions, index, notes).of(id);
    return { session: id, sessions: await this.views(ids.flatMap((it) => sessions.get(it) ?? [])), ...found };
  }

  private passes({ repo, days, state, live, limited }: Filter): (session: Session) => boolean {
    const folder = repo && realPath(resolve(this.asker.cwd, repo)), repository = folder && placeOf(folder).repository;
    const since = days ? Date.now() - days * DAY : 0;
    return (session) =>
      session.lastAt >= since && (!state || session.standing.state === state) && (!live || !!session.standing.live) &&
      (!limited || !!session.card?.limit || session.standing.state === "stalled") &&
      (!folder || (repository ? session.repository === repository : isWithin(session.cwd ?? "", folder)));
  }

  private views(sessions: Session[]): Promise<SessionView[]> {
    return Promise.all(sessions.map((session) => this.view(session)));
  }

  private async view(session: Session): Promise<SessionView> {
    const { sessions: { labels }, index, notes, client } = this.sources;
    const hooked = session.sighting ? await notes.of("edits", session.id) : [];
    const files = [...new Set([...index.filesOf(session.id), ...hooked.map(({ path }) => path)])].sort();
    return viewOf(session, {
      client,
      caller: this.asker,
      labels,
      files,
      subagents: index.catalog.subagents(session.id),
    });
  }
}
