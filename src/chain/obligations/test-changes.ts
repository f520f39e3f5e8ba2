import { bullets, count, someOf } from "../../core/text.ts";
import type { RunResult } from "../../runner/run.ts";
import type { TestChange } from "../integrity/test-changes.ts";
import { awaiting, callDecide, met, type Obligation, type Situation, unmet, type Verdict } from "./obligation.ts";
import { latestRun, scratchRun } from "./runs.ts";
import { suite, suiteOnBase } from "./suite.ts";

const executed = (result: RunResult | undefined): number | undefined =>
  result?.tests && !result.tests.partial ? result.tests.passed + result.tests.failed : undefined;

/** How many tests the suite ran on this tree; undefined until it is green, since a red one may stop early. */
function testsRunNow(situation: Situation): number | undefined {
  const command = situation.record.plan.suite;
  return command && suite(situation)[0].status === "met" ? executed(latestRun(situation, command)?.result) : undefined;
}

/** Every way in which this tree has weaker tests than the base: by their text, and by the number that ran. */
export function testChangesOf(situation: Situation): TestChange[] {
  const listed = situation.inspection?.testChanges ?? [];
  const now = testsRunNow(situation);
  const before = now === undefined ? undefined : executed(scratchRun(situation, suiteOnBase(situation))?.result);
  if (now === undefined || before === undefined || now >= before) return listed;
  const detail = `${count(now, "test")} ran, fewer than the base's ${before}`;
  return [...listed, { id: `fewer ${before - now}`, kind: "deleted", path: "suite", detail, withholdsRun: false }];
}

export function unacceptedTestChanges(situation: Situation): TestChange[] {
  const accepted = new Set(situation.record.decided("accept").flatMap(({ changes }) => changes));
  // To accept that n tests are gone is to accept fewer than n as well.
  const allowed = Math.max(0, ...[...accepted].map((id) => Number(id.match(/^fewer (\d+)$/)?.[1] ?? 0)));
  return testChangesOf(situation).filter(({ id }) => !accepted.has(id) && !(Number(id.split("fewer ")[1]) <= allowed));
}

export const describeTestChange = ({ path, kind, detail }: TestChange): string =>
  `${path}${detail.startsWith(kind) ? "" : ` (${kind})`}: ${detail}`;

function verdict(situation: Situation): Verdict {
  if (!situation.inspection) return awaiting({ kind: "inspect" });
  if (testsRunNow(situation) !== undefined && !scratchRun(situation, suiteOnBase(situation))) {
    return awaiting(suiteOnBase(situation), "the base's tests have not been counted");
  }
  const pending = unacceptedTestChanges(situation), all = testChangesOf(situation).length;
  if (pending.length === 0) return met(all > 0 ? `a person accepted ${count(all, "change")}` : "no test was weakened");
  const lines = pending.map(describeTestChange);
  const withheld = pending.some(({ withholdsRun }) => withholdsRun) ? " Nothing is run meanwhile." : "";
  return unmet(`the tests were weakened: ${someOf(lines, 3)}`, {
    by: "person",
    text: `Your change weakens the tests that are meant to judge it:\n${bullets(lines)}\n` +
      "Restore them and call `next`. If the plan really needs this, or it came with a pull or merge, " +
      `${callDecide("accept")}: the user has to accept the list.${withheld}`,
  });
}

export function testChanges(situation: Situation): Obligation[] {
  return [{ id: "test-changes", ...verdict(situation) }];
}
