import type { FC } from "hono/jsx";
import type { ChainState } from "../../src/chain/facts.ts";
import type { Obligation } from "../../src/chain/obligations/obligation.ts";
import { blocks } from "../../src/chain/review/findings.ts";
import { standingFindings, tally } from "../../src/chain/review/standalone.ts";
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

/** A review, a plan or a look at the app proves no change. That it ran to its end says nothing of what it found. */
export const ChainBadge: FC<{ summary: ChainSummary }> = ({ summary: { chain, standing } }) => {
  const how = chain.opened.aside && chain.ended?.how;
  if (how !== "finished" && how !== "replaced") return <StateBadge state={standing.state} />;
  const isTroubled = chain.review.findings.some(blocks) || standing.state === "unproven";
  return how === "finished" ? <Badge tone={isTroubled ? "bad" : "plain"}>Finished</Badge> : <Badge>Replaced</Badge>;
};

function outcomeOf({ chain, standing }: ChainSummary): string | undefined {
  const unmet = standing.obligations.filter(({ status }) => status === "unmet").length;
  return [chain.review.rounds.length > 0 && tally(standingFindings(chain)), unmet > 0 && `${unmet} not met`]
    .filter(Boolean).join(", ") || undefined;
}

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
  if (chain.ended?.how === "finished") return outcomeOf(summary);
  if (chain.ended) return { "delivered": "delivered", "out-of-rounds": "out of rounds" }[chain.ended.how as string];
  if (parked) return "parked";
  if (chain.paused) return "paused";
  if (liveRunsOf(chain).length > 0) return "running checks";
  if (needOf(summary)) return "waits for you";
  if (chain.working.length > 0) return `at work: ${chain.working.map(({ seat }) => seat.name).join(", ")}`;
  if (next?.id === "test-changes") return "not checked since the last edit";
  return next ? `next: ${next.id}` : undefined;
}
