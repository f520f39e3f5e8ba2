import { type Generated, sql } from "kysely";
import type { Migration } from "kysely/migration";

/** Times are milliseconds since the epoch. */
export interface GuardTables {
  /** Every `ask` and `deny` of a guard. `subject` is the command or path. */
  decisions: {
    id: Generated<number>;
    at: number;
    guard: string;
    verdict: string;
    reason: string;
    tool: string;
    subject: string;
    session: string;
    cwd: string;
  };
  /** Paths that a session wrote. `created` is 0 if the content was there before it. */
  written_paths: { session: string; path: string; created: number; at: number };
  /** When a session's shell commands were running. */
  shell_spans: { session: string; started_at: number; ended_at: number };
  /** Each guard's switch in the person's config, as the ledger last heard of it. */
  guard_switches: { key: string; is_on: number };
}

const STATEMENTS = [
  `CREATE TABLE decisions (
    id INTEGER PRIMARY KEY, at INTEGER NOT NULL, guard TEXT NOT NULL, verdict TEXT NOT NULL, reason TEXT NOT NULL,
    tool TEXT NOT NULL, subject TEXT NOT NULL, session TEXT NOT NULL, cwd TEXT NOT NULL)`,
  `CREATE TABLE written_paths (
    session TEXT NOT NULL, path TEXT NOT NULL, created INTEGER NOT NULL, at INTEGER NOT NULL,
    PRIMARY KEY (session, path))`,
  `CREATE TABLE shell_spans (session TEXT NOT NULL, started_at INTEGER NOT NULL, ended_at INTEGER NOT NULL)`,
  `CREATE INDEX shell_spans_by_session ON shell_spans (session)`,
  `CREATE TABLE guard_switches (key TEXT PRIMARY KEY, is_on INTEGER NOT NULL)`,
];

export const guardMigration: Migration = {
  async up(db) {
    for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
  },
};
