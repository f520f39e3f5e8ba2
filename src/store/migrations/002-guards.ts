import { type Generated, sql } from "kysely";
import type { Migration } from "kysely/migration";

export interface GuardTables {
  /** Every `ask` and `deny` of a guard. */
  decisions: { id: Generated<number>; at: number; guard: string; verdict: string; reason: string };
}

export const guardMigration: Migration = {
  async up(db) {
    await sql`CREATE TABLE decisions (
      id INTEGER PRIMARY KEY, at INTEGER NOT NULL, guard TEXT NOT NULL, verdict TEXT NOT NULL, reason TEXT NOT NULL)`
      .execute(db);
  },
};
