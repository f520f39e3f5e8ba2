import { join } from "node:path";
import type { Chain } from "../../../chain/chain.ts";
import { BASE_WAIVER } from "../../../chain/chains.ts";
import { type DecisionInput, decisionSchema, type Proposal, propose } from "../../../chain/decisions.ts";
import { describeChain } from "../../../chain/describe.ts";
import { Refusal } from "../../../core/errors.ts";

import { findWorktree } from "../../../git/worktree.ts";
import { redact } from "../../../secrets/redact.ts";
import { type CallContext, type Operation, operation } from "../../operation.ts";
import { chainOf, worktreeOf } from "./find.ts";
import { screenCommand } from "./plan.ts";

/** These need no look at the worktree, so they work on a chain that is on another branch, or that git cannot read. */
const WAYS_OUT = ["abandon", "pause", "take-over"];

async function parkedChain({ action }: DecisionInput, { services, cwd }: CallContext): Promise<Chain | undefined> {
  const worktree = WAYS_OUT.includes(action) ? findWorktree(cwd) : undefined;
  const here = worktree && await services.chains.current(worktree);
  return worktree && (!here || here.ended) ? services.chains.live(worktree.root).at(-1) : undefined;
}

async function prepare(input: DecisionInput, context: CallContext): Promise<Proposal & { chain: Chain }> {
  const { services, caller } = context, chain = await parkedChain(input, context) ?? await chainOf(context);
  const standing = WAYS_OUT.includes(input.action)
    ? services.chains.lastSeen(chain)
    : await services.chains.assess(chain);
  const revives = chain.ended?.how === "out-of-rounds" && ["waive", "extend", "abandon"].includes(input.action);
  if (chain.ended && !revives) throw new Refusal(`Chain ${chain.id} has ended, so there is nothing to decide.`);
  const proposal = propose(standing, input);
  for (const decision of proposal.decisions) {
    if (decision.action !== "approve") continue;
    await screenCommand(decision.command, { services, caller, cwd: join(chain.place.root, chain.folder) });
  }
  return { ...proposal, chain };
}

export const decide: Operation<DecisionInput> = operation({
  name: "decide",
  description: "Put a decision about the Assay chain to the user, when `next` names one or the user asks for one.",
  callers: ["main", "person"],
  input: decisionSchema,

  async question(input, context) {
    return `Assay: ${(await prepare(input, context)).question}`;
  },

  async run(input, context) {
    const { services, caller, channel } = context, { chains } = services, { action } = input;
    const { chain, subject, decisions } = await prepare(input, context),
      reason = redact(input.reason || "no reason given");
    await services.ledger.record({ ...chain.ledgerKeys, action, subject, reason, channel });
    for (const decision of decisions) await chain.append({ type: "decided", decision, reason, channel });
    if (action === "waive" && input.repository) await services.grants.add(BASE_WAIVER, chain.worktree.commonDir);
    if (action === "abandon") await chains.end(chain, "abandoned");
    if (action === "take-over") {
      if (caller) await services.chainHooks.ownership.adopt(chain, caller.sessionId, worktreeOf(context));
      else await chains.transfer(chain, { owner: undefined, worktree: worktreeOf(context) });
    }
    const standing = await chains.assess(chain).catch(() => chains.lastSeen(chain)),
      rests = action === "pause" || chain.ended;
    const text = caller
      ? `The user agreed: ${action} ${subject}. ${
        rests ? "You may end your turn; the work is not proven." : "Call `next`."
      }`
      : `Recorded: ${action} ${subject}\n\n${describeChain(chain, standing)}`;
    return { data: { action, subject, chain: chain.id, state: standing.state }, text };
  },
});
