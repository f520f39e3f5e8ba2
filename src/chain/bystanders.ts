import type { UntrackedFile } from "../git/snapshot.ts";
import type { ChainRecord } from "./record.ts";

/** Written by tools as a matter of course, whoever runs them. */
const CACHE = /(^|\/)(__pycache__|\.(pytest|mypy|ruff)_cache|\.nyc_output|node_modules)\/|(^|\/)\.DS_Store$/;

const OUTPUT_FOLDER = /(^|\/)(coverage|htmlcov|test-(results|reports)|surefire-reports|playwright-report)\//;
const OUTPUT_FILE =
  /(^|\/)(\.coverage|lcov\.info|(TEST-|junit|coverage|report|results|test-)[^/]*\.(xml|json|txt|html|out))$|\.(log|tap|lcov|tsbuildinfo)$/;

/** Whether a name is one that test runs use for what they write. */
export function looksLikeOutput(path: string): boolean {
  return OUTPUT_FOLDER.test(path) || OUTPUT_FILE.test(path);
}

/** Whether an untracked file is no part of the change, and so stays out of the tree id. */
export function isBystander(record: ChainRecord, { path, changedAt }: UntrackedFile): boolean {
  if (changedAt < record.opened.sessionStartedAt) return true;
  if (record.written.has(path)) return false;
  // A run's output that changes between runs may be someone's edit, unless its name says otherwise.
  return CACHE.test(path) || record.outputs.has(path) && (changedAt <= record.outputsAt || looksLikeOutput(path));
}

/**
 * The files that a run made. One that was there before counts only if it is known or named as output: otherwise
 * an edit to a new source file during the run would take that file out of the review.
 */
export function outputsOf(
  record: ChainRecord,
  before: readonly UntrackedFile[],
  after: readonly UntrackedFile[],
): string[] {
  const earlier = new Map(before.map(({ path, changedAt }) => [path, changedAt]));
  return after.filter(({ path, changedAt }) =>
    !record.outputs.has(path) && !record.written.has(path) && !CACHE.test(path) &&
    (!earlier.has(path) || earlier.get(path) !== changedAt && looksLikeOutput(path))
  ).map(({ path }) => path);
}
