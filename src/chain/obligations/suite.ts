import { lacking } from "../../core/lists.ts";
import { count, someOf } from "../../core/text.ts";
import type { RunResult } from "../../runner/run.ts";
import {
  awaiting,
  callDecide,
  met,
  type Obligation,
  type Situation,
  type Task,
  unmet,
  type Verdict,
} from "./obligation.ts";
import { couldNotStart, countsOf, failed, faultOf, passed, passesNow, quoted, scratchRun } from "./runs.ts";

export function suiteOnBase({ record }: Situation): Extract<Task, { kind: "scratch" }> {
  return { kind: "scratch", command: record.plan.suite!, where: "scratch", tree: record.opened.base.tree };
}

/** The failed tests, if each has a name and they explain the whole failure. */
function namesOf(result: RunResult | undefined): string[] | undefined {
  const named = result?.ending === "exited" && !result.reportError && result.tests?.failures;
  return named && named.length > 0 ? named : undefined;
}

/** A red suite is acceptable when the same tests, by name, fail on the untouched base. */
function alreadyRed(situation: Situation, command: string, result: RunResult): Verdict | undefined {
  if (result.ending !== "exited" || couldNotStart(result) || result.exitCode === 0 && !result.tests?.failed) {
    return undefined;
  }
  const base = scratchRun(situation, suiteOnBase(situation));
  if (!base) return awaiting(suiteOnBase(situation));
  if (!base.result || passed(base)) return undefined;
  const names = namesOf(result), baseNames = namesOf(base.result);
  if (!names && baseNames) return undefined;
  if (!names || !baseNames) {
    const hint = result.tests?.unnamed ?? base.result.tests?.unnamed;
    return askPerson(command, result, `the failures cannot be compared by name${hint ? ` (${hint})` : ""}`);
  }
  const fresh = lacking(names, baseNames, String);
  if (fresh.length > 0) {
    const old = names.length > fresh.length ? `; ${names.length - fresh.length} more failed on the base already` : "";
    return failed(command, result, `${count(fresh.length, "new failure")}: ${someOf(fresh, 10)}${old}`);
  }
  // Some runners exit with their number of failures, so only a higher code hints at more than the named ones.
  if (result.exitCode! > base.result.exitCode!) {
    return askPerson(command, result, `it now exits with ${result.exitCode}, so something else fails as well`);
  }
  // Tests might fail on the base only because it ran in a copy. A copy of this tree must agree with the real one.
  const task = { ...suiteOnBase(situation), where: "control" as const, tree: situation.tree };
  const control = scratchRun(situation, task);
  if (!control) return awaiting(task);
  const controlNames = namesOf(control.result);
  if (!controlNames || lacking(controlNames, names, String).length > 0) {
    return askPerson(command, result, "a copy of the project fails differently, so that run shows nothing");
  }
  return met(
    `${quoted(command)} has no new failure${countsOf(result)}; already failing on the base: ${someOf(names, 20)}`,
  );
}

function askPerson(command: string, result: RunResult, why: string): Verdict {
  const detail = `${quoted(command)}: ${faultOf(result)}. It fails on the base too, but ${why}`;
  const text = `${detail}. If your change should make it pass, fix it and call \`next\`. ` +
    `If the failure is old, only the user can excuse it: ${callDecide("waive", "suite")}.`;
  return unmet(detail, { by: "person", text, log: result.tail });
}

export function suite(situation: Situation): Obligation[] {
  const command = situation.record.plan.suite;
  if (!command) return [{ id: "suite", ...met("the approved plan has no suite") }];
  const verdict = passesNow(situation, command, (result) => alreadyRed(situation, command, result));
  return [{ id: "suite", ...verdict, advisory: situation.rules.suite === "advisory" }];
}
