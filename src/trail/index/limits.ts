import { DAY } from "../facts.ts";
import type { Catalog, Entry } from "./catalog.ts";
import type { IndexDatabase } from "./database.ts";
import { removeChunk, removeContent } from "./writer.ts";

export interface Limits {
  keepDays: number;
  maxBytes: number;
}

/** A full index is cut back to this share of its cap, since each cut rewrites the file. */
const AFTER_TRIM = 0.8;

export const cutoffOf = (keepDays: number): number => Date.now() - keepDays * DAY;

const activeAt = ({ card, mtime }: Entry): number => card?.lastAt ?? mtime;

/** `wholly` removes even the note that the file was read. */
export function dropEntries(database: IndexDatabase, catalog: Catalog, entries: Entry[], wholly: boolean): void {
  if (entries.length === 0) return;
  database.transaction(() => {
    for (const { id } of entries) {
      removeContent(database, id);
      database.run(`${wholly ? "DELETE FROM transcripts" : "UPDATE transcripts SET card = NULL"} WHERE id = ?`, id);
    }
  });
  catalog.reload(wholly ? undefined : entries.map(({ path }) => path));
}

/** Under new limits, what the old ones dropped is read again. Returns whether they are new. */
export function adoptLimits(database: IndexDatabase, catalog: Catalog, limits: Limits): boolean {
  const stamp = `${limits.keepDays} ${limits.maxBytes}`;
  if (database.meta("limits") === stamp) return false;
  database.transaction(() => {
    database.run("UPDATE transcripts SET size = -1 WHERE card IS NULL OR ?", Number(isTrimmed(database)));
    database.run("UPDATE readings SET mark = '' WHERE transcript IN (SELECT id FROM transcripts WHERE size = -1)");
    database.setMeta("limits", stamp), database.setMeta("trimmed", "");
  });
  catalog.reload();
  return true;
}

export const isTrimmed = (database: IndexDatabase): boolean => Boolean(database.meta("trimmed"));

export function dropExpired(database: IndexDatabase, catalog: Catalog, entries: Entry[], keepDays: number): void {
  const cutoff = cutoffOf(keepDays);
  const expired = entries.filter((entry) => activeAt(entry) < cutoff && (entry.card || entry.mtime < cutoff));
  // A file that is itself too old is never opened, so it needs no note.
  dropEntries(database, catalog, expired.filter(({ mtime }) => mtime >= cutoff), false);
  dropEntries(database, catalog, expired.filter(({ mtime }) => mtime < cutoff), true);
}

export function enforceCap(database: IndexDatabase, catalog: Catalog, maxBytes: number): void {
  if (database.bytes() <= maxBytes) return;
  database.scrub();
  while (database.bytes() > maxBytes * AFTER_TRIM && trimOldest(database, catalog, maxBytes)) database.scrub();
}

/** Searchable text goes first, and whole sessions only once there is none. Returns whether anything was left to drop. */
function trimOldest(database: IndexDatabase, catalog: Catalog, maxBytes: number): boolean {
  const share = Math.max(0.1, 1 - maxBytes * AFTER_TRIM / database.bytes());
  const oldest = <Item>(items: Item[]) => items.slice(0, Math.ceil(items.length * share));
  const entries = [...catalog.byId.values()].filter(({ card }) => card).sort((a, b) => activeAt(a) - activeAt(b));
  const chunks = entries.flatMap(({ id }) =>
    database.all<{ id: number }>("SELECT id FROM chunks WHERE transcript = ? ORDER BY id", id)
  );
  database.setMeta("trimmed", "yes");
  database.transaction(() => oldest(chunks).forEach(({ id }) => removeChunk(database, id)));
  if (chunks.length === 0) dropEntries(database, catalog, oldest(entries), false);
  return entries.length > 0;
}
