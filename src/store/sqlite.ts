import { readdirSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { Kysely, SqliteDialect } from "kysely";
import type { Migration } from "kysely/migration";
import { Refusal } from "../core/errors.ts";
import { faultOf, type StoreFault } from "./fault.ts";

/** The daemon stands still while it waits for a lock. So it waits once, and not again until a write has worked. */
export const LOCK_PATIENCE_MS = 2000;
const KEPT_STATEMENTS = 200;
/** A longer statement inserts many rows. It is large, and seldom comes again. */
const LONGEST_KEPT = 500;

export function openSqlite(path: string, timeout = 10_000): DatabaseSync {
  const sqlite = new DatabaseSync(path, { timeout });
  try {
    sqlite.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON");
    sqlite.exec("PRAGMA journal_size_limit = 4000000");
    return sqlite;
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

/** Trouble with the file is thrown as a `StoreFault`, which `onFault` hears of first. */
export function kyselyOver<Tables>(sqlite: DatabaseSync, onFault?: (fault: StoreFault) => void): Kysely<Tables> {
  const path = sqlite.location() ?? "", statements = new Map<string, StatementSync>();
  let patience: number | undefined;
  const waitForLocks = (ms: number) => patience !== ms && sqlite.exec(`PRAGMA busy_timeout = ${patience = ms}`);
  waitForLocks(LOCK_PATIENCE_MS);

  function watched<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      const fault = faultOf(error, path);
      if (fault?.kind === "locked") waitForLocks(0);
      if (fault) onFault?.(fault);
      throw fault ?? error;
    }
  }

  function prepare(sql: string) {
    const statement = statements.get(sql) ?? watched(() => sqlite.prepare(sql));
    statements.delete(sql);
    if (sql.length <= LONGEST_KEPT) statements.set(sql, statement);
    if (statements.size > KEPT_STATEMENTS) statements.delete(statements.keys().next().value!);
    const values = (parameters: readonly unknown[]) => parameters as SQLInputValue[];
    return {
      reader: statement.columns().length > 0,
      all: (parameters: readonly unknown[]) => watched(() => statement.all(...values(parameters))),
      iterate: (parameters: readonly unknown[]) => statement.iterate(...values(parameters)),
      run(parameters: readonly unknown[]) {
        // A full disk ends the transaction by itself, and a second rollback's error would hide the cause.
        if (sql === "rollback" && !sqlite.isTransaction) return { changes: 0, lastInsertRowid: 0 };
        const result = watched(() => statement.run(...values(parameters)));
        if (sql !== "begin" && sql !== "rollback") waitForLocks(LOCK_PATIENCE_MS);
        return result;
      },
    };
  }
  return new Kysely<Tables>({ dialect: new SqliteDialect({ database: { prepare, close: () => sqlite.close() } }) });
}

export class NewerFormat extends Refusal {}

/** The names of the migrations that a database lacks. It only reads, and refuses one that a newer Assay wrote. */
export function missingMigrations(sqlite: DatabaseSync, migrations: Record<string, Migration>): string[] {
  const isUsed = sqlite.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'kysely_migration'").get();
  const applied = isUsed ? sqlite.prepare("SELECT name FROM kysely_migration").all().map(({ name }) => name) : [];
  const unknown = applied.find((name) => !Object.hasOwn(migrations, String(name)));
  if (!unknown) return Object.keys(migrations).filter((name) => !applied.includes(name));
  throw new NewerFormat(
    `${sqlite.location()} was written by a newer Assay (it has the migration ${unknown}), and is left as it is. ` +
      "Upgrade this one, and restart the Claude Code sessions that use it.",
  );
}

/** Applies the missing migrations, all or none. A database that holds anything is backed up first. */
export async function migrate(sqlite: DatabaseSync, migrations: Record<string, Migration>): Promise<void> {
  const missing = missingMigrations(sqlite, migrations);
  if (missing.length === 0) return;
  if (missing.length < Object.keys(migrations).length) backUp(sqlite, missing[0]);
  const { Migrator } = await import("kysely/migration");
  const provider = { getMigrations: () => Promise.resolve(migrations) };
  sqlite.exec("BEGIN IMMEDIATE");
  const { error } = await new Migrator({ db: kyselyOver(sqlite), provider }).migrateToLatest();
  if (sqlite.isTransaction) sqlite.exec(error ? "ROLLBACK" : "COMMIT");
  if (error) throw error;
}

/** Writes `<database>.before-<migration>`, and then removes the backups before it. */
function backUp(sqlite: DatabaseSync, migration: string): void {
  const path = sqlite.location()!, prefix = `${basename(path)}.before-`, draft = `${path}.copy`;
  rmSync(draft, { force: true });
  try {
    sqlite.prepare("VACUUM INTO ?").run(draft);
    renameSync(draft, join(dirname(path), prefix + migration));
  } finally {
    rmSync(draft, { force: true });
  }
  for (const name of readdirSync(dirname(path))) {
    if (name.startsWith(prefix) && name !== prefix + migration) rmSync(join(dirname(path), name));
  }
}
