import * as z from "zod";
import type { Chain } from "../../../chain/chain.ts";
import { titleOf } from "../../../chain/describe.ts";
import { loadFlow } from "../../../chain/flows/index.ts";
import { callDecide } from "../../../chain/obligations/obligation.ts";
import type { Plan } from "../../../chain/plan.ts";
import { isLeftOver } from "../../../chain/succession.ts";
import { Refusal, UsageError } from "../../../core/errors.ts";
import { anyObject } from "../../../core/input.ts";
import { oneLine } from "../../../core/text.ts";
import { redactAll } from "../../../secrets/redact.ts";
import { type CallContext, type Operation, operation } from "../../operation.ts";
import { folderOf, worktreeOf } from "./find.ts";
import { beginWork, chainsAt, openChain } from "./opening.ts";

const input = z.object({
  flow: z.string().max(40),
  /** The user's words. */
  request: z.string().trim().max(20_000).default(""),
  title: z.string().trim().max(200).optional(),
  details: anyObject.optional(),
});

/** Nobody is asked, so only finished work makes room. A verdict on a tree that has been edited since is not enough. */
async function givesWay(live: Chain, plan: Plan, { services, caller }: CallContext): Promise<boolean> {
  if (!live.concluded) return false;
  return await isLeftOver(live, plan, caller!.sessionId) || (await services.chains.assess(live)).state !== "open";
}

/** Opens a flow that begins without a plan. It asks nobody, since it pins no command and replaces no open work. */
export const start: Operation<z.infer<typeof input>> = operation({
  name: "start",
  callers: ["main"],
  input,

  async run({ flow: name, request, title, details }, context) {
    const { services } = context, { chains } = services, session = context.caller!.sessionId;
    const flow = await loadFlow({ flow: name }), worktree = worktreeOf(context), folder = folderOf(worktree, context);
    if (!flow.start) throw new UsageError(`The flow ${name} opens with a plan: call \`plan\` with "flow":"${name}".`);
    const { latest, asides } = await chainsAt(worktree, context), live = latest?.ended ? undefined : latest;
    const named = { flow: name, title: title || oneLine(request, 100) || name, criteria: [] };
    if (live && !flow.aside && !await givesWay(live, named, context)) {
      const how = `Call \`next\` to go on with it, or ${callDecide("abandon")}.`;
      throw new Refusal(`Chain ${live.id} (${titleOf(live)}) is open here. ${how}`);
    }
    if (live?.hasLiveOwner && live.crew.working.some(({ kind }) => kind === "builder")) {
      throw new Refusal(`A builder of ${titleOf(live)} is changing these files. Start this once it has finished.`);
    }
    const { config } = services.configs.for(worktree.root);
    const opening = { worktree, folder, config, chains, live, previous: live ? undefined : latest };
    const { base, withUntracked, ...started } = await flow.start({ request, details: details ?? {} }, opening);
    for (const chain of [...asides, ...live && !flow.aside ? [live] : []]) await chains.end(chain, "replaced");
    const plan = { ...named, criteria: started.criteria?.map((text) => ({ text })) ?? [], details: started.details };
    const first = redactAll({ type: "started" as const, plan, folder, request });
    const previous = flow.aside ? undefined : latest;
    const chain = await openChain(worktree, { first, base, withUntracked, previous }, context);
    await beginWork(chain, session, services);
    return { data: { chain: chain.id }, text: `Chain ${chain.id} is open. Call \`next\`.` };
  },
});
