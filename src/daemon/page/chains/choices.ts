import type { Chain } from "../../../chain/chain.ts";
import { type DecisionInput, propose } from "../../../chain/decisions.ts";
import type { Obligation } from "../../../chain/obligations/obligation.ts";
import { Refusal } from "../../../core/errors.ts";
import type { Link } from "../waiting/source.ts";
import type { ChainSummary } from "./summary.ts";

/** A link to the page that puts one decision to the person. */
export interface Choice extends Link {
  action: DecisionInput["action"];
}

export const isGrave = (action: Choice["action"]): boolean => action === "waive" || action === "abandon";

export function choice(
  { id }: Chain,
  label: string,
  action: Choice["action"],
  more: Record<string, string> = {},
): Choice {
  const href = `/chains/${id}/decide?${new URLSearchParams({ action, ...more })}`;
  return { label, action, href, grave: isGrave(action) };
}

export const extension = (chain: Chain): Choice => choice(chain, "Grant a round", "extend");

/** A chain that ran out of rounds has ended, but a person can still revive it. */
export const isDecidable = ({ ended }: Chain): boolean => !ended || ended.how === "out-of-rounds";

/** Some obligations cannot be waived. The daemon's own rules say which. */
function isWaivable({ standing }: ChainSummary, target: string): boolean {
  try {
    return propose(standing, { action: "waive", target }).decisions.length > 0;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

/** What a person can do about an obligation, the likeliest first. */
export function choicesFor(summary: ChainSummary, obligation: Obligation): Choice[] {
  const { chain, parked } = summary, { id: target, status, step, question, wantsAnswer, needsBase } = obligation;
  if (status !== "unmet" || parked || !isDecidable(chain)) return [];
  const theirs = step?.by === "person" && !chain.ended;
  const finding = theirs && !needsBase && target.match(/^reproduction-(.+)/)?.[1];
  return [
    theirs && target === "test-changes" && choice(chain, "Accept", "accept"),
    question && !chain.ended && choice(chain, wantsAnswer ? "Answer" : "Confirm", "confirm", { target }),
    finding && choice(chain, "Let it run", "approve", { target: finding }),
    isWaivable(summary, target) && choice(chain, "Waive", "waive", { target }),
    needsBase && choice(chain, "Waive for the repository", "waive", { target, repository: "yes" }),
  ].filter((offered): offered is Choice => !!offered);
}
