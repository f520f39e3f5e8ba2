import { join } from "node:path";
import type { Chain } from "../../../chain/chain.ts";
import { BASE_WAIVER, type Standing } from "../../../chain/chains.ts";
import { type DecisionInput, decisionSchema, type Proposal, propose } from "../../../chain/decisions.ts";
import { describeChain } from "../../../chain/describe.ts";
import { digest } from "../../../core/digest.ts";
import { Refusal } from "../../../core/errors.ts";
import { findWorktree } from "../../../git/worktree.ts";
import { redact } from "../../../secrets/redact.ts";
import { type CallContext, type Operation, operation } from "../../operation.ts";
import { chainNamed, chainOf, worktreeOf } from "./find.ts";
import { screenCommand } from "./plan.ts";

/** These need no look at the worktree, so they work on a chain that is on another branch, or that git cannot read. */
const WAYS_OUT = ["abandon", "pause", "take-over"];

async function parkedChain({ action }: DecisionInput, { services, cwd }: CallContext): Promise<Chain | undefined> {
  const worktree = WAYS_OUT.includes(action) ? findWorktree(cwd) : undefined;
  const here = worktree && await services.chains.current(worktree);
  // An aside that is paused already must not take the pause that is meant for the chain behind it.
  if (worktree && action === "pause" && here?.paused && !here.ended) {
    return services.chains.live(worktree.root).findLast(({ paused, place }) =>
      !paused && place.branch === here.place.branch
    );
  }
  return worktree && (!here || here.ended) ? services.chains.live(worktree.root).at(-1) : undefined;
}

/** The page can show any chain, but one is judged only by the files of its own branch. */
async function pickedChain(id: string, { action }: DecisionInput, context: CallContext): Promise<Chain> {
  const { chains } = context.services, chain = await chainNamed(context, id);
  if (WAYS_OUT.includes(action)) return chain;
  if (!await chains.isCheckedOut(chain)) {
    throw new Refusal(
      `Chain ${id} is on branch ${chain.place.branch}, which is not checked out. Switch back to it first.`,
    );
  }
  if (chain.ended && await chains.current(chain.worktree) !== chain) {
    throw new Refusal(`Chain ${id} has ended, and a later one has taken its place.`);
  }
  return chain;
}

/** What a person saw when they chose. Any decision changes it, so a form that is sent twice counts once. */
function seenOf(standing: Standing, input: DecisionInput): string {
  const { record, tree } = standing.situation, aboutFiles = ![...WAYS_OUT, "extend"].includes(input.action);
  return digest(
    JSON.stringify([record.decisions.length, aboutFiles && tree, propose(standing, { ...input, reason: "…" })]),
  );
}

export interface Prepared extends Proposal {
  chain: Chain;
  standing: Standing;
  seen: string;
}

/** What a decision would do. Nothing is decided yet. */
export async function prepareDecision(input: DecisionInput, context: CallContext): Promise<Prepared> {
  const { services, caller, picked } = context;
  const chain = picked
    ? await pickedChain(picked.chain, input, context)
    : await parkedChain(input, context) ?? await chainOf(context);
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
  return { ...proposal, chain, standing, seen: seenOf(standing, input) };
}

export const decide: Operation<DecisionInput> = operation({
  name: "decide",
  description: "Put a decision about the Assay chain to the user, when `next` names one or the user asks for one.",
  callers: ["main", "person"],
  input: decisionSchema,

  async question(input, context) {
    return `Assay: ${(await prepareDecision(input, context)).question}`;
  },

  async run(input, context) {
    const { services, caller, channel } = context, { chains } = services, { action } = input;
    const { chain, subject, decisions, seen } = await prepareDecision(input, context),
      reason = redact(input.reason || "no reason given");
    if (context.picked && context.picked.seen !== seen) {
      throw new Refusal("The chain changed while you were reading, so nothing was recorded. Look again, then decide.");
    }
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
