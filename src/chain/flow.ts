import { digest } from "../core/digest.ts";
import type { ChainState, Rules } from "./facts.ts";
import { flowOf } from "./flows/index.ts";
import type { Obligation, Situation, Step } from "./obligations/obligation.ts";
import { unacceptedTestChanges } from "./obligations/test-changes.ts";
import { commandsOf } from "./plan.ts";
import type { ChainRecord } from "./record.ts";

export interface Assessment {
  readonly state: ChainState;
  readonly situation: Situation;
  readonly obligations: readonly Obligation[];
  /** The obligation whose step is the one next action. */
  readonly next?: Obligation & { step: Step };
}

export const commandsDigest = (record: ChainRecord): string =>
  digest(JSON.stringify([record.folder, commandsOf(record.plan)]));

export const basisOf = (obligation: Obligation, { tree }: Situation): string => obligation.basis ?? tree;

/** The obligation as a person's waivers leave it. */
export function withWaiver(obligation: Obligation, situation: Situation): Obligation {
  if (obligation.status !== "unmet") return obligation;
  const waived = obligation.needsBase && situation.rules.baseWaived ||
    situation.record.decided("waive")
      .some(({ target, basis }) => target === obligation.id && basis === basisOf(obligation, situation));
  return waived ? { ...obligation, status: "waived", step: undefined } : obligation;
}

/** Only `next` ends an aside. If a look at its status did, nobody would be told what it found. */
const OUTCOME: Assessment["next"] = {
  id: "outcome",
  status: "unmet",
  detail: "its outcome has not been told",
  step: { by: "daemon", task: { kind: "finish" } },
};

/** A chain's state is never stored: it is this function of its facts and a tree. */
export function assess(
  record: ChainRecord,
  tree: string,
  rules: Rules,
  { retryBefore = 0, dirtySubmodules = [] }: Partial<Pick<Situation, "retryBefore" | "dirtySubmodules">> = {},
): Assessment {
  const commands = commandsDigest(record);
  const inspection = record.inspections.findLast((made) => made.tree === tree && made.commands === commands);
  const situation: Situation = { record, tree, rules, inspection, retryBefore, dirtySubmodules };
  const stages = flowOf(record.plan).stages(situation)
    .map((stage) => stage.map((obligation) => withWaiver(obligation, situation)));
  const obligations = stages.flat();
  const next = record.ended ? undefined : nextOf(stages, situation) ?? (record.opened.aside ? OUTCOME : undefined);
  return { state: stateOf(record, obligations, next !== undefined), situation, obligations, next };
}

const isControl = (step: Step): boolean =>
  step.by === "daemon" && step.task.kind === "scratch" && step.task.where === "control";

function nextOf(stages: Obligation[][], situation: Situation): Assessment["next"] {
  const hasStep = (obligation: Obligation): obligation is Obligation & { step: Step } => obligation.step !== undefined;
  for (const stage of stages) {
    const pending = stage.filter(hasStep);
    const tasks = pending.filter(({ step }) => step.by === "daemon");
    // The scratch checkout moves forward cheaply: from the base, to the base with tests, to the current tree.
    const next = tasks.find(({ step }) => !isControl(step)) ?? tasks[0] ?? pending.find(({ advisory }) => !advisory);
    if (!next) continue;
    const runs = next.step.by === "daemon" && ["run", "scratch"].includes(next.step.task.kind);
    const gate = stages.flat().filter(hasStep).find(({ id }) => id === "test-changes");
    // Nobody has seen what a changed script would do, so nothing runs before that is known and accepted.
    const withheld = !situation.inspection || unacceptedTestChanges(situation).some(({ withholdsRun }) => withholdsRun);
    return runs && withheld && gate ? gate : next;
  }
}

function stateOf({ ended }: ChainRecord, obligations: Obligation[], hasNext: boolean): ChainState {
  if (ended?.how === "abandoned") return "abandoned";
  if (hasNext) return "open";
  return ended?.how === "out-of-rounds" ? "unproven" : verdictOf(obligations);
}

/** The state of a chain that needs nothing more. */
export function verdictOf(obligations: readonly Obligation[]): ChainState {
  if (obligations.some(({ status }) => status === "unmet")) return "unproven";
  return obligations.some(({ status }) => status === "waived") ? "waived" : "proven";
}
