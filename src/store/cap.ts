import { type Kysely, sql } from "kysely";

const MAX_ROWS = 50_000;

/** Caps a table that hook events fill. With `flag`, only rows in which that column is set are dropped. */
export async function keepLatest<Tables>(
  db: Kysely<Tables>,
  name: keyof Tables & string,
  flag?: string,
): Promise<void> {
  const table = sql.table(name), mayGo = flag ? sql.ref(flag) : sql`TRUE`;
  const lastToGo = sql`SELECT rowid FROM ${table} ORDER BY rowid DESC LIMIT 1 OFFSET ${MAX_ROWS}`;
  await sql`DELETE FROM ${table} WHERE rowid <= (${lastToGo}) AND ${mayGo}`.execute(db);
}
