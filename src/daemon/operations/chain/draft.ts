import type { Chain } from "../../../chain/chain.ts";
import { loadFlow } from "../../../chain/flows/index.ts";
import { commandsOf, type Plan, type PlanInput } from "../../../chain/plan.ts";
import { areUnrelated, isLeftOver } from "../../../chain/succession.ts";
import { UsageError } from "../../../core/errors.ts";
import { parseInput } from "../../../core/input.ts";
import type { Worktree } from "../../../git/worktree.ts";
import { needsApp, recipeSchema } from "../../../runner/app/recipe.ts";
import type { CallContext } from "../../operation.ts";
import { folderOf, worktreeOf } from "./find.ts";
import { chainsAt } from "./opening.ts";

async function isAmendedBy(chain: Chain, input: PlanInput, { services, caller }: CallContext): Promise<boolean> {
  // A flow was started and dropped before any approval, and a later prompt wants something else.
  const dropped = !chain.approved && input.flow !== chain.plan.flow &&
    (chain.paused || services.chainHooks.turns.isIdle(chain)) &&
    areUnrelated(chain.plan, input);
  return !chain.ended && !dropped && !await isLeftOver(chain, input, caller!.sessionId);
}

export interface Draft {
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

/** What a plan would open or amend. It changes nothing: the person has yet to be asked. */
export async function draft(input: PlanInput, context: CallContext): Promise<Draft> {
  const { services } = context, worktree = worktreeOf(context), { latest, asides } = await chainsAt(worktree, context);
  const aside = input.flow !== undefined && (await loadFlow(input)).aside;
  const amends = !aside && latest && await isAmendedBy(latest, input, context);
  const [amended, previous] = amends ? [latest] : [undefined, aside ? undefined : latest];
  // The model may have changed folder since. The same suite means the same place.
  const folder = input.suite && input.suite === amended?.plan.suite ? amended.folder : folderOf(worktree, context);
  const name = input.flow ?? amended?.plan.flow ?? "build", was = amended && (amended.plan.flow ?? "build");
  const flow = await loadFlow({ flow: name }), { config } = services.configs.for(worktree.root);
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
