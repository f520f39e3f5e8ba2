import { oneLine, someOf } from "../../../core/text.ts";
import type { Check } from "../../../forge/forge.ts";

/** What the forge shows for a pull request at one moment. */
export interface Sight {
  readonly checks: readonly Check[];
  readonly conflicts: boolean;
  /** Its head is not the commit that was pushed. For a moment after each push that is normal. */
  readonly moved: boolean;
}

export interface Expectation {
  /** Checks that have to pass. To be skipped or absent is not enough. */
  readonly named: readonly string[];
  /** The repository has files that set up CI. */
  readonly configured: boolean;
  readonly quietMs: number;
}

export type CiVerdict =
  | { kind: "passed" | "moved" | "conflicts" }
  | { kind: "failed"; checks: Check[] }
  | { kind: "wait" | "stuck"; why: string };

/** How many quiet periods something that ought to come is given. */
const PATIENCE = 4;
/** An outside service may say nothing of a required check until it has finished. */
const PATIENCE_FOR_REQUIRED = 20;

export const namesOf = (checks: readonly Check[]): string => oneLine(someOf(checks.map(({ name }) => name)), 400);

/** A workflow or pipeline is named only where none of the jobs explains it. */
export function having(state: Check["state"], checks: readonly Check[]): Check[] {
  const all = checks.filter((check) => check.state === state), jobs = all.filter(({ group }) => !group);
  return jobs.length > 0 ? jobs : all;
}

/** `steadyMs` is how long the sight has been the same. Checks appear late, so nothing is green at first sight. */
export function judgeCi({ checks, conflicts, moved }: Sight, expected: Expectation, steadyMs: number): CiVerdict {
  const after = (periods: number, verdict: CiVerdict, why: string): CiVerdict =>
    steadyMs >= periods * expected.quietMs ? verdict : { kind: "wait", why };
  if (moved) return after(PATIENCE, { kind: "moved" }, "the pull request does not show the commit yet");
  if (conflicts) return after(1, { kind: "conflicts" }, "the pull request may have conflicts");
  const [pending, held, failed] = (["pending", "held", "failed"] as const).map((state) => having(state, checks));
  // The jobs behind a held one never start.
  const halted = checks.some(({ group, state }) => group && state === "held");
  if (pending.length > 0 && !halted) return { kind: "wait", why: `still running: ${namesOf(pending)}` };
  if (failed.length > 0) return { kind: "failed", checks: failed };
  if (held.length > 0) {
    const why = `a person has to start or approve ${namesOf(held)}`;
    return after(1, { kind: "stuck", why }, why);
  }
  const required = having("missing", checks);
  if (required.length > 0) {
    const why = `a merge requires ${namesOf(required)}, which has not appeared`;
    return after(PATIENCE_FOR_REQUIRED, { kind: "stuck", why }, why);
  }
  const passed = having("passed", checks).filter(({ group }) => !group);
  const missing = expected.named.filter((name) => !passed.some((check) => check.name === name));
  if (missing.length > 0) {
    const why = `${oneLine(someOf(missing))} has to pass, but did not run (passed: ${namesOf(passed) || "nothing"})`;
    return after(PATIENCE, { kind: "stuck", why }, why);
  }
  if (checks.length > 0) return after(1, { kind: "passed" }, "green so far; watching for late checks");
  return after(expected.configured ? PATIENCE : 1, { kind: "passed" }, "no check has appeared yet");
}
