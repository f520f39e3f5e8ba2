import { messageOf } from "../../core/errors.ts";
import { redact } from "../../secrets/redact.ts";
import type { Progress } from "../operation.ts";
import type { Asking, Trail } from "../trail/trail.ts";
import type { Visit } from "./visit.ts";

const PATIENCE_MS = 20_000;
/** A little indexing is waited for. More than this is shown as progress. */
const INDEXING_PATIENCE_MS = 1000;

/** Why the sessions cannot be shown just now. */
export type Unready = { indexing: Progress } | { problem: string };

/** Set while a question that nobody waits for any more is under way, so that no others pile up behind it. */
let overdue: { indexing: Progress } | undefined;

/** Asks the trail, without making a page wait for a first index or fail with it. */
export function fromTrail<Answer>(
  { services, cwd, env }: Visit,
  question: (trail: Trail, asking: Asking) => Promise<Answer>,
): Promise<{ answer: Answer } | Unready> {
  if (overdue) return Promise.resolve(overdue);
  const { promise, resolve } = Promise.withResolvers<{ answer: Answer } | Unready>();
  const latest = { indexing: { message: "Reading sessions" } as Progress };
  const giveUp = () => resolve(overdue = latest), timers = [setTimeout(giveUp, PATIENCE_MS)];
  const progress = (indexing: Progress) => {
    latest.indexing = indexing;
    timers[1] ??= setTimeout(giveUp, INDEXING_PATIENCE_MS);
  };
  Promise.try(() => question(services.trailing.trail, { services, cwd, env, progress }))
    .then((answer) => resolve({ answer }), (error) => resolve({ problem: redact(messageOf(error)) }))
    .finally(() => {
      timers.forEach((timer) => clearTimeout(timer));
      if (overdue === latest) overdue = undefined;
    });
  return promise;
}
