import type { FC } from "hono/jsx";
import type { ChainState } from "../../src/chain/facts.ts";
import type { Obligation } from "../../src/chain/obligations/obligation.ts";
import { liveRunsOf } from "../../src/chain/runs.ts";
import type { ChainSummary } from "../../src/daemon/page/chains/summary.ts";
import { needOf } from "../../src/daemon/page/waiting/chains.ts";
import { Badge, type Tone } from "../parts.tsx";

const STATES: Record<ChainState, [Tone, string]> = {
  open: ["busy", "Open"],
  proven: ["good", "Proven"],
  waived: ["warn", "Waived"],
  unproven: ["bad", "Not proven"],
  abandoned: ["plain", "Abandoned"],
};

export const StateBadge: FC<{ state: ChainState }> = ({ state }) => (
  <Badge tone={STATES[state][0]}>{STATES[state][1]}</Badge>
);

/** A segment for each obligation. */
export const Progress: FC<{ obligations: readonly Pick<Obligation, "status">[] }> = ({ obligations }) => {
  const label = `${obligations.filter(({ status }) => status === "met").length} of ${obligations.length} met`;
  return (
    <span class="progress" role="img" aria-label={label} title={label}>
      {obligations.map(({ status }) => <i class={status} />)}
    </span>
  );
};

/** What is happening to a chain, in a few words. */
export function activityOf(summary: ChainSummary): string | undefined {
  const { chain, standing: { next }, parked } = summary;
  if (chain.ended) return { "delivered": "delivered", "out-of-rounds": "out of rounds" }[chain.ended.how as string];
  if (parked) return "parked";
  if (chain.paused) return "paused";
  if (liveRunsOf(chain).length > 0) return "running checks";
  if (needOf(summary)) return "waits for you";
  if (chain.working.length > 0) return `at work: ${chain.working.map(({ seat }) => seat.name).join(", ")}`;
  return next ? `next: ${next.id}` : undefined;
}
