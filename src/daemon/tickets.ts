import { despiteStoreFault } from "../store/fault.ts";
import type { Store } from "../store/store.ts";
import type { Caller } from "./operation.ts";

const KEEP_MS = 7 * 24 * 3600_000;

/** A hook's record of one call to one of Assay's tools. The call itself carries no identity, only the tool-use id. */
export interface Ticket {
  /** Digest of the tool's name and input. */
  call: string;
  /** Digest of the question that the person was asked, if any. */
  question?: string;
  /** The question itself, for the page. It may quote a session that is about to be forgotten, so it is never stored. */
  shown?: string;
  caller: Caller;
  cwd: string;
}

/** Tickets are stored, because a person may answer after the daemon has gone idle and exited. */
export class Tickets {
  /** Sessions that may have tickets, with their questions by tool-use id. Other sessions' calls need no query. */
  private readonly holders = new Map<string, Map<string, string | undefined>>();

  constructor(private readonly store: Store) {}

  async load(): Promise<this> {
    await this.store.deleteFrom("tickets").where("at", "<", Date.now() - KEEP_MS).execute().catch(despiteStoreFault);
    const rows = await this.store.selectFrom("tickets").select("session").execute();
    for (const { session } of rows) this.holders.set(session, new Map());
    return this;
  }

  async issue(toolUseId: string, { shown, ...ticket }: Ticket): Promise<void> {
    const session = ticket.caller.sessionId;
    await this.store.replaceInto("tickets")
      .values({ tool_use_id: toolUseId, session, at: Date.now(), body: JSON.stringify(ticket) }).execute();
    if (ticket.question) this.holders.getOrInsert(session, new Map()).set(toolUseId, shown);
  }

  /** Each ticket works once. */
  async redeem(toolUseId: string): Promise<Ticket | undefined> {
    const row = await this.store.deleteFrom("tickets").where("tool_use_id", "=", toolUseId)
      .returning("body").executeTakeFirst();
    return row && JSON.parse(row.body);
  }

  /** The questions that have had no yes, oldest first. Some will have had a no. */
  async unanswered(): Promise<(Ticket & { at: number })[]> {
    const rows = await this.store.selectFrom("tickets").selectAll()
      .where("session", "in", [...this.holders.keys()]).orderBy("at").execute();
    return rows.map(({ tool_use_id: id, session, at, body }) => ({
      ...JSON.parse(body),
      at,
      shown: this.holders.get(session)?.get(id),
    })).filter(({ question }) => question);
  }

  hasQuestions(sessionId: string): boolean {
    return this.holders.has(sessionId);
  }

  /** No hook reports a "no". When the session moves on, its open questions were refused. */
  async voidQuestions(sessionId: string): Promise<void> {
    this.holders.delete(sessionId);
    await this.store.deleteFrom("tickets").where("session", "=", sessionId)
      .where((where) => where(where.fn("json_extract", ["body", where.val("$.question")]), "is not", null)).execute();
  }
}
