import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { Kysely } from "kysely";
import { messageOf, Refusal } from "../core/errors.ts";
import { faultOf, type StoreFault } from "./fault.ts";
import { chainMigration, type ChainTables } from "./migrations/001-chain.ts";
import { guardMigration, type GuardTables } from "./migrations/002-guards.ts";
import { trackerMigration, type TrackerTables } from "./migrations/003-tracker.ts";
import { pageMigration, type PageTables } from "./migrations/004-page.ts";
import { sessionMigration, type SessionTables } from "./migrations/005-sessions.ts";
import { type Salvage, salvage } from "./salvage.ts";
import { kyselyOver, LOCK_PATIENCE_MS, migrate, NewerFormat, openSqlite } from "./sqlite.ts";

export type Tables = ChainTables & GuardTables & TrackerTables & PageTables & SessionTables;
export type Store = Kysely<Tables>;

/** Only ever appended to: what a release stored must open in every later one. */
export const MIGRATIONS = {
  "001-chain": chainMigration,
  "002-guards": guardMigration,
  "003-tracker": trackerMigration,
  "004-page": pageMigration,
  "005-sessions": sessionMigration,
};

export const storePath = (home: string): string => join(home, "assay.db");

/** Damage deep in the file shows only when that part is read. This mark passes the word on to the next start. */
export const damageMark = (home: string): string => `${storePath(home)}.suspect`;

export const markDamaged = (home: string): void => writeFileSync(damageMark(home), "");
export const isMarkedDamaged = (home: string): boolean => existsSync(damageMark(home));

export interface Watch {
  onFault(fault: StoreFault): void;
  onSalvage(salvage: Salvage): void;
}

/** For the daemon: opens the database, migrated. A damaged one is kept under another name. */
export async function openStore(home: string, watch?: Watch): Promise<Store> {
  const path = storePath(home);
  try {
    const sqlite = isMarkedDamaged(home) && existsSync(path) ? undefined : await openMigrated(path).catch((error) => {
      if (!watch || faultOf(error, path)?.kind !== "damaged") throw error;
    });
    const salvaged = sqlite ? undefined : await salvage(path, MIGRATIONS);
    if (salvaged) watch?.onSalvage(salvaged);
    rmSync(damageMark(home), { force: true });
    return kyselyOver<Tables>(sqlite ?? await openMigrated(path), (fault) => watch?.onFault(fault));
  } catch (error) {
    throw cannotOpen(home, error);
  }
}

export function cannotOpen(home: string, cause: unknown): Refusal {
  if (cause instanceof NewerFormat) return cause;
  return faultOf(cause, storePath(home)) ??
    new Refusal(`Cannot open ${storePath(home)}: ${messageOf(cause)}. To start afresh, move that file away.`);
}

async function openMigrated(path: string): Promise<DatabaseSync> {
  const sqlite = openSqlite(path, LOCK_PATIENCE_MS);
  try {
    await migrate(sqlite, MIGRATIONS);
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

/** For a command. An older daemon may be using the database, so it is neither migrated nor moved. */
export function readStore(home: string): Store {
  return kyselyOver<Tables>(new DatabaseSync(storePath(home), { readOnly: true }));
}
