import type { Kysely } from "kysely";
import type { TrackerTables } from "../store/migrations/003-tracker.ts";

const ROWS_AT_ONCE = 200;

/** Values of one kind that stay on this machine. Without a store, nothing is kept. */
export class Shelf<Value> {
  constructor(
    private readonly store: Kysely<TrackerTables> | undefined,
    private readonly place: string,
    private readonly kind: string,
  ) {}

  async all(): Promise<Map<string, Value>> {
    const rows = await this.rows()?.execute() ?? [];
    return new Map(rows.map(({ id, body }) => [id, JSON.parse(body)]));
  }

  async get(id = ""): Promise<Value | undefined> {
    const row = await this.rows()?.where("id", "=", id).executeTakeFirst();
    return row && JSON.parse(row.body);
  }

  async put(...entries: [id: string, value: Value][]): Promise<void> {
    const { place, kind } = this,
      rows = entries.map(([id, value]) => ({ place, kind, id, body: JSON.stringify(value) }));
    for (let at = 0; at < rows.length; at += ROWS_AT_ONCE) {
      await this.store?.replaceInto("tracker").values(rows.slice(at, at + ROWS_AT_ONCE)).execute();
    }
  }

  async remove(ids: Iterable<string>): Promise<void> {
    for (const id of ids) {
      await this.store?.deleteFrom("tracker").where("place", "=", this.place).where("kind", "=", this.kind)
        .where("id", "=", id).execute();
    }
  }

  private rows() {
    return this.store?.selectFrom("tracker").select(["id", "body"]).where("place", "=", this.place)
      .where("kind", "=", this.kind);
  }
}
