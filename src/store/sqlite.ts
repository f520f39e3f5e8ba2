import { DatabaseSync, type SQLInputValue } from "node:sqlite";
import { Kysely, SqliteDialect } from "kysely";
import { type Migration, Migrator } from "kysely/migration";
import { messageOf, Refusal } from "../core/errors.ts";

export function openSqlite(path: string): DatabaseSync {
  const sqlite = new DatabaseSync(path, { timeout: 10_000 });
  sqlite.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON");
  return sqlite;
}

export function kyselyOver<Tables>(sqlite: DatabaseSync): Kysely<Tables> {
  const prepare = (sql: string) => {
    const statement = sqlite.prepare(sql);
    const values = (parameters: readonly unknown[]) => parameters as SQLInputValue[];
    return {
      reader: statement.columns().length > 0,
      all: (parameters: readonly unknown[]) => statement.all(...values(parameters)),
      run: (parameters: readonly unknown[]) => statement.run(...values(parameters)),
      iterate: (parameters: readonly unknown[]) => statement.iterate(...values(parameters)),
    };
  };
  return new Kysely<Tables>({ dialect: new SqliteDialect({ database: { prepare, close: () => sqlite.close() } }) });
}

/** Applies the missing migrations, all or none. */
export async function migrate(sqlite: DatabaseSync, migrations: Record<string, Migration>): Promise<void> {
  const provider = { getMigrations: () => Promise.resolve(migrations) };
  sqlite.exec("BEGIN IMMEDIATE");
  const { error } = await new Migrator({ db: kyselyOver(sqlite), provider }).migrateToLatest();
  sqlite.exec(error ? "ROLLBACK" : "COMMIT");
  if (!error) return;
  const newer = /previously executed migration/.test(messageOf(error));
  throw newer ? new Refusal("it was written by a newer Assay; upgrade this one") : error;
}
