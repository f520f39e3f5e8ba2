import { sql } from "kysely";
import type { Migration } from "kysely/migration";

export interface TrackerTables {
  /** What the tracker keeps on this machine, by worktree or repository. `body` is JSON. See `Shelf`. */
  tracker: { place: string; kind: string; id: string; body: string };
}

export const trackerMigration: Migration = {
  async up(db) {
    await sql`CREATE TABLE tracker (
      place TEXT NOT NULL, kind TEXT NOT NULL, id TEXT NOT NULL, body TEXT NOT NULL,
      PRIMARY KEY (place, kind, id))`.execute(db);
  },
};
