import { MOST_NAMES, STOPPED, type Tally, tally, totalOf } from "./tally.ts";

export interface TestCounts {
  passed: number;
  failed: number;
  skipped: number;
  /** Stable names of all failed tests. Absent unless they account for the whole failure. */
  failures?: string[];
  /** Why `failures` is absent. */
  unnamed?: string;
  /** More tests may exist than were counted (plain `go test`, a crash), so the totals cannot be compared. */
  partial?: boolean;
}

export interface Circumstances {
  /** Null after a timeout or a cancellation. */
  exitCode: number | null;
  /** The command, and the package scripts that it ran. */
  commands: string[];
  /** Removes what would differ between checkouts, and secrets. */
  clean(text: string): string;
}

const FAIL_FAST = /(?:^|\s)(?:--bail(?![= ](?:0|false))|--?fail-?fast)\b|\bmocha\b.* -b\b|\bunittest\b.* -f\b/;
const FILTERED = /[^|]\|&? *(?:tail|head|grep)\b/;
const TEST_STEP =
  /^\W*(?:\w+=\S* )*(?:npx |uv run |poetry run |python3? -m )?(?:(?:npm|pnpm|yarn|bun|go|cargo|deno|make|\S*mvnw?|\S*gradlew?)\b.* test|node .*--test|pytest|jest|vitest|mocha|unittest)\b/;

const IDLE_STEP = /^\W*($|(echo|printf|cd|rm|cat|exit|true|fi|done)\b|\w+=\S*\s*$)/;

/** One set of counts from what the log and the report files said, with no run counted twice. */
export function combine(
  logged: Tally[],
  filed: Tally[],
  run: Circumstances,
): { tests?: TestCounts; reportError?: string } {
  logged = logged.map(ifCountable), filed = filed.map(ifCountable);
  if (run.commands.some((command) => FILTERED.test(command))) logged = logged.map(asFiltered);
  const all = [...logged, ...filed], runs = distinct(logged, filed);
  // After a timeout every report is cut short, and the timeout is the news.
  const error = run.exitCode === null ? undefined : all.find(({ error }) => error)?.error;
  const result = error ? { reportError: run.clean(error) } : {};
  const partial = runs.some((it) => it.partial || it.error) || run.exitCode === null;
  if (runs.length === 0 || partial && totalOf(runs) === 0) return result;

  const sum = (key: "passed" | "failed" | "skipped"): number => runs.reduce((total, it) => total + it[key], 0);
  const counts = { passed: sum("passed"), failed: sum("failed"), skipped: sum("skipped"), ...partial && { partial } };
  const unnamed = error ? "a report is incomplete" : whyUnnamed(all, runs, run);
  if (unnamed) return { ...result, tests: { ...counts, unnamed } };
  const names = runs.flatMap((it) => it.failed > 0 ? it.failures : []).map((name) => name.replace(/\s+/g, " "));
  return { tests: { ...counts, failures: names.length ? numbered(run.clean(names.join("\n")).split("\n")) : [] } };
}

const isCount = (value: number): boolean => Number.isInteger(value) && value >= 0 && value < 1e9;

/** A negative number of failures in one report would cancel those of another. */
function ifCountable(run: Tally): Tally {
  if ([run.passed, run.failed, run.skipped].every(isCount)) return run;
  return tally(run.runner, { partial: true, error: `The ${run.runner} results hold a number that is not a count.` });
}

/** Cargo and Go print no grand total, so part of their log shows only part of the tests. */
function asFiltered(run: Tally): Tally {
  if (run.runner !== "cargo" && run.runner !== "go") return run;
  return { ...run, partial: true, unnamed: run.unnamed ?? "the command filters its output" };
}

/** A run may show in the log and in one or more files. For each runner, the fullest account stands. */
function distinct(logged: Tally[], filed: Tally[]): Tally[] {
  const byRunner = (runs: Tally[]): Map<string, Tally[]> => Map.groupBy(runs, ({ runner }) => runner);
  const accounts = byRunner(logged);
  for (const [runner, runs] of byRunner(filed)) {
    // Where the format does not name its runner, the same totals mean the same run.
    const isAnonymous = (name: string): boolean => name === "junit" || name === "tap";
    const twin = accounts.has(runner)
      ? runner
      : [...accounts].find(([other, others]) =>
        (isAnonymous(runner) || isAnonymous(other)) &&
        (totalOf(others) === totalOf(runs) || others.every(({ partial }) => partial))
      )?.[0];
    if (!twin || totalOf(runs) >= totalOf(accounts.get(twin)!)) accounts.set(twin ?? runner, runs);
  }
  return [...accounts.values()].flat();
}

function whyUnnamed(all: Tally[], runs: Tally[], { exitCode, commands }: Circumstances): string | undefined {
  const failing = runs.filter(({ failed }) => failed > 0);
  if (exitCode === 0 && failing.length === 0) return undefined;
  if (exitCode === null) return "the run did not finish";
  const given = all.find(({ unnamed }) => unnamed)?.unnamed;
  if (given) return given;
  if (failing.length === 0) return "the command failed although no test did";
  if (failing.reduce((sum, { failed }) => sum + failed, 0) >= MOST_NAMES) return "too many tests failed";
  if (failing.some((it) => it.failures.length < (it.namesNeeded ?? it.failed))) return "the output does not name them";
  // Mocha's exit code is its number of failures.
  if (exitCode >= 126 && exitCode > totalOf(runs)) return "the command was killed, or part of it could not start";
  if (commands.some((command) => FAIL_FAST.test(command))) return STOPPED;
  if (all.some(({ runner }) => runner === "gradle modules") && !commands[0].includes("--continue")) {
    return "Gradle stopped at the first failing module; add --continue to the command";
  }
  const steps = Math.max(...commands.map((it) => it.split("&&").filter((step) => TEST_STEP.test(step)).length));
  if (steps > runs.length) return "a failure kept the test commands after && from running";
  if (commands.some(goesOnAfterTests)) return "a step after the tests could fail unseen; make that step a criterion";
}

function goesOnAfterTests(command: string): boolean {
  const steps = command.split(/&&|;|\n/), last = steps.findLastIndex((step) => TEST_STEP.test(step));
  return last >= 0 && steps.slice(last + 1).some((step) => !IDLE_STEP.test(step));
}

/** A second failure under a known name is a new failure. */
function numbered(names: string[]): string[] {
  const seen = new Map<string, number>();
  return names.sort().map((name) => {
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return seen.get(name) === 1 ? name : `${name} (${seen.get(name)})`;
  });
}
