import { existsSync } from "node:fs";
import type { CallerSetup, ClientFiles } from "./client.ts";
import type { State, Tokens } from "./facts.ts";
import type { Indexed } from "./index/catalog.ts";
import type { Session } from "./sessions.ts";
import { availabilityOf, type Standing } from "./state.ts";
import { isoTime } from "./text.ts";

/** A session as `--json` prints it. */
export interface SessionView {
  id: string;
  title: string | null;
  label: string | null;
  state: State;
  waitingFor: string | null;
  live: Standing["live"];
  pid: number | null;
  availability: ReturnType<typeof availabilityOf>;
  repository: string | null;
  worktree: string | null;
  cwd: string | null;
  branch: string | null;
  pullRequest: { number: number; url?: string } | null;
  chain: { id: string; title: string } | null;
  files: string[];
  tokens: Tokens & { total: number };
  model: string | null;
  limit: { at: string; message: string; resetsAt: string | null; recovered: boolean } | null;
  startedAt: string;
  lastActivity: string;
  /** Its id is the config directory, or a Claude Desktop account. */
  account: { id: string; label: string | null };
  configDir: string;
  archived: boolean;
  transcript: string | null;
  /** Null once the transcript is gone. */
  resume: string | null;
}

export interface ViewSources {
  client: ClientFiles;
  caller: CallerSetup;
  labels: ReadonlyMap<string, string>;
  files: string[];
  subagents: Indexed[];
}

function tokensOf(entries: (Indexed | undefined)[]): SessionView["tokens"] {
  const sum = (kind: keyof Tokens) => entries.reduce((total, entry) => total + (entry?.card.tokens[kind] ?? 0), 0);
  const tokens = {
    input: sum("input"),
    output: sum("output"),
    cacheRead: sum("cacheRead"),
    cacheWrite: sum("cacheWrite"),
  };
  return { ...tokens, total: Object.values(tokens).reduce((a, b) => a + b) };
}

export function viewOf(session: Session, { client, caller, labels, files, subagents }: ViewSources): SessionView {
  const { id, standing, card, entry, configDir, desktop } = session, limit = card?.limit;
  const path = entry?.path ?? session.sighting?.transcript;
  const transcript = path && existsSync(path) ? path : null, account = desktop?.account ?? configDir;
  // The client finds a session by its id from any folder, so a worktree that is gone does not stop it.
  const folder = [session.cwd, session.repository].find((path) => path && existsSync(path));
  return {
    id,
    title: session.title ?? null,
    label: session.label ?? null,
    state: standing.state,
    waitingFor: standing.waitingFor ?? null,
    live: standing.live,
    pid: standing.pid ?? null,
    availability: availabilityOf(standing, session.lastAt, Date.now()),
    repository: session.repository ?? null,
    worktree: session.worktree ?? null,
    cwd: session.cwd ?? null,
    branch: session.branch ?? null,
    pullRequest: card?.pullRequests?.at(-1) ?? null,
    chain: session.chain ?? null,
    files,
    tokens: tokensOf([entry, ...subagents]),
    model: card?.model ?? null,
    limit: limit
      ? { ...limit, at: isoTime(limit.at), resetsAt: limit.resetsAt ? isoTime(limit.resetsAt) : null }
      : null,
    startedAt: isoTime(session.startedAt),
    lastActivity: isoTime(session.lastAt),
    account: { id: account, label: labels.get(account) ?? null },
    configDir,
    archived: desktop?.archived ?? false,
    transcript,
    resume: transcript || !path || standing.live && !entry
      ? client.resumeCommand({ id, configDir, folder }, caller)
      : null,
  };
}
