import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { messageOf } from "../core/errors.ts";
import { shellQuote } from "../core/text.ts";
import { faultOf } from "./fault.ts";
import { missingMigrations, NewerFormat } from "./sqlite.ts";
import { damageMark, MIGRATIONS, storePath } from "./store.ts";

export interface StoreHealth {
  /** What is wrong now, with its remedy. */
  problem?: string;
  /** Damaged files that an earlier start moved aside. */
  kept: string[];
}

/** Checks every page of the database, and changes nothing in it. */
export function storeHealth(home: string): StoreHealth {
  const path = storePath(home);
  if (!existsSync(path)) return { kept: [] };
  const kept = readdirSync(home).filter((name) => /^assay\.db\.damaged-\w+$/.test(name)).sort();
  return { problem: problemOf(home), kept: kept.map((name) => join(home, name)) };
}

function problemOf(home: string): string | undefined {
  const path = storePath(home);
  const damaged = (cause: unknown) =>
    `${path} is damaged (${messageOf(cause).split("\n").at(-1)}). ` +
    `Run \`touch ${shellQuote(damageMark(home))}\`: Assay then keeps the file, and goes on with what can be read.`;
  let sqlite: DatabaseSync | undefined;
  try {
    sqlite = new DatabaseSync(path, { readOnly: true, timeout: 1000 });
    missingMigrations(sqlite, MIGRATIONS);
    const verdict = sqlite.prepare("PRAGMA quick_check(1)").get()!.quick_check;
    return verdict === "ok" ? undefined : damaged(verdict);
  } catch (error) {
    if (error instanceof NewerFormat) return error.message;
    const fault = faultOf(error, path);
    return fault?.kind === "damaged" ? damaged(error) : fault?.message ?? `Cannot read ${path}: ${messageOf(error)}.`;
  } finally {
    sqlite?.close();
  }
}
