import { basename } from "node:path";
import { count, someOf } from "../../core/text.ts";
import type { RunResult } from "../../runner/run.ts";
import type { Run, Timed } from "../facts.ts";
import { isTestPath } from "../integrity/test-paths.ts";
import { showCommand } from "../plan.ts";
import { awaiting, callDecide, met, type Situation, type Task, unmet, type Verdict } from "./obligation.ts";

/** Why a run is not a pass; undefined if it is one. */
export function faultOf({ ending, exitCode, durationMs, tests, reportError }: RunResult): string | undefined {
  if (ending !== "exited") return `timed out after ${Math.round(durationMs / 1000)} s`;
  if (tests?.failed) {
    return `${count(tests.failed, "test")} failed${tests.failures?.length ? `: ${someOf(tests.failures)}` : ""}`;
  }
  if (reportError) return `left a broken test report (${reportError})`;
  if (tests?.passed === 0 && !tests.partial && (exitCode === 0 || exitCode === 5)) {
    return "ran no tests, and zero tests is not a pass";
  }
  return exitCode === 0 ? undefined : `failed with exit code ${exitCode}`;
}

export const couldNotStart = ({ exitCode, tests }: RunResult): boolean =>
  !tests && (exitCode === 126 || exitCode === 127);

export const passed = ({ result, disturbed }: Run): boolean => !!result && !disturbed && !faultOf(result);

export function countsOf({ tests }: RunResult): string {
  if (!tests || tests.partial) return "";
  const others = (["failed", "skipped"] as const).filter((kind) => tests[kind]).map((kind) => `${tests[kind]} ${kind}`);
  return ` (${[`${tests.passed} passed`, ...others].join(", ")})`;
}

export const FLAKY = "; flaky: it also failed on this tree";

export const quoted = (command: string): string => `\`${showCommand(command)}\``;

/** The latest run of `command` in the worktree on the current tree. */
export function latestRun({ record, tree }: Situation, command: string): Timed<Run> | undefined {
  return record.runsOf(command, "worktree", tree).at(-1);
}

/** Met when `command` passes on the current tree. `excuse` may find a failed run acceptable. */
export function passesNow(
  situation: Situation,
  command: string,
  excuse?: (result: RunResult) => Verdict | undefined,
): Verdict {
  const runs = situation.record.runsOf(command, "worktree", situation.tree), run = runs.at(-1);
  const again = awaiting({ kind: "run", command }, `${quoted(command)} has not run on this tree`);
  if (!run?.result) return again;
  if (passed(run)) {
    const flaky = runs.some((earlier) => !earlier.disturbed && !passed(earlier));
    return met(
      `${quoted(command)} passed${countsOf(run.result)}${flaky ? FLAKY : ""}`,
    );
  }
  const verdict = run.disturbed
    ? disturbed(command, run.disturbed)
    : excuse?.(run.result) ?? failed(command, run.result);
  return verdict.status === "unmet" && run.at < situation.retryBefore ? again : verdict;
}

export function failed(command: string, result: RunResult, fault = faultOf(result)): Verdict {
  const detail = `${quoted(command)}: ${fault}`;
  const hint = couldNotStart(result)
    ? "A program is missing: Assay has Claude Code's environment, with no shell profile or activated venv. "
    : "";
  const text =
    `${detail}. ${hint}Fix the cause, then call \`next\`. If the command itself is wrong, amend the \`plan\`.`;
  return unmet(detail, { by: "model", text, log: result.tail });
}

function disturbed(command: string, paths: string[]): Verdict {
  const detail = `${someOf(paths)} changed during the run of ${quoted(command)}, so the run does not count`;
  const text = `${detail}. Call \`next\` again, and edit nothing while it runs. ` +
    "If the run itself writes those files, have git ignore them (and `git rm --cached` tracked ones), or amend the plan.";
  return unmet(detail, { by: "model", text });
}

/** The chain's test files that `command` runs, as far as its words tell: those that it names, or else all. */
export function testFilesOf({ inspection }: Situation, command: string): string[] {
  const named = (command.match(/[\w./-]+\.\w+/g) ?? []).filter(isTestPath).map((path) => basename(path));
  return inspection?.testFiles.filter((path) => named.length === 0 || named.includes(basename(path))) ?? [];
}

type ScratchTask = Extract<Task, { kind: "scratch" }>;

export function contentOf({ tree, withTests }: ScratchTask, tests = ""): string {
  return withTests && tests ? `${tree}+${tests}` : tree;
}

/** The run that `task` would make, unless it has yet to be made or tried again. */
export function scratchRun({ record, inspection, retryBefore }: Situation, task: ScratchTask): Run | undefined {
  const run = record.runsOf(task.command, task.where, contentOf(task, inspection?.tests)).at(-1);
  return run?.unavailable && run.at < retryBefore ? undefined : run;
}

function baseCannotRun(id: string, why: string, log?: string): Verdict {
  const detail = `the base cannot be run: ${why}`;
  const text =
    `Assay cannot show that the check fails without your change, because ${detail}. If it needs a file that git ignores or that predates the session, ` +
    `\`git add -f\` that file and call \`next\`. Otherwise only the user can waive it: ${
      callDecide("waive", id)
    }. Add "repository":true if it will never run in this repository.`;
  return { ...unmet(detail, { by: "person", text, log }), needsBase: true };
}

/**
 * Met when `command` fails on `tree` with the chain's tests laid over it. The same command must pass on a copy of the
 * current tree: otherwise it is the copy that fails, and the failure shows nothing.
 */
export function failsOn(situation: Situation, id: string, command: string, tree: string, ifPasses: Verdict): Verdict {
  const before: ScratchTask = { kind: "scratch", command, where: "scratch", tree, withTests: true };
  const run = scratchRun(situation, before);
  if (!run) return awaiting(before);
  if (run.unavailable) return baseCannotRun(id, run.unavailable);
  if (passed(run)) return ifPasses;
  const files = testFilesOf(situation, command);
  if (files.length > 0 && files.every((path) => situation.inspection!.hollow.includes(path))) {
    const detail = `${someOf(files)} asserts nothing, so its failure on the base shows nothing`;
    return unmet(detail, { by: "model", text: `${detail}. Make it check the behaviour, then call \`next\`.` });
  }
  if (situation.record.runsOf(command, "control").some(passed)) {
    return met(`${quoted(command)} fails without the change (${faultOf(run.result!)})`);
  }
  const control = situation.record.runsOf(command, "control", situation.tree).at(-1);
  if (!control || control.at < situation.retryBefore) {
    return awaiting({ kind: "scratch", command, where: "control", tree: situation.tree });
  }
  const why = control.unavailable ?? `${quoted(command)} fails in a copy of the project even with the change`;
  return baseCannotRun(id, why, control.result?.tail);
}
