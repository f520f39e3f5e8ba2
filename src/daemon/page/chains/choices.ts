import type { Chain } from "../../../chain/chain.ts";
import type { DecisionInput } from "../../../chain/decisions.ts";
import type { Obligation } from "../../../chain/obligations/obligation.ts";
import type { Link } from "../waiting/source.ts";

/** A link to the page that puts one decision to the person. */
export interface Choice extends Link {
  action: DecisionInput["action"];
}

export function choice(
  { id }: Chain,
  label: string,
  action: Choice["action"],
  more: Record<string, string> = {},
): Choice {
  return { label, action, href: `/chains/${id}/decide?${new URLSearchParams({ action, ...more })}` };
}

export const extension = (chain: Chain): Choice => choice(chain, "Grant a round", "extend");

/** A chain that ran out of rounds has ended, but a person can still revive it. */
export const isDecidable = ({ ended }: Chain): boolean => !ended || ended.how === "out-of-rounds";

/** What a person can do about an obligation, the likeliest first. */
export function choicesFor(chain: Chain, obligation: Obligation): Choice[] {
  const { id: target, status, step, question, wantsAnswer, needsBase } = obligation, theirs = step?.by === "person";
  if (status !== "unmet" || target === "change" || !isDecidable(chain)) return [];
  if (target === "test-changes") return theirs ? [choice(chain, "Accept", "accept")] : [];
  const finding = theirs && !needsBase && target.match(/^reproduction-(.+)/)?.[1];
  return [
    question && choice(chain, wantsAnswer ? "Answer" : "Confirm", "confirm", { target }),
    finding && choice(chain, "Let it run", "approve", { target: finding }),
    choice(chain, "Waive", "waive", { target }),
    needsBase && choice(chain, "Waive for the repository", "waive", { target, repository: "yes" }),
  ].filter((offered): offered is Choice => !!offered);
}
