import { sql } from "kysely";
import type { Migration } from "kysely/migration";

export interface Takeover {
  session: string;
  /** Null until a session starts in `worktree`, if the person named none. */
  taker: string | null;
  at: number;
  reason: string;
  worktree: string | null;
  chain: string | null;
  /** The tree of uncommitted work that was copied to another worktree. */
  carried: string | null;
  /** What a session that starts in `worktree` is told. It stays null if the taker was named. */
  brief: string | null;
}

/** What no transcript can give back. Each `body` is JSON. */
export interface NoteTables {
  sightings: { session: string; at: number; open: number; body: string };
  /** `session` is the one whose hook told of the edge. */
  edges: { session: string; origin: string; at: number; body: string };
  edits: { session: string; path: string; key: string; at: number };
  takeovers: Takeover;
  handoffs: { session: string; at: number; body: string };
  /** What a session is told at its next event. */
  notices: { session: string; at: number; text: string };
  /** `subject` is a session id, a config directory or a Claude Desktop account. */
  labels: { subject: string; label: string };
  forgotten: { session: string };
  config_dirs: { path: string };
}

const STATEMENTS = [
  `CREATE TABLE sightings (session TEXT PRIMARY KEY, at INTEGER NOT NULL, open INTEGER NOT NULL, body TEXT NOT NULL)`,
  `CREATE INDEX open_sightings ON sightings (open)`,
  `CREATE TABLE edges (session TEXT NOT NULL, origin TEXT NOT NULL, at INTEGER NOT NULL, body TEXT NOT NULL)`,
  `CREATE INDEX edges_by_session ON edges (session)`,
  `CREATE INDEX edges_by_origin ON edges (origin)`,
  `CREATE TABLE edits (
    session TEXT NOT NULL, path TEXT NOT NULL, key TEXT NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (session, path))`,
  `CREATE INDEX edits_by_key ON edits (key)`,
  `CREATE TABLE takeovers (
    session TEXT NOT NULL, taker TEXT, at INTEGER NOT NULL, reason TEXT NOT NULL, worktree TEXT,
    chain TEXT, carried TEXT, brief TEXT)`,
  `CREATE TABLE handoffs (session TEXT PRIMARY KEY, at INTEGER NOT NULL, body TEXT NOT NULL)`,
  `CREATE TABLE notices (session TEXT PRIMARY KEY, at INTEGER NOT NULL, text TEXT NOT NULL)`,
  `CREATE TABLE labels (subject TEXT PRIMARY KEY, label TEXT NOT NULL)`,
  `CREATE TABLE forgotten (session TEXT PRIMARY KEY)`,
  `CREATE TABLE config_dirs (path TEXT PRIMARY KEY)`,
  ...["sightings", "edges", "edits", "handoffs"].map((table) => `CREATE INDEX ${table}_by_time ON ${table} (at)`),
];

/** Only ever appended to. */
export const NOTE_MIGRATIONS: Record<string, Migration> = {
  "001-notes": {
    async up(db) {
      for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
    },
  },
};
