// A test of existing code passes from the start. It is shown able to fail by a fault that someone else devised.
import * as z from "zod";
import { parseInput } from "../../../core/input.ts";
import { oneLine } from "../../../core/text.ts";
import type { RunResult } from "../../../runner/run.ts";
import { foundTree } from "../../crew/confinement.ts";
import { staffing } from "../../crew/staffing.ts";
import { criterionId } from "../../obligations/criteria.ts";
import {
  type Action,
  awaiting,
  callDecide,
  met,
  type Obligation,
  type Situation,
  unmet,
  type Verdict,
} from "../../obligations/obligation.ts";
import { failsOn, latestRun, passed, quoted, scratchRun } from "../../obligations/runs.ts";
import type { ChainRecord } from "../../record.ts";
import { entryKind } from "../entries.ts";
import { keyOf } from "../stepwise/facts.ts";
import type { Mutant, Order } from "./saboteur.ts";

const MUTANTS_PER_CRITERION = 3;

/** Any test fails on code that does not load, even one that asserts nothing. */
const DID_NOT_LOAD =
  /\b(Syntax|Indentation|Parse|Import|ModuleNotFound)Error\b|\[(build|setup) failed\]|could not compile|\berror TS\d+|COMPILATION ERROR|Compilation failed|: syntax error/i;

/** A fault that was set aside. */
const rejections = entryKind<{ subject: string; why: string; disputed?: boolean }>("a fault that shows nothing");

/** A fault is for one wording of a criterion, and for the code as it was until a person let that change. */
function subjectOf(record: ChainRecord, index: number): string {
  const changes = [...record.decided("confirm"), ...record.decided("waive")].filter(({ target }) =>
    target === "only-tests"
  );
  return keyOf([record.plan.criteria[index].text, changes.length]);
}

const rejectionsOf = (record: ChainRecord, index: number) =>
  rejections.all(record).filter(({ subject }) => subject === subjectOf(record, index));

/** The fault that stands for a criterion: the one after those that were set aside. */
function mutantOf(record: ChainRecord, index: number): Mutant | undefined {
  return record.crew.workOf<{ faults: Mutant[] }, Order>("saboteur")
    .flatMap(({ result, seat }) =>
      result.faults.filter((_, at) => seat.about![at].subject === subjectOf(record, index))
    )
    .at(rejectionsOf(record, index).length);
}

const describe = ({ path, find, replace }: Mutant): string =>
  `"${oneLine(find, 120)}" became "${oneLine(replace, 120)}" in ${oneLine(path)}`;

/** Whether the run `before` failed as much as the run `now`. */
function failedAsMuch(now: RunResult, before: RunResult): boolean {
  if (now.tests) return (before.tests?.failed ?? 0) >= now.tests.failed && now.tests.failed > 0;
  return now.exitCode === before.exitCode;
}

function survived(situation: Situation, id: string, index: number, mutant: Mutant, detail: string): Verdict {
  const mayDispute = !rejectionsOf(situation.record, index).some(({ disputed }) => disputed);
  const takes: Action<unknown> = async (chain, _, input) => {
    const { dispute } = parseInput(z.strictObject({ dispute: z.string().trim().min(1).max(1000) }), input, "`submit`");
    const why = `${describe(mutant)}. The tests' author says: ${oneLine(dispute)}`;
    await chain.append(rejections.fact({ subject: subjectOf(chain, index), why, disputed: true }));
  };
  const text =
    `${detail}. The fault: ${oneLine(mutant.breaks)}\nMake a new test catch it, then call \`next\`. If it does not ` +
    `break criterion ${index + 1}, ${
      mayDispute ? 'call `next` with "submit":{"dispute":"why"}, once, for another fault' : callDecide("waive", id)
    }.`;
  return unmet(detail, { by: "model", text, takes: mayDispute ? takes : undefined });
}

function caught(situation: Situation, id: string, index: number, mutant: Mutant): Verdict {
  const { record } = situation, command = record.plan.criteria[index].check!;
  const unnoticed = survived(situation, id, index, mutant, `${quoted(command)} still passes when ${describe(mutant)}`);
  const verdict = failsOn(situation, id, command, mutant.tree, unnoticed);
  if (verdict.status !== "met") return verdict;
  const task = { kind: "scratch", command, where: "scratch", tree: mutant.tree } as const;
  const now = scratchRun(situation, { ...task, withTests: true })!.result!;
  // The tests of a parser may print such words on any run.
  if (DID_NOT_LOAD.test(now.tail) && !DID_NOT_LOAD.test(latestRun(situation, command)?.result?.tail ?? "")) {
    const why = `${describe(mutant)}, and the code no longer loaded.`, subject = subjectOf(record, index);
    return awaiting({ kind: "act", act: (chain) => chain.append(rejections.fact({ subject, why })) });
  }
  const before = scratchRun(situation, task);
  if (!before) return awaiting(task);
  if (before.result && !passed(before) && failedAsMuch(now, before.result)) {
    // Without the new tests a check may fail whatever the code, as when the file that it names is missing.
    const sound = { ...task, tree: foundTree(record) }, anyway = scratchRun(situation, sound);
    if (!anyway) return awaiting(sound);
    if (!anyway.result || passed(anyway) || !failedAsMuch(before.result, anyway.result)) {
      return survived(situation, id, index, mutant, `only tests that were there before fail when ${describe(mutant)}`);
    }
  }
  return met(`${quoted(command)} fails when ${describe(mutant)}`);
}

export function canFail(situation: Situation): Obligation[] {
  const { record } = situation, { criteria } = record.plan;
  const order: Order = [...criteria.keys()].filter((index) => !mutantOf(record, index))
    .map((index) => ({
      criterion: index + 1,
      subject: subjectOf(record, index),
      rejected: rejectionsOf(record, index).map(({ why }) => why),
    }))
    .filter(({ rejected }) => rejected.length < MUTANTS_PER_CRITERION);
  const seat = { key: `saboteur ${keyOf(order)}`, name: "saboteur", role: "saboteur", about: order };
  return criteria.map(({ check, text }, index) => {
    const id = `${criterionId(index)}-can-fail`, mutant = mutantOf(record, index), basis = `${text} ${check}`;
    if (mutant) return { id, basis, ...caught(situation, id, index, mutant) };
    if (order.some(({ criterion }) => criterion === index + 1)) {
      return { id, basis, ...staffing(situation, id, [seat])! };
    }
    const detail = `${MUTANTS_PER_CRITERION} faults in a row showed nothing`;
    const advice = `For criterion ${index + 1}, ${detail}. Reword it in the \`plan\`, or ${callDecide("waive", id)}.`;
    return { id, basis, ...unmet(detail, { by: "person", text: advice }) };
  });
}
