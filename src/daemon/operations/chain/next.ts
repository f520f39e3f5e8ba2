import * as z from "zod";
import { advance } from "../../../chain/advance.ts";
import { chainData, describeNext } from "../../../chain/describe.ts";
import { callDecide } from "../../../chain/obligations/obligation.ts";
import { Refusal } from "../../../core/errors.ts";
import { anyObject } from "../../../core/input.ts";
import { type Operation, operation } from "../../operation.ts";
import { chainOf } from "./find.ts";
import { beginWork } from "./opening.ts";

const input = z.object({
  note: z.string().max(10_000).optional().describe("Your self-review, once `next` asks for it."),
  disputes: z.array(z.object({ id: z.string().max(20), argument: z.string().min(1).max(3000) })).max(50).optional(),
  submit: anyObject.optional().describe("Only what `next` has asked for."),
});

export const next: Operation<z.infer<typeof input>> = operation({
  name: "next",
  description: "Advance the open Assay chain: Assay runs the pinned commands itself and returns the one next action.",
  callers: ["main"],
  input,

  async run({ note, disputes, submit }, context) {
    const { chains, chainHooks, configs, scratch, ledger, home } = context.services,
      session = context.caller!.sessionId;
    const chain = await chainOf(context);
    await chains.settle(chain);
    if (chain.ended) return { data: null, text: describeNext(chain, await chains.assess(chain)) };
    if (!chainHooks.ownership.mayAdopt(chain, session)) {
      throw new Refusal(
        `Chain ${chain.id} belongs to another session. To work on it here, ${callDecide("take-over")}.`,
      );
    }
    await beginWork(chain, session, context.services);
    await chainHooks.seating.reconcile(chain);
    if (chain.paused) {
      await chain.append({
        type: "decided",
        decision: { action: "resume" },
        reason: "the work went on",
        channel: "daemon",
      });
    }
    const { config } = configs.for(chain.place.root), { env, signal } = context;
    const progress = (message: string) => context.progress({ message });
    const objection = async (command: string) => {
      const { objections } = await context.services.guarding.examine(command, { ...context, cwd: chain.place.root });
      // The approval answered a team rule's question, and the delivery guard asks about every open chain.
      return objections.find(({ guard, verdict }) => verdict === "deny" || guard === "secrets")?.reason;
    };
    const { standing, remarks } = await advance(chain, {
      objection,
      chains,
      scratch,
      ledger,
      config,
      env,
      signal,
      progress,
      note,
      disputes,
      submit,
      home,
      timeoutMs: config["run.timeoutSeconds"] * 1000,
    });
    if (chain.ended && !chain.opened.aside) chainHooks.justEnded.set(session, chain);
    return { data: chainData(chain, standing), text: [...remarks, describeNext(chain, standing)].join("\n") };
  },
});
