import type { Store } from "./store.ts";

/** A person's standing answers. They are few, and are held in memory so that a hook call needs no query. */
export class Grants {
  private readonly given = new Set<string>();

  /** Without a store, nothing has been granted and nothing is kept. */
  constructor(private readonly store?: Store) {}

  async load(): Promise<this> {
    const rows = await this.store?.selectFrom("grants").selectAll().execute() ?? [];
    for (const { kind, subject } of rows) this.given.add(`${kind} ${subject}`);
    return this;
  }

  has(kind: string, subject: string): boolean {
    return this.given.has(`${kind} ${subject}`);
  }

  async add(kind: string, subject: string): Promise<void> {
    await this.store?.insertInto("grants").values({ kind, subject, at: Date.now() })
      .onConflict((conflict) => conflict.doNothing()).execute();
    this.given.add(`${kind} ${subject}`);
  }
}
