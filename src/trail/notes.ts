import { join } from "node:path";
import { type Kysely, sql } from "kysely";
import { messageOf, Refusal } from "../core/errors.ts";
import { keepLatest } from "../store/cap.ts";
import { kyselyOver, migrate, openSqlite } from "../store/sqlite.ts";
import type { Edge, Sighting } from "./facts.ts";
import { NOTE_MIGRATIONS, type NoteTables, type Takeover } from "./notes-schema.ts";

const PER_SESSION = ["sightings", "edges", "edits", "takeovers", "handoffs", "notices"] as const;

const parsed = <Body>(rows: { body: string }[]): Body[] => rows.map(({ body }) => JSON.parse(body));

/** trail.db: what hooks saw and what people decided. Only the daemon writes it. */
export class Notes {
  private constructor(private readonly db: Kysely<NoteTables>) {}

  static async open(home: string): Promise<Notes> {
    const path = join(home, "trail.db");
    try {
      const sqlite = openSqlite(path);
      sqlite.exec("PRAGMA secure_delete = ON");
      await migrate(sqlite, NOTE_MIGRATIONS);
      return new Notes(kyselyOver(sqlite));
    } catch (error) {
      throw new Refusal(`Cannot open ${path}: ${messageOf(error)}. Move that file away, then run \`assay stop\`.`);
    }
  }

  close(): Promise<void> {
    return this.db.destroy();
  }

  /** Adds rows, or replaces those with the same key. */
  async put<Table extends keyof NoteTables>(table: Table, ...rows: NoteTables[Table][]): Promise<void> {
    if (rows.length > 0) await this.db.replaceInto(table).values(rows as never).execute();
  }

  all<Table extends keyof NoteTables>(table: Table): Promise<NoteTables[Table][]> {
    return (this.db as Kysely<Record<string, object>>).selectFrom(table as string).selectAll().execute() as never;
  }

  async of<Table extends typeof PER_SESSION[number]>(table: Table, session: string): Promise<NoteTables[Table][]> {
    const query = sql<NoteTables[Table]>`SELECT * FROM ${sql.table(table)} WHERE session = ${session}`;
    return (await query.execute(this.db)).rows;
  }

  async remove(table: typeof PER_SESSION[number], session: string): Promise<void> {
    await this.db.deleteFrom(table).where("session", "=", session).execute();
  }

  async sighting(session: string): Promise<Sighting | undefined> {
    return parsed<Sighting>(await this.of("sightings", session))[0];
  }

  saveSightings(sightings: Sighting[]): Promise<void> {
    const at = Date.now();
    return this.put(
      "sightings",
      ...sightings.map((seen) => ({
        session: seen.id,
        at,
        open: Number(seen.state !== "ended"),
        body: JSON.stringify(seen),
      })),
    );
  }

  async sightingsSavedSince(at: number): Promise<Sighting[]> {
    return parsed(await this.db.selectFrom("sightings").select("body").where("at", ">=", at).execute());
  }

  /** Sessions that have not said goodbye, if they were active lately or hold a keep marker. */
  async openSightings(since: number): Promise<Sighting[]> {
    const isOpen = sql<boolean>`(at >= ${since} OR body ->> 'keeps' IS NOT NULL)`;
    return parsed(await this.db.selectFrom("sightings").select("body").where("open", "=", 1).where(isOpen).execute());
  }

  /** The edges that a session's hooks told of, and those that lead away from it. */
  async edgesAround(session: string): Promise<Edge[]> {
    const query = this.db.selectFrom("edges").select("body").orderBy(sql`rowid`);
    return parsed(await query.where((where) => where("session", "=", session).or("origin", "=", session)).execute());
  }

  editsOf(key: string): Promise<{ session: string; at: number }[]> {
    return this.db.selectFrom("edits").select(["session", "at"])
      .where(sql<boolean>`key = ${key} OR (key > ${`${key}/`} AND key < ${`${key}0`})`).execute();
  }

  async addTakeover(takeover: Takeover): Promise<void> {
    await this.db.deleteFrom("takeovers").where("session", "=", takeover.session).where("taker", "is", null).execute();
    await this.put("takeovers", takeover);
  }

  unclaimedTakeovers(): Promise<Takeover[]> {
    return this.db.selectFrom("takeovers").selectAll().where("taker", "is", null).orderBy("at").execute();
  }

  async setTaker({ session, at }: Takeover, taker: string): Promise<void> {
    await this.db.updateTable("takeovers").set({ taker }).where("session", "=", session).where("at", "=", at).execute();
  }

  async setLabel(subject: string, label: string): Promise<void> {
    if (label) await this.put("labels", { subject, label });
    else await this.db.deleteFrom("labels").where("subject", "=", subject).execute();
  }

  /** Leaves only the id, as a mark that keeps the session out. */
  async forget(session: string): Promise<void> {
    await this.put("forgotten", { session });
    for (const table of PER_SESSION) await this.remove(table, session);
    await this.db.deleteFrom("edges").where("origin", "=", session).execute();
    await this.db.deleteFrom("takeovers").where("taker", "=", session).execute();
    await this.setLabel(session, "");
    await sql`PRAGMA wal_checkpoint(TRUNCATE)`.execute(this.db);
  }

  async expire(before: number): Promise<void> {
    for (const table of PER_SESSION) await this.db.deleteFrom(table).where("at", "<", before).execute();
    await keepLatest(this.db, "edits");
  }
}
