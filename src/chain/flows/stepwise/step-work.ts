// What a step that is under way has to show, in order.
import { bullets, oneLine } from "../../../core/text.ts";
import { confined } from "../../crew/confinement.ts";
import { staffing } from "../../crew/staffing.ts";
import { awaiting, callDecide, met, type Obligation, type Situation, unmet } from "../../obligations/obligation.ts";
import { byPerson } from "../../obligations/person.ts";
import { couldNotStart, failsOn, latestRun, passesNow, quoted } from "../../obligations/runs.ts";
import { suite } from "../../obligations/suite.ts";
import { isStrict, tdd } from "../../obligations/tdd.ts";
import { testChanges } from "../../obligations/test-changes.ts";
import { builderSeat, type Outcome, reworksOf, rolesOf, turnsAt, type Underway } from "./builders.ts";
import { type Builder, isWaived } from "./facts.ts";
import { HOW_TO_REVISE } from "./schema.ts";
import { mayWrite, planStrays, roleStrays } from "./scope.ts";
import { objectionsOf, type Verification, type Verifying } from "./verifier.ts";

const REWORKS_PER_YES = 3;

export const REVISE = `If the plan is wrong, ${HOW_TO_REVISE}`;

const idOf = ({ number }: Underway, part: string): string => `step-${number}-${part}`;

/** The main thread edits nothing, so what went wrong goes back to an agent. Nothing is retried unasked. */
function orRework({ record, tree }: Situation, underway: Underway, obligation: Obligation): Obligation {
  const { id, step } = obligation;
  if (!step || step.by === "daemon" || step.by === "reviewers" || step.seats) return obligation;
  const isFailure = step.by === "model" && !obligation.question;
  // A run that changed files, as a formatter's does, only has to be made again.
  const disturbed = record.runs.filter(({ disturbed, content }) => disturbed && content === tree);
  if (isFailure && disturbed.some((run) => obligation.detail.includes(`run of ${quoted(run.command)}`))) {
    return obligation;
  }
  // The engine's own advice for a failure is to fix it, which the main thread cannot do here.
  const why = isFailure ? obligation.detail : step.text.replace(callDecide("waive", "suite"), callDecide("waive", id));
  const roles = rolesOf(underway).filter((role) => record.crew.work(builderSeat(record, underway, role).key));
  const advice = [
    roles.length > 0 &&
    `To send the step back, call \`next\` with "submit":{"rework":"${roles.join('"|"')}","hint":"what to do"}.`,
    `${REVISE}.`,
    isFailure && `Only the user can excuse it: ${callDecide("waive", id)}.`,
  ];
  const text = `Step ${underway.number}: ${why}\n${advice.filter(Boolean).join(" ")}`;
  return { ...obligation, step: { ...step, text } };
}

function patience(situation: Situation, underway: Underway): Obligation[] {
  const { length } = reworksOf(situation.record, underway), asks = Math.floor((length - 1) / REWORKS_PER_YES);
  if (asks < 1) return [];
  const detail = `step ${underway.number} has been sent back ${length} times`;
  return [byPerson(situation, {
    id: idOf(underway, "retry"),
    basis: `${underway.run} ${asks}`,
    detail,
    question: `Keep trying?\n${detail}: ${oneLine(underway.step.title)}`,
    before: `${detail}. ${REVISE}. Otherwise tell the user what keeps failing`,
  })];
}

function built(situation: Situation, underway: Underway, role: Builder): Obligation[] {
  if (!rolesOf(underway).includes(role)) return [];
  const id = idOf(underway, role === "implementer" ? "code" : "tests");
  const seat = builderSeat(situation.record, underway, role),
    result = situation.record.crew.work<Outcome>(seat.key)?.result;
  if (!result) return [{ id, basis: seat.key, ...staffing(situation, id, [seat])! }];
  if (result.outcome === "done") return [{ id, ...met(`the ${role} has finished`) }];
  const detail = `the ${role} is blocked: ${oneLine(result.summary)}`;
  return [{ id, basis: seat.key, ...unmet(detail, { by: "model", text: detail }) }];
}

function scope(situation: Situation, underway: Underway, roles: Builder[]): Obligation {
  const { step, from, run } = underway, turns = turnsAt(situation.record, underway, situation.tree);
  const due = roles.flatMap((role) => mayWrite(role, step));
  return confined(situation, {
    id: idOf(underway, "scope"),
    from,
    given: [run, turns, roles],
    holds: "the diff stays within the step's files and regions",
    remedy: "Have the agent that did it put that right. If you did it yourself, undo it and call `next`.",
    strays: async (files, chain) => [
      ...await planStrays(chain, step, files, [...new Set(due)]),
      ...await roleStrays(chain, step, turns),
    ],
  });
}

function checks(situation: Situation, underway: Underway): Obligation[] {
  const { step, from } = underway;
  return [...step.checks, ...step.keepsPassing].flatMap((command, index) => {
    const now = { id: idOf(underway, `check-${index + 1}`), ...passesNow(situation, command) };
    if (index >= step.checks.length || now.status !== "met") return [now];
    const id = `${now.id}-can-fail`, detail = `${quoted(command)} passes without the step too, so it shows nothing`;
    const vacuous = unmet(detail, { by: "model", text: detail });
    return [now, { id, basis: `${underway.run} ${command}`, ...failsOn(situation, id, command, from, vacuous) }];
  });
}

/** Strict TDD looks at the criteria's checks and the suite, and the first step's tests may be in neither. */
function redFirst(situation: Situation, { step }: Underway): Obligation[] {
  const [due] = tdd(situation);
  if (due.step?.by !== "model" || situation.inspection!.production.length > 0 || step.tests.length === 0) return [due];
  for (const command of step.checks) {
    const next = passesNow(situation, command).step, run = latestRun(situation, command);
    if (next?.by === "daemon") return [{ ...due, step: next }];
    if (next && !run!.disturbed && !couldNotStart(run!.result!)) {
      return [{ ...due, ...awaiting({ kind: "record-red", command }) }];
    }
  }
  return [due];
}

/** A tree has one verifier, so a rejected step has to change before it is heard again. */
function verified(situation: Situation, underway: Underway, shown: Obligation[]): Obligation {
  const { tree, record } = situation, id = idOf(underway, "verified"), key = `verifier ${underway.run} ${tree}`;
  const work = record.crew.work<Verification>(key);
  if (!work) {
    const about: Verifying = { ...underway, tree, evidence: shown.map(({ detail }) => oneLine(detail, 300)) };
    return { id, ...staffing(situation, id, [{ key, name: `verifier ${underway.number}`, role: "verifier", about }])! };
  }
  const objections = objectionsOf(work), detail = `the verifier rejected it:\n${bullets(objections)}`;
  return { id, ...objections.length > 0 ? unmet(detail, { by: "model", text: detail }) : met("the four truths hold") };
}

function seen(situation: Situation, underway: Underway): Obligation[] {
  const { step, number, from } = underway, { tree } = situation;
  if (!step.needsPerson) return [];
  const diff = `git diff ${from.slice(0, 12)} ${tree.slice(0, 12)}`;
  return [byPerson(situation, {
    id: idOf(underway, "seen"),
    basis: tree,
    detail: `a person has to see this step, as ${step.needsPerson}`,
    question: `Have you seen step ${number}, and is it right?\n"${oneLine(step.title)}" is sensitive, as ${
      oneLine(step.needsPerson)
    }.\nIts diff: ${diff}`,
    before: `This step is sensitive. Show the user its diff (\`${diff}\`)`,
  })];
}

export function stepWork(situation: Situation, underway: Underway): Obligation[][] {
  const { record, rules } = situation, code = built(situation, underway, "implementer");
  const tests = built(situation, underway, "test writer");
  const testsBegun = record.crew.spawns.some(({ seat }) => seat.key.startsWith(`test writer ${underway.run}`));
  // An implementer's trespass is caught before tests are written on top of it.
  const early = !testsBegun && code.length > 0 && tests[0]?.status === "unmet" &&
    !isWaived(record, tests[0].id, tests[0].basis);
  const strict = isStrict(record, rules),
    bounds = [scope(situation, underway, early && !strict ? ["implementer"] : rolesOf(underway))];
  const runs = [
    ...testChanges(situation),
    ...checks(situation, underway),
    ...suite(situation).map((obligation) => ({ ...obligation, id: idOf(underway, "suite") })),
  ];
  return [
    patience(situation, underway),
    ...strict
      ? [tests, redFirst(situation, underway), code, bounds]
      : early
      ? [code, bounds, tests]
      : [code, tests, bounds],
    runs,
    [verified(situation, underway, [...bounds, ...runs])],
    seen(situation, underway),
  ].map((stage, index) => index === 0 ? stage : stage.map((obligation) => orRework(situation, underway, obligation)));
}
