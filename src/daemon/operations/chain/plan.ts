import type { Chain } from "../../../chain/chain.ts";
import { afterApproval } from "../../../chain/describe.ts";
import type { FactOf } from "../../../chain/facts.ts";
import { flowOf } from "../../../chain/flows/index.ts";
import { approvalText, commandsOf, type PlanInput, planSchema, showCommand } from "../../../chain/plan.ts";
import { blocks } from "../../../chain/review/findings.ts";
import { Refusal } from "../../../core/errors.ts";
import { count, oneLine } from "../../../core/text.ts";
import { removeNote } from "../../../git/notes.ts";
import { redact, redactAll } from "../../../secrets/redact.ts";
import { type CallContext, type Operation, operation } from "../../operation.ts";
import { draft } from "./draft.ts";
import { beginWork, openChain } from "./opening.ts";

/** A command that the daemon is to run has to pass the same guards as the model's own. */
export async function screenCommand(command: string, context: CallContext): Promise<void> {
  if (redact(command) !== command) {
    throw new Refusal("a command holds a credential, and commands are stored. Read it from an environment variable.");
  }
  const verdict = await context.services.guarding.screen(command, context);
  if (verdict) throw new Refusal(`\`${showCommand(command)}\` cannot be pinned. ${verdict.reason}`);
}

async function amend(chain: Chain, approval: Omit<FactOf<"approved">, "at">, { services }: CallContext): Promise<void> {
  const { root } = chain.place, turns = chain.plan.flow !== approval.plan.flow;
  // That receipt was for the plan as it was.
  if (chain.concluded) await removeNote(root, chain.concluded.tree);
  if (turns) await flowOf(chain.plan).cleanUp?.(chain, services.configs.for(root).config);
  // The new flow does not know the old one's personas, so it could not take their reports.
  const dismissed = turns ? chain.crew.working : [];
  await chain.append(...dismissed.map(({ id }) => ({ type: "finished" as const, spawn: id })), approval);
}

export const plan: Operation<PlanInput> = operation({
  name: "plan",
  description: "Ask the user to approve a plan, which opens an Assay chain (or amends the open one) and pins its " +
    "commands. Use it only when the user wants Assay, or a proven and reviewed change. Commands run in the current folder.",
  callers: ["main"],
  input: planSchema,
  // A flow or a recipe adds commands and notes of its own, and an amendment need not name its flow.
  inputTellsAll: (question) => /^\w+ Assay's plan:/.test(question) && !question.includes("\nAlso runs: "),

  async question(input, context) {
    const { services, caller } = context,
      { worktree, folder, amended, previous, ...drafted } = await draft(input, context);
    for (const command of commandsOf(drafted.plan)) await screenCommand(command, context);
    const { config } = services.configs.for(worktree.root);
    // A chain that began without a plan has inherited them, and nobody has been told.
    const standing = (amended?.approved ? undefined : amended ?? previous)?.review.findings.filter(blocks).length;
    const advisory = (["suite", "criteria"] as const).filter((part) => config[`modes.${part}`] === "advisory");
    const notes = [
      ...drafted.notes,
      amended && !services.chainHooks.ownership.mayAdopt(amended, caller!.sessionId) &&
      "Takes the chain from another session.",
      previous && !previous.ended && !previous.concluded &&
      `Abandons the unfinished "${oneLine(previous.plan.title, 40)}".`,
      standing && `The last chain left ${count(standing, "critical finding")} standing.`,
      services.modes.of(caller!.sessionId).tdd && !input.strictTdd && "Strict TDD.",
      advisory.length > 0 && `Only advisory: ${advisory.join(", ")}.`,
    ].filter((note) => typeof note === "string");
    return approvalText(redactAll(drafted.plan), {
      amends: amended?.approved !== undefined,
      aside: flowOf(drafted.plan).aside,
      folder,
      notes,
    });
  },

  async run(input, context) {
    const { services, channel } = context, { chains } = services, session = context.caller!.sessionId;
    const { worktree, folder, amended, previous, asides, plan } = await draft(input, context);
    const approval = { type: "approved" as const, plan: redactAll(plan), folder },
      again = amended?.approved !== undefined;
    for (const aside of asides) await chains.end(aside, "replaced");
    if (previous && !previous.ended) {
      const entry = { action: "abandon", subject: previous.plan.title, reason: "a new plan replaced it", channel };
      if (!previous.concluded) await services.ledger.record({ ...previous.ledgerKeys, ...entry });
      await chains.end(previous, previous.concluded ? "replaced" : "abandoned");
    }
    const chain = amended ?? await openChain(worktree, { first: approval, previous }, context);
    if (amended) await amend(amended, approval, context);
    const { tdd: strict } = services.modes.of(session);
    if (!again && strict !== undefined && strict !== chains.rules(chain).strictTdd && !plan.strictTdd) {
      await chain.append({
        type: "decided",
        decision: { action: "tdd", strict },
        reason: "the session's switch",
        channel,
      });
    }
    await services.tracking.approved(chain);
    await beginWork(chain, session, services);
    if (!chain.opened.aside) services.later(() => services.scratch.warm(worktree, chain.opened.base.tree));
    return { data: { chain: chain.id }, text: afterApproval(chain, chains.rules(chain), again) };
  },
});
