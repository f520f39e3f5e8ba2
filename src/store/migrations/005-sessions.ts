import { sql } from "kysely";
import type { Migration } from "kysely/migration";

export interface SessionTables {
  /** What each session has switched, and what it has been told once. `body` is JSON. */
  modes: { session: string; at: number; body: string };
  /** `at` is the last change. `body` is JSON. */
  work_orders: { id: string; at: number; body: string };
}

export const sessionMigration: Migration = {
  async up(db) {
    await sql`CREATE TABLE modes (session TEXT PRIMARY KEY, at INTEGER NOT NULL, body TEXT NOT NULL)`.execute(db);
    await sql`CREATE TABLE work_orders (id TEXT PRIMARY KEY, at INTEGER NOT NULL, body TEXT NOT NULL)`.execute(db);
  },
};
