import { join } from "node:path";
import type { Kysely } from "kysely";
import { messageOf, Refusal } from "../core/errors.ts";
import { chainMigration, type ChainTables } from "./migrations/001-chain.ts";
import { guardMigration, type GuardTables } from "./migrations/002-guards.ts";
import { sessionMigration, type SessionTables } from "./migrations/005-sessions.ts";
import { kyselyOver, migrate, openSqlite } from "./sqlite.ts";

export type Tables = ChainTables & GuardTables & SessionTables;
export type Store = Kysely<Tables>;

/** Only ever appended to: what a release stored must open in every later one. */
const MIGRATIONS = { "001-chain": chainMigration, "002-guards": guardMigration, "005-sessions": sessionMigration };

export async function openStore(home: string): Promise<Store> {
  const path = join(home, "assay.db");
  try {
    const sqlite = openSqlite(path);
    await migrate(sqlite, MIGRATIONS);
    return kyselyOver<Tables>(sqlite);
  } catch (error) {
    throw new Refusal(`Cannot open ${path}: ${messageOf(error)}. To start afresh, move that file away.`);
  }
}
