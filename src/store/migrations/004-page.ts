import { sql } from "kysely";
import type { Migration } from "kysely/migration";

export interface PageTables {
  /** How many hook calls of each hour since the epoch took a time in each band. See `daemon/page/meter.ts`. */
  hook_calls: { hour: number; band: number; calls: number };
}

const STATEMENTS = [
  `CREATE TABLE hook_calls (
    hour INTEGER NOT NULL, band INTEGER NOT NULL, calls INTEGER NOT NULL, PRIMARY KEY (hour, band)) WITHOUT ROWID`,
  `CREATE INDEX decisions_by_guard ON decisions (guard)`,
  `CREATE INDEX decisions_by_verdict ON decisions (verdict)`,
  `CREATE INDEX decisions_by_both ON decisions (guard, verdict)`,
  `CREATE INDEX ledger_by_chain ON ledger (chain)`,
];

export const pageMigration: Migration = {
  async up(db) {
    for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
  },
};
