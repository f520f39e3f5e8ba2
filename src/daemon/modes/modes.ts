import type { Route } from "../../config/session-settings.ts";
import { despiteStoreFault } from "../../store/fault.ts";
import type { Store } from "../../store/store.ts";

const KEEP_MS = 30 * 24 * 3600_000;

/** A session's switches, which win over the config. */
export interface Mode {
  tdd?: boolean;
  route?: Route;
  /** The checks that stand for the full suite in autopilot. Empty means that it runs here. */
  suiteInCi?: string[];
  zen?: boolean;
  /** The client's process, which outlives `/clear`. */
  pid?: number;
  askedRoute?: boolean;
  nudged?: boolean;
}

/** Few sessions switch anything, so all are held in memory and a hook call needs no query. */
export class Modes {
  private readonly bySession = new Map<string, Mode>();

  constructor(private readonly store: Store) {}

  async load(): Promise<void> {
    await this.store.deleteFrom("modes").where("at", "<", Date.now() - KEEP_MS).execute().catch(despiteStoreFault);
    const rows = await this.store.selectFrom("modes").selectAll().orderBy("at").execute();
    for (const { session, body } of rows) this.bySession.set(session, JSON.parse(body));
  }

  of(session: string): Mode {
    return this.bySession.get(session) ?? {};
  }

  async set(session: string, change: Mode): Promise<void> {
    const mode = { ...this.of(session), ...change };
    // A switch that could not be stored is refused, so it must not take effect.
    await this.store.replaceInto("modes").values({ session, at: Date.now(), body: JSON.stringify(mode) }).execute();
    this.bySession.delete(session);
    this.bySession.set(session, mode);
  }

  /** `/clear` and `/branch` start a session in the same terminal, which keeps its switches. */
  async inherit(session: string, pid: number): Promise<void> {
    const earlier = [...this.bySession.values()].findLast((mode) => mode.pid === pid);
    if (earlier) await this.set(session, { ...earlier, nudged: false });
  }
}
