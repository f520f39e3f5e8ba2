import { someOf } from "../../core/text.ts";
import type { Rules } from "../facts.ts";
import type { ChainRecord } from "../record.ts";
import { awaiting, callDecide, met, type Obligation, type Situation, unmet, type Verdict } from "./obligation.ts";
import { latestRun, passesNow, quoted, testFilesOf } from "./runs.ts";
import { suite } from "./suite.ts";

/** A person's switch wins over the plan and config. A plan that only keeps behaviour has nothing that could fail first. */
export function isStrict(record: ChainRecord, rules: Rules): boolean {
  const wanted = rules.strictTdd || !!record.plan.strictTdd;
  return record.decided("tdd").at(-1)?.strict ??
    (wanted && record.plan.criteria.some(({ keepsBehaviour }) => !keepsBehaviour));
}

export const WRITE_A_TEST = "Strict TDD: write a failing test first and call `next`, so that Assay sees it fail.";

function verdict(situation: Situation): Verdict {
  const { record, inspection } = situation;
  if (record.red) return met(`${quoted(record.red.command)} failed before any production code changed`);
  if (!inspection) return awaiting({ kind: "inspect" });
  if (inspection.production.length > 0) {
    const detail = `${someOf(inspection.production)} changed before a test had failed`;
    const text = `Strict TDD: ${detail}. Set those edits aside, keep the tests and call \`next\`. ` +
      `Otherwise only the user can excuse it: ${callDecide("waive", "tdd")}.`;
    return unmet(detail, { by: "model", text });
  }
  const attempts = [
    ...record.plan.criteria.flatMap(({ check, keepsBehaviour }) =>
      check && !keepsBehaviour ? [{ command: check, verdict: passesNow(situation, check) }] : []
    ),
    // An old failure is not this chain's red, so the suite counts only through its own obligation.
    ...record.plan.suite && inspection.tests ? [{ command: record.plan.suite, verdict: suite(situation)[0] }] : [],
  ];
  for (const { command, verdict } of attempts) {
    if (verdict.step?.by === "daemon") return awaiting(verdict.step.task, "no test has been seen to fail");
    const { result, disturbed } = latestRun(situation, command)!;
    // A command also fails when its test is not written yet, or its program is missing.
    const started = ![0, 126, 127, null, undefined].includes(result?.exitCode);
    const testFailed = result?.tests?.failed || started && testFilesOf(situation, command).length > 0;
    if (verdict.step?.by === "model" && !disturbed && testFailed) return awaiting({ kind: "record-red", command });
  }
  const changed = situation.tree !== (record.found ?? record.opened.base).tree;
  if (changed && attempts.every(({ verdict }) => verdict.status === "met") && !inspection.tests) {
    return met("no production code changed");
  }
  const text = `${WRITE_A_TEST} If no test can fail here, ${callDecide("tdd-off")}.`;
  return unmet("no test has been seen to fail", { by: "model", text });
}

export function tdd(situation: Situation): Obligation[] {
  return isStrict(situation.record, situation.rules) ? [{ id: "tdd", ...verdict(situation), basis: "chain" }] : [];
}
