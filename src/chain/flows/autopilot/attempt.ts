import { Refusal } from "../../../core/errors.ts";
import { withWaiver } from "../../flow.ts";
import { type Action, awaiting, type Obligation, type Situation, unmet } from "../../obligations/obligation.ts";
import { entryKind } from "../entries.ts";

/** Stops an attempt. With a `fix` it is the model's to clear up; any other Refusal needs a person. */
export class Blocked extends Refusal {
  constructor(message: string, readonly more: { fix?: string; log?: string } = {}) {
    super(message);
  }
}

/** Like a run's, the `tail` is never stored. */
const blocks = entryKind<{ id: string; tree: string; why: string; fix?: string; tail?: string }>("blocked");

/** Whether a fact was recorded under the plan as it is now. */
export const isCurrent = <Fact extends { at: number }>({ record }: Situation, fact: Fact | undefined): fact is Fact =>
  fact !== undefined && fact.at >= (record.approved?.at ?? 0);

/**
 * An unmet obligation that the daemon works on itself. If the outside world says no, the reason becomes its next
 * step, which any later `next` tries again. So `work` has to be safe to repeat, after a crash at any point too.
 */
export function attempt(situation: Situation, id: string, detail: string, work: Action): Obligation {
  const { record, tree, retryBefore } = situation, block = blocks.last(record);
  if (isCurrent(situation, block) && block.id === id && block.tree === tree && block.at >= retryBefore) {
    const { why, fix, tail: log } = block;
    const text = fix
      ? `${why} ${fix}`
      : `Blocked. ${why} Do not work around it. Tell the user, end your turn by asking whether to go on, and then call \`next\`.`;
    return { id, ...unmet(why, { by: fix ? "model" : "person", text, log, rests: !fix }) };
  }
  const act: Action = (chain, setting) =>
    work(chain, setting).catch(async (error) => {
      if (setting.signal.aborted) return;
      if (!(error instanceof Refusal)) throw error;
      const { fix, log } = error instanceof Blocked ? error.more : {};
      await chain.append(blocks.fact({ id, tree, why: error.message, fix, tail: log }));
    });
  return { id, ...awaiting({ kind: "act", act }, detail) };
}

/** Stages of which each builds on the one before. Once a person waives one, the rest have nothing to work on. */
export function untilWaived(situation: Situation, obligations: Obligation[]): Obligation[][] {
  const waived = obligations.findIndex((obligation) => withWaiver(obligation, situation).status === "waived");
  return obligations.slice(0, waived < 0 ? undefined : waived + 1).map((obligation) => [obligation]);
}
