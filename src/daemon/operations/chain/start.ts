import * as z from "zod";
import { flowOf } from "../../../chain/flows/index.ts";
import { callDecide } from "../../../chain/obligations/obligation.ts";
import { Refusal, UsageError } from "../../../core/errors.ts";
import { anyObject } from "../../../core/input.ts";
import { oneLine } from "../../../core/text.ts";
import { redactAll } from "../../../secrets/redact.ts";
import { type Operation, operation } from "../../operation.ts";
import { folderOf, worktreeOf } from "./find.ts";
import { beginWork, chainsAt } from "./opening.ts";

const input = z.object({
  flow: z.string().max(40),
  /** The user's words. */
  request: z.string().trim().max(20_000).default(""),
  title: z.string().trim().max(200).optional(),
  details: anyObject.optional(),
});

/** Opens a flow that begins without a plan. It asks nobody, since it pins no command and replaces no open work. */
export const start: Operation<z.infer<typeof input>> = operation({
  name: "start",
  callers: ["main"],
  input,

  async run({ flow: name, request, title, details }, context) {
    const { services } = context, { chains } = services, session = context.caller!.sessionId;
    const flow = flowOf({ flow: name }), worktree = worktreeOf(context), folder = folderOf(worktree, context);
    if (!flow.start) throw new UsageError(`The flow ${name} opens with a plan: call \`plan\` with "flow":"${name}".`);
    const { latest, asides } = await chainsAt(worktree, services), live = latest?.ended ? undefined : latest;
    if (live && !flow.aside && !live.concluded) {
      throw new Refusal(
        `Chain ${live.id} ("${oneLine(live.plan.title, 80)}") is open here. Call \`next\` to go on with it, or ${
          callDecide("abandon")
        }.`,
      );
    }
    const { config } = services.configs.for(worktree.root);
    const opening = { worktree, folder, config, chains, live, previous: live ? undefined : latest };
    const { base, withUntracked, ...started } = await flow.start({ request, details: details ?? {} }, opening);
    for (const chain of [...asides, ...live && !flow.aside ? [live] : []]) await chains.end(chain, "replaced");
    const criteria = started.criteria?.map((text) => ({ text })) ?? [];
    const plan = { flow: name, title: title || oneLine(request, 100) || name, criteria, details: started.details };
    const arrival = await services.arrivals.of(session, worktree);
    const fact = redactAll({ type: "started" as const, plan, folder, request });
    const since = withUntracked ? { at: 0 } : arrival;
    const chain = await chains.open(worktree, since, { session, pid: arrival.pid }, fact, base);
    await beginWork(chain, session, services);
    return { data: { chain: chain.id }, text: `Chain ${chain.id} is open. Call \`next\`.` };
  },
});
