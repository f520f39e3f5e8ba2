import { realpathSync } from "node:fs";
import { relative } from "node:path";
import type { Chain } from "../../../chain/chain.ts";
import { afterApproval } from "../../../chain/describe.ts";
import { approvalText, commandsOf, type Plan, planSchema, showCommand } from "../../../chain/plan.ts";
import { blocks } from "../../../chain/review/findings.ts";
import { inheritFindings } from "../../../chain/review/inheritance.ts";
import { isLeftOver } from "../../../chain/succession.ts";
import { Refusal } from "../../../core/errors.ts";
import { count, oneLine } from "../../../core/text.ts";
import { removeNote } from "../../../git/notes.ts";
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
  const delivery = plan.delivery && { remote: redact(plan.delivery.remote), branch: redact(plan.delivery.branch) };
  return { ...plan, title: redact(plan.title), criteria, delivery };
}

interface Target {
  worktree: Worktree;
  folder: string;
  /** The live chain that the plan amends, or the chain that it comes after. */
  amended?: Chain;
  previous?: Chain;
}

async function target(plan: Plan, context: CallContext): Promise<Target> {
  const worktree = worktreeOf(context), latest = await context.services.chains.current(worktree);
  if (latest) await context.services.chains.settle(latest);
  const amends = latest && !latest.ended && !await isLeftOver(latest, plan, context.caller!.sessionId);
  // The model may have changed folder since. The same suite means the same place.
  const folder = amends && plan.suite && plan.suite === latest.plan.suite
    ? latest.folder
    : relative(worktree.root, realpathSync.native(context.cwd));
  return { worktree, folder, [amends ? "amended" : "previous"]: latest };
}

export const plan: Operation<Plan> = operation({
  name: "plan",
  description: "Ask the user to approve a plan, which opens an Assay chain (or amends the open one) and pins its " +
    "commands. Use it only when the user wants Assay, or a proven and reviewed change. Commands run in the current folder.",
  callers: ["main"],
  input: planSchema,
  inputTellsAll: true,

  async question(input, context) {
    const { services, caller } = context, { worktree, folder, amended, previous } = await target(input, context);
    for (const command of commandsOf(input)) await screenCommand(command, context);
    const { config } = services.configs.for(worktree.root), standing = previous?.review.findings.filter(blocks).length;
    const advisory = (["suite", "criteria"] as const).filter((part) => config[`modes.${part}`] === "advisory");
    const notes = [
      amended && !services.chainHooks.ownership.mayAdopt(amended, caller!.sessionId) &&
      "Takes the chain from another session.",
      previous && !previous.ended && !previous.concluded &&
      `Abandons the unfinished "${oneLine(previous.plan.title, 40)}".`,
      standing && `The last chain left ${count(standing, "critical finding")} standing.`,
      advisory.length > 0 && `Only advisory: ${advisory.join(", ")}.`,
    ].filter((note) => typeof note === "string");
    return approvalText(redacted(input), { amends: amended !== undefined, folder, notes });
  },

  async run(input, context) {
    const { services, channel } = context, { chains, chainHooks } = services, session = context.caller!.sessionId;
    const { worktree, folder, amended, previous } = await target(input, context), approved = redacted(input);
    const arrival = await services.arrivals.of(session, worktree);
    if (previous && !previous.ended) {
      const entry = { action: "abandon", subject: previous.plan.title, reason: "a new plan replaced it", channel };
      if (!previous.concluded) await services.ledger.record({ ...previous.ledgerKeys, ...entry });
      await chains.end(previous, previous.concluded ? "replaced" : "abandoned");
    }
    const chain = amended ?? await chains.open(worktree, arrival, { session, pid: arrival.pid }, approved, folder);
    if (previous) await inheritFindings(chain, previous);
    // That receipt was for the plan as it was.
    if (amended?.concluded) await removeNote(worktree.root, amended.concluded.tree);
    await amended?.append({ type: "approved", plan: approved, folder });
    await chainHooks.ownership.adopt(chain, session);
    await chain.setInTurn(true);
    chainHooks.turns.engage(chain);
    services.later(() => services.scratch.warm(worktree, chain.opened.base.tree));
    return { data: { chain: chain.id }, text: afterApproval(chain, chains.rules(chain), amended !== undefined) };
  },
});
