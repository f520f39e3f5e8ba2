import { existsSync, renameSync, rmSync } from "node:fs";
import { DatabaseSync, type SQLInputValue } from "node:sqlite";
import type { Migration } from "kysely/migration";
import { faultOf } from "./fault.ts";
import { migrate, openSqlite } from "./sqlite.ts";

const PARTS = ["-shm", "-wal", ""];

export interface Salvage {
  /** Where the damaged file is now. */
  kept: string;
  /** Tables that could not be read whole. Undefined if none could be read at all. */
  incomplete?: string[];
}

/** Moves a damaged database aside, and puts one in its place that holds what could still be read. */
export async function salvage(path: string, migrations: Record<string, Migration>): Promise<Salvage> {
  const draft = `${path}.new`, kept = `${path}.damaged-${new Date().toISOString().replace(/[-:.]/g, "")}`;
  for (const part of PARTS) rmSync(draft + part, { force: true });
  const fresh = openSqlite(draft);
  let incomplete: string[] | undefined;
  try {
    await migrate(fresh, migrations);
    incomplete = copyReadable(path, fresh);
  } finally {
    fresh.close();
  }
  for (const part of PARTS) if (existsSync(path + part)) renameSync(path + part, kept + part);
  renameSync(draft, path);
  return { kept, incomplete };
}

function copyReadable(path: string, fresh: DatabaseSync): string[] | undefined {
  const column = (sql: string) => fresh.prepare(sql).all().map((row) => String(Object.values(row)[0]));
  const tables = column(
    "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT LIKE 'kysely%'",
  );
  const damaged = new DatabaseSync(path, { readOnly: true });
  try {
    fresh.exec("PRAGMA foreign_keys = OFF; BEGIN");
    const incomplete = new Set(tables.filter((table) => !copyRows(damaged, fresh, table, "NOT INDEXED")));
    if (incomplete.size === tables.length) return undefined;
    // A chain is kept whole or not at all: one without its later facts could lack the finding that blocks it.
    if (incomplete.has("facts")) {
      for (const id of column("SELECT id FROM chains")) copyRows(damaged, fresh, "facts", "WHERE chain = ?", id);
    }
    const drop = (table: string, condition: string) =>
      fresh.prepare(`DELETE FROM "${table}" WHERE ${condition}`).run().changes && incomplete.add(table);
    drop("chains", "id NOT IN (SELECT chain FROM facts GROUP BY chain HAVING min(json_valid(body)))");
    const holdsJson = (table: string) => column(`SELECT name FROM pragma_table_info('${table}')`).includes("body");
    for (const table of tables.filter(holdsJson)) drop(table, "NOT json_valid(body)");
    for (const { table, rowid } of fresh.prepare("PRAGMA foreign_key_check").all()) {
      fresh.prepare(`DELETE FROM "${table}" WHERE rowid = ?`).run(rowid);
    }
    fresh.exec("COMMIT");
    return [...incomplete].sort();
  } finally {
    damaged.close();
  }
}

/** All of the rows, or none. */
function copyRows(from: DatabaseSync, to: DatabaseSync, table: string, filter: string, ...values: SQLInputValue[]) {
  to.exec("SAVEPOINT rows");
  try {
    const select = from.prepare(`SELECT * FROM "${table}" ${filter}`), names = select.columns().map(({ name }) => name);
    const insert = to.prepare(`REPLACE INTO "${table}" ("${names.join('", "')}") VALUES (${names.map(() => "?")})`);
    // Not `iterate`, which ends at a damaged page as if the table ended there.
    for (const row of select.all(...values)) insert.run(...Object.values(row));
    return true;
  } catch (error) {
    // With no room for the copy, the damaged file must stay where it is.
    if (faultOf(error, table)?.kind === "unwritable") throw error;
    to.exec("ROLLBACK TO rows");
    return false;
  } finally {
    if (to.isTransaction) to.exec("RELEASE rows");
  }
}
