import type { Chain } from "../../../chain/chain.ts";
import { afterApproval } from "../../../chain/describe.ts";
import { flowOf } from "../../../chain/flows/index.ts";
import { approvalText, commandsOf, type Plan, type PlanInput, planSchema, showCommand } from "../../../chain/plan.ts";
import { blocks } from "../../../chain/review/findings.ts";
import { inheritFindings } from "../../../chain/review/inheritance.ts";
import { isLeftOver } from "../../../chain/succession.ts";
import { Refusal, UsageError } from "../../../core/errors.ts";
import { parseInput } from "../../../core/input.ts";
import { count, oneLine } from "../../../core/text.ts";
import { removeNote } from "../../../git/notes.ts";
import type { Worktree } from "../../../git/worktree.ts";
import { needsApp, recipeSchema } from "../../../runner/app/recipe.ts";
import { redact, redactAll } from "../../../secrets/redact.ts";
import { type CallContext, type Operation, operation } from "../../operation.ts";
import { folderOf, worktreeOf } from "./find.ts";
import { beginWork, chainsAt } from "./opening.ts";

/** A command that the daemon is to run has to pass the same guards as the model's own. */
export async function screenCommand(command: string, context: CallContext): Promise<void> {
  if (redact(command) !== command) {
    throw new Refusal("a command holds a credential, and commands are stored. Read it from an environment variable.");
  }
  const verdict = await context.services.guarding.screen(command, context);
  if (verdict) throw new Refusal(`\`${showCommand(command)}\` cannot be pinned. ${verdict.reason}`);
}

interface Target {
  worktree: Worktree;
  folder: string;
  /** The live chain that the plan amends, or the chain that it comes after. */
  amended?: Chain;
  previous?: Chain;
  asides: Chain[];
  /** As its flow has completed it. */
  plan: Plan;
  notes: string[];
}

async function target(input: PlanInput, context: CallContext): Promise<Target> {
  const { services } = context, worktree = worktreeOf(context), { latest, asides } = await chainsAt(worktree, services);
  const aside = input.flow !== undefined && flowOf(input).aside;
  const amends = !aside && latest && !latest.ended && !await isLeftOver(latest, input, context.caller!.sessionId);
  const [amended, previous] = amends ? [latest] : [undefined, aside ? undefined : latest];
  // The model may have changed folder since. The same suite means the same place.
  const folder = input.suite && input.suite === amended?.plan.suite ? amended.folder : folderOf(worktree, context);
  const name = input.flow ?? amended?.plan.flow ?? "build", was = amended && (amended.plan.flow ?? "build");
  const flow = flowOf({ flow: name }), { config } = services.configs.for(worktree.root);
  if (!flow.prepare) throw new UsageError(`The flow ${name} takes no plan. Open it with the operation \`start\`.`);
  const tracked = await services.tracking.forPlan(worktree, {
    ...input,
    feature: input.feature ?? amended?.plan.feature,
  });
  const asked = {
    ...input,
    flow: name === "build" ? undefined : name,
    feature: tracked.feature,
  };
  const { app: recipe = amended?.plan.app ?? config.app, ...details } = input.details ?? {};
  const app = commandsOf(input).some(needsApp) ? parseInput(recipeSchema, recipe, "`details.app`") : undefined;
  const { suiteInCi } = services.modes.of(context.caller!.sessionId);
  // An amendment keeps what was approved, unless it says otherwise.
  if (name === "autopilot" && was !== name && input.suite && suiteInCi) details.suiteInCi ??= suiteInCi;
  const assess = amended && (() => services.chains.assess(amended, { conclude: false }));
  const opening = { worktree, folder, config, chains: services.chains, live: amended, previous, assess };
  const given = input.details || details.suiteInCi ? details : undefined;
  const { notes = [], ...prepared } = await flow.prepare({ ...asked, app, details: given }, opening);
  notes.push(...tracked.notes);
  if (was && was !== name) notes.unshift(`Drops what the ${was} flow demands.`);
  return {
    worktree,
    folder,
    amended,
    previous,
    asides,
    plan: { ...asked, app, details: undefined, ...prepared },
    notes,
  };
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
      { worktree, folder, amended, previous, ...drafted } = await target(input, context);
    for (const command of commandsOf(drafted.plan)) await screenCommand(command, context);
    const { config } = services.configs.for(worktree.root), standing = previous?.review.findings.filter(blocks).length;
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
    const { worktree, folder, amended, previous, asides, plan } = await target(input, context);
    const approval = { type: "approved" as const, plan: redactAll(plan), folder },
      again = amended?.approved !== undefined;
    for (const aside of asides) await chains.end(aside, "replaced");
    const arrival = await services.arrivals.of(session, worktree);
    if (previous && !previous.ended) {
      const entry = { action: "abandon", subject: previous.plan.title, reason: "a new plan replaced it", channel };
      if (!previous.concluded) await services.ledger.record({ ...previous.ledgerKeys, ...entry });
      await chains.end(previous, previous.concluded ? "replaced" : "abandoned");
    }
    const chain = amended ?? await chains.open(worktree, arrival, { session, pid: arrival.pid }, approval);
    if (previous) await inheritFindings(chain, previous);
    // That receipt was for the plan as it was.
    if (amended?.concluded) await removeNote(worktree.root, amended.concluded.tree);
    if (amended && amended.plan.flow !== plan.flow) {
      await flowOf(amended.plan).cleanUp?.(amended, services.configs.for(worktree.root).config);
    }
    await amended?.append(approval);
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
