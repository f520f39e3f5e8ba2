// The approved steps, one after another.
import { bullets, oneLine, someOf } from "../../../core/text.ts";
import { readFiles } from "../../../git/blobs.ts";
import { changedFiles } from "../../../git/diff.ts";
import { hasObject } from "../../../git/history.ts";
import type { Chain } from "../../chain.ts";
import { withWaiver } from "../../flow.ts";
import { awaiting, callDecide, met, type Obligation, type Situation, unmet } from "../../obligations/obligation.ts";
import type { ChainRecord } from "../../record.ts";
import { stepUnderWay } from "./builders.ts";
import { anchorFaults } from "./draft-faults.ts";
import {
  approvedOf,
  beginnings,
  currentStep,
  endingOf,
  endings,
  isWaived,
  paceOf,
  pathsOf,
  underWay,
} from "./facts.ts";
import type { PlannedStep } from "./schema.ts";
import { REVISE, stepWork } from "./step-work.ts";

/** At the pace of one step a call, a step has ended in this very turn. */
function isResting(record: ChainRecord): boolean {
  const ending = endings.last(record);
  if (!ending?.verdict || paceOf(record) === "through") return false;
  const since = record.history.findLastIndex((fact) => fact.type === "entry" && "verdict" in fact.data);
  return !record.history.slice(since).some((fact) =>
    fact.type === "transferred" || fact.type === "turn" && fact.active
  );
}

function resting(number: number, { title }: PlannedStep) {
  const text = `The last step is verified. Tell the user what it changed and that step ${number} is next ` +
    `("${oneLine(title)}"), then end your turn. It begins when they say so, or type /assay:stepwise continue.`;
  return unmet(`${oneLine(title)}: waits for the user to go on`, { by: "person", text, rests: true });
}

/** Anchors are looked up again on the tree that the step starts from, which a revision does not move. */
function beginning({ tree }: Situation, step: PlannedStep) {
  const act = async (chain: Chain) => {
    const from = underWay(chain)[0]?.from ?? tree;
    const faults = anchorFaults(step, await readFiles(chain.place.root, from, pathsOf(step)));
    await chain.append(beginnings.fact({ key: step.key, after: endings.all(chain).length, from, faults }));
  };
  return awaiting({ kind: "act", act }, `${oneLine(step.title)}: not begun`);
}

function ending({ tree }: Situation, { key, title }: PlannedStep, waived: Obligation[], verdict?: string) {
  const act = async (chain: Chain) => {
    const { root } = chain.place, from = underWay(chain)[0]?.from ?? tree;
    // Git may have collected it during a long break, and that must not keep a waived step from ending.
    const files = await hasObject(root, from) ? await changedFiles(root, from, tree) : [];
    await chain.append(endings.fact({
      key,
      title,
      tree,
      files: files.slice(0, 100).map(({ path }) => path),
      verdict,
      wasLast: approvedOf(chain)!.steps.every((step) => step.key === key || endingOf(chain, step)),
      waived: waived.map(({ id, detail }) => ({ id, detail })),
    }));
  };
  return awaiting({ kind: "act", act }, `${oneLine(title)}: under way`);
}

function anchors(id: string, basis: string, faults: string[]): Obligation {
  if (faults.length === 0) return { id, ...met("every anchor resolves") };
  const text = `The step no longer fits the code:\n${bullets(faults)}\n${REVISE}. Otherwise ${
    callDecide("waive", id)
  }.`;
  return { id, basis, ...unmet(someOf(faults, 3), { by: "model", text }) };
}

function current(situation: Situation, step: PlannedStep, number: number): Obligation[][] {
  const { record } = situation, id = `step-${number}`, basis = step.key;
  if (isWaived(record, id, basis)) {
    const skipped: Obligation = { id, status: "waived", detail: `${oneLine(step.title)}: skipped` };
    return [[{ id, basis: "skipped", ...ending(situation, step, [skipped]) }]];
  }
  const begun = stepUnderWay(record);
  if (!begun) return [[{ id, basis, ...isResting(record) ? resting(number, step) : beginning(situation, step) }]];
  const stages = [[anchors(`${id}-anchors`, begun.run, begun.faults)], ...stepWork(situation, begun)];
  const own = stages.flat().filter((one) => one.id.startsWith(id)).map((one) => withWaiver(one, situation));
  const waived = own.filter(({ status }) => status === "waived");
  const verdict = waived.some((one) => one.id === `${id}-verified`) ? "not verified" : "verified";
  return [...stages, [{ id, basis, ...ending(situation, step, waived, verdict) }]];
}

export function steps(situation: Situation): Obligation[][] {
  const { record } = situation, due = currentStep(record);
  const listed = (approvedOf(record)?.steps ?? []).flatMap((step, index): Obligation[][] => {
    if (step === due) return current(situation, step, index + 1);
    const id = `step-${index + 1}`, title = oneLine(step.title), ended = endingOf(record, step);
    if (ended) return ended.verdict ? [[{ id, ...met(`${title}: ${ended.verdict}`) }]] : [];
    return [[{ id, basis: step.key, status: "unmet", detail: `${title}: not begun` }]];
  });
  // A waiver counts against the chain even if its step has since left the plan.
  const waived = endings.all(record).flatMap(({ waived }) => waived);
  return [waived.map((one) => ({ ...one, status: "waived" })), ...listed];
}
