import type { Selectable } from "kysely";
import { oneLine } from "../../core/text.ts";
import { redact } from "../../secrets/redact.ts";
import type { Store, Tables } from "../../store/store.ts";
import type { GuardContext, ToolCall } from "../guard.ts";
import type { Objection } from "../pipeline.ts";

/** How many can be listed at once, and how many are kept. */
export const MAX_DECISIONS = 5000, KEPT_DECISIONS = 1_000_000;
const MAX_REASON = 2000;
const MAX_SUBJECT = 300;
/** Far more is redacted than is kept, so that the cut cannot leave half a credential unmasked. */
const REDACTED_LENGTH = 16_384;

export type Decision = Omit<Selectable<Tables["decisions"]>, "id">;

/** Appends to the log, and drops its oldest entries past the cap. */
export async function logDecisions(
  store: Store,
  objections: readonly Objection[],
  { tool, input }: ToolCall,
  { sessionId: session, cwd }: Pick<GuardContext, "sessionId" | "cwd">,
): Promise<void> {
  // A command that is known to hold a credential is left out whole.
  const command = objections.some(({ guard }) => guard === "secrets") ? undefined : input.command;
  const named = String(command ?? input.file_path ?? input.notebook_path ?? input.url ?? input.path ?? "");
  const subject = oneLine(redact(named.slice(0, REDACTED_LENGTH)).slice(0, 2 * MAX_SUBJECT), MAX_SUBJECT);
  for (const { guard, verdict, reason } of objections) {
    const { id } = await store.insertInto("decisions")
      .values({ at: Date.now(), guard, verdict, reason: oneLine(reason, MAX_REASON), tool, subject, session, cwd })
      .returning("id").executeTakeFirstOrThrow();
    await store.deleteFrom("decisions").where("id", "<=", id - KEPT_DECISIONS).execute();
  }
}

export interface DecisionFilter {
  guard?: string;
  verdict?: string;
  /** Only those before this id. */
  before?: number;
}

/** The latest decisions, newest first. */
export function findDecisions(
  store: Store,
  limit: number,
  { guard, verdict, before }: DecisionFilter,
): Promise<(Decision & { id: number })[]> {
  return store.selectFrom("decisions").selectAll()
    .$if(guard !== undefined, (query) => query.where("guard", "=", guard!))
    .$if(verdict !== undefined, (query) => query.where("verdict", "=", verdict!))
    .$if(before !== undefined, (query) => query.where("id", "<", before!))
    .orderBy("id", "desc").limit(limit).execute();
}

/** The latest decisions, oldest first. */
export async function listDecisions(store: Store, limit: number, guard?: string): Promise<Decision[]> {
  const rows = await findDecisions(store, limit, { guard });
  return rows.reverse().map(({ id: _, ...decision }) => decision);
}
