// What the trail knows, by source. Times are milliseconds since the epoch.

export const MINUTE = 60_000, HOUR = 60 * MINUTE, DAY = 24 * HOUR;

export const STATES = ["waiting", "stalled", "working", "idle", "ended"] as const;
export type State = (typeof STATES)[number];

export interface Place {
  /** The main checkout. */
  repository?: string;
  worktree?: string;
}

export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export interface UsageLimit {
  at: number;
  message: string;
  resetsAt?: number;
  /** The model has answered since. */
  recovered: boolean;
}

/** The few facts about a transcript that lists and choices need. All cards are kept in memory. */
export interface Card extends Place {
  title?: string;
  /** Where the session was started. */
  cwd?: string;
  branch?: string;
  pullRequests?: { number: number; url?: string }[];
  model?: string;
  tokens: Tokens;
  startedAt?: number;
  lastAt?: number;
  turnOpen?: boolean;
  limit?: UsageLimit;
  fork?: { parent: string; how: string };
  /** The first message. Transcripts that share it share a history. */
  root?: string;
  clearedAt?: number;
  exitedAt?: number;
  /** The first session of the process that ran this one. */
  process?: string;
  /** For a subagent's transcript. */
  spawn?: { parent?: string; type?: string; description?: string };
}

/** What a handoff and a lineage need besides the card. */
export interface Story {
  goal?: string;
  prompts: string[];
  lastReply?: string;
  summary?: string;
  plan?: string;
  tasks: { id?: string; text: string; status: string }[];
  restarts: { kind: "resume" | "compact"; at: number }[];
}

export interface Passage {
  role: "prompt" | "reply" | "subagent";
  at: number;
  text: string;
}

/** A process, told apart from a later one with the same pid. */
export interface ProcessId {
  pid: number;
  started?: string;
}

/** What hook events said about a session. */
export interface Sighting extends Place {
  id: string;
  configDir: string;
  transcript?: string;
  cwd: string;
  branch?: string;
  title?: string;
  process?: ProcessId;
  startedAt: number;
  lastAt: number;
  state: State;
  stateAt: number;
  waitingFor?: string;
  chain?: { id: string; title: string };
  /** The worktree whose keep marker it holds. */
  keeps?: string;
}

/** A running session, as the client announces it. */
export interface Registration {
  id: string;
  configDir: string;
  cwd: string;
  process: ProcessId;
  /** It runs in another container or on another machine, so its pid means nothing here. */
  foreign: boolean;
  name?: string;
  desktop: boolean;
  state?: State;
  waitingFor?: string;
  startedAt: number;
  updatedAt: number;
}

export interface DesktopRecord {
  account: string;
  archived: boolean;
  title?: string;
}

/** `from` and `to` are session or agent ids. They are equal when a session carries on under its own id. */
export interface Edge {
  kind: "resume" | "compact" | "clear" | "fork" | "subagent" | "takeover";
  from: string;
  /** Null for a takeover that no session has picked up yet. */
  to: string | null;
  at: number;
  source: "hook" | "transcript" | "takeover";
  how: string;
  inferred: boolean;
  /** A subagent's type and task, or the reason for a takeover. */
  note?: string;
}

/** A live chain, as far as the trail shows it. */
export interface ChainLink {
  id: string;
  title: string;
  owner?: string;
}
