import type { Store } from "./store.ts";

/** How a decision arrived: a permission prompt, the command line, the page, a config edit, or the daemon's own rule. */
export type Channel = "prompt" | "terminal" | "page" | "config" | "daemon";

export interface LedgerEntry {
  at: number;
  /** A verb: "waive", "pause", "release"… */
  action: string;
  subject: string;
  reason: string;
  channel: Channel;
  worktree?: string | null;
  chain?: string | null;
  session?: string | null;
}

/** The record of every time that a gate was opened without proof. Callers redact what they write. */
export class Ledger {
  constructor(private readonly store: Store) {}

  async record(entry: Omit<LedgerEntry, "at">): Promise<void> {
    await this.store.insertInto("ledger").values({ ...entry, at: Date.now() }).execute();
  }

  /** The latest entries, oldest first. */
  async list({ chain, limit }: { chain?: string; limit?: number }): Promise<LedgerEntry[]> {
    const rows = await this.store.selectFrom("ledger").selectAll()
      .$if(chain !== undefined, (query) => query.where("chain", "=", chain!))
      .orderBy("id", "desc").limit(limit ?? -1).execute();
    return rows.reverse().map(({ id: _, ...row }) => row as LedgerEntry);
  }
}
