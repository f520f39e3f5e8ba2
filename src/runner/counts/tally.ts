/** What one run of one test runner reported. */
export interface Tally {
  runner: string;
  passed: number;
  failed: number;
  skipped: number;
  failures: string[];
  /** How many names account for all failures, where `failed` also counts the parents of failed tests. */
  namesNeeded?: number;
  /** Why some tests may not have run or been named. */
  unnamed?: string;
  partial?: boolean;
  error?: string;
  /** It might be no more than something that a test printed. */
  isDoubtful?: boolean;
}

/** Follows a log, line by line, for the output of one runner. A tally may still be filled in until `end`. */
export type Reader = (emit: (tally: Tally) => void) => { line(text: string): void; end?(): void };

export const MOST_NAMES = 10_000;

export const NOT_LOADED = "a test file failed to build or load";
export const CRASHED = "the test runner crashed";
export const STOPPED = "the test runner stopped before it had run every test";
export const SETUP_FAILED = "a set-up hook failed, so tests did not run";

export function tally(runner: string, fields: Partial<Tally> = {}): Tally {
  return { runner, passed: 0, failed: 0, skipped: 0, failures: [], ...fields };
}

/** A run that began and never printed its summary. */
export function unfinished(runner: string): Tally {
  return tally(runner, { partial: true, unnamed: CRASHED });
}

export function totalOf(tallies: readonly Tally[]): number {
  return tallies.reduce((sum, { passed, failed, skipped }) => sum + passed + failed + skipped, 0);
}

/** The sum of the numbers before `words` in a summary such as "2 failed, 1 passed". */
export function amount(summary: string, words: string): number {
  return [...summary.matchAll(new RegExp(`(\\d+) (?:${words})\\b`, "g"))].reduce((sum, [, n]) => sum + Number(n), 0);
}

export function nameOf(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(" > ");
}

/** Collects a name, up to a number that keeps memory bounded on any log. */
export function note(names: string[] | undefined, name: string): void {
  if (names && names.length < MOST_NAMES) names.push(name);
}
