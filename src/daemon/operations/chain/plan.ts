import { realpathSync } from "node:fs";
import { relative } from "node:path";
import type { Chain } from "../../../chain/chain.ts";
import { isStrict, WRITE_A_TEST } from "../../../chain/obligations/tdd.ts";
import { approvalText, commandsOf, type Plan, planSchema, showCommand } from "../../../chain/plan.ts";
import { blocks } from "../../../chain/review/findings.ts";
import { Refusal } from "../../../core/errors.ts";
import { count } from "../../../core/text.ts";
import type { Worktree } from "../../../git/worktree.ts";
import { redact } from "../../../secrets/redact.ts";
import { type CallContext, type Operation, operation } from "../../operation.ts";
import { worktreeOf } from "./find.ts";

/** A command that the daemon is to run has to pass the same guards as the model's own. */
export async function screenCommand(command: string, context: CallContext): Promise<void> {
  if (redact(command) !== command) {
    throw new Refusal("a command holds a credential, and commands are stored. Read it from an environment variable.");
  }
  const verdict = await context.services.guarding.screen(command, context);
  if (verdict) throw new Refusal(`\`${showCommand(command)}\` cannot be pinned. ${verdict.reason}`);
}

function redacted(plan: Plan): Plan {
  const criteria = plan.criteria.map((criterion) => ({ ...criterion, text: redact(criterion.text) }));
  return { ...plan, title: redact(plan.title), criteria };
}

async function target(context: CallContext): Promise<{ worktree: Worktree; folder: string; latest?: Chain }> {
  const worktree = worktreeOf(context), latest = await context.services.chains.current(worktree);
  if (latest) await context.services.chains.settle(latest);
  return { worktree, folder: relative(worktree.root, realpathSync.native(context.cwd)), latest };
}

export const plan: Operation<Plan> = operation({
  name: "plan",
  description: "Ask the user to approve a plan, which opens an Assay chain (or amends the open one) and pins its " +
    "commands. Use it only when the user wants Assay, or a proven and reviewed change. Commands run in the current folder.",
  callers: ["main"],
  input: planSchema,
  inputTellsAll: true,

  async question(input, context) {
    const { services, caller } = context, { worktree, folder, latest } = await target(context);
    for (const command of commandsOf(input)) await screenCommand(command, context);
    const amends = latest !== undefined && !latest.ended, { config } = services.configs.for(worktree.root);
    const standing = latest?.ended && latest.review.findings.filter(blocks).length;
    const advisory = (["suite", "criteria"] as const).filter((part) => config[`modes.${part}`] === "advisory");
    const notes = [
      amends && !services.chainHooks.ownership.mayAdopt(latest, caller!.sessionId) &&
      "This takes the chain from another session.",
      standing && `The last chain here ended with ${count(standing, "critical finding")} standing.`,
      advisory.length > 0 && `Only advisory: ${advisory.join(", ")}.`,
    ].filter((note) => typeof note === "string");
    return approvalText(redacted(input), { amends, folder, notes });
  },

  async run(input, context) {
    const { services } = context, { chains, chainHooks } = services, session = context.caller!.sessionId;
    const { worktree, folder, latest } = await target(context), approved = redacted(input);
    const arrival = await services.arrivals.of(session, worktree), amends = latest !== undefined && !latest.ended;
    const chain = amends
      ? latest
      : await chains.open(worktree, arrival, { session, pid: arrival.pid }, approved, folder);
    if (amends) await chain.append({ type: "approved", plan: approved, folder });
    await chainHooks.ownership.adopt(chain, session);
    chainHooks.turns.engage(chain);
    services.later(() => services.scratch.warm(worktree, chain.opened.base.tree));
    const step = isStrict(chain, chains.rules(chain)) && !chain.red
      ? WRITE_A_TEST
      : "Implement it, tests included, then call `next`.";
    return {
      data: { chain: chain.id },
      text: `The user approved the plan: chain ${chain.id} is ${amends ? "amended" : "open"}. ${step}`,
    };
  },
});
