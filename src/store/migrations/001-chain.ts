import { type Generated, sql } from "kysely";
import type { Migration } from "kysely/migration";

/** Times are milliseconds since the epoch. */
export interface ChainTables {
  /** What happened to each chain, in order. `body` is JSON. */
  facts: { id: Generated<number>; chain: string; body: string };
  /** Where each chain lives now, to find it without reading its facts. */
  chains: { id: string; worktree: string; branch: string; opened_at: number; live: number };
  ledger: {
    id: Generated<number>;
    at: number;
    action: string;
    subject: string;
    reason: string;
    channel: string;
    worktree: string | null;
    chain: string | null;
    session: string | null;
  };
  /** Calls to Assay's tools that a hook has seen and that have not arrived yet. `body` is JSON. */
  tickets: { tool_use_id: string; session: string; at: number; body: string };
  /** When each session first worked in a worktree, and HEAD at that moment. */
  arrivals: { session: string; worktree: string; pid: number | null; at: number; head: string | null };
  /** Standing answers of a person, such as a trusted config. */
  grants: { kind: string; subject: string; at: number };
}

const STATEMENTS = [
  `CREATE TABLE chains (
    id TEXT PRIMARY KEY, worktree TEXT NOT NULL, branch TEXT NOT NULL, opened_at INTEGER NOT NULL,
    live INTEGER NOT NULL)`,
  `CREATE TABLE facts (id INTEGER PRIMARY KEY, chain TEXT NOT NULL REFERENCES chains, body TEXT NOT NULL)`,
  `CREATE INDEX facts_by_chain ON facts (chain)`,
  `CREATE TABLE ledger (
    id INTEGER PRIMARY KEY, at INTEGER NOT NULL, action TEXT NOT NULL, subject TEXT NOT NULL, reason TEXT NOT NULL,
    channel TEXT NOT NULL, worktree TEXT, chain TEXT, session TEXT)`,
  `CREATE TABLE tickets (
    tool_use_id TEXT PRIMARY KEY, session TEXT NOT NULL, at INTEGER NOT NULL, body TEXT NOT NULL)`,
  `CREATE TABLE arrivals (
    session TEXT NOT NULL, worktree TEXT NOT NULL, pid INTEGER, at INTEGER NOT NULL, head TEXT,
    PRIMARY KEY (session, worktree))`,
  `CREATE TABLE grants (kind TEXT NOT NULL, subject TEXT NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (kind, subject))`,
];

export const chainMigration: Migration = {
  async up(db) {
    for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
  },
};
