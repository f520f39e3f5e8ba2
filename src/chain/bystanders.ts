import { basename } from "node:path";
import { CACHE, looksLikeOutput } from "../core/file-kinds.ts";
import type { UntrackedFile } from "../git/snapshot.ts";
import { isTrackerPath } from "../git/tracker-files.ts";
import { isTest } from "./inspect.ts";
import { commandsOf } from "./plan.ts";
import type { ChainRecord } from "./record.ts";

/** A run may write these, but they are meant to be committed, so they join the change. */
export const COMMITTED_OUTPUT = /(\.lock|-lock\.(json|yaml)|(^|\/)go\.sum|\.snap)$/;

/** Whether an untracked file is no part of the change, and so stays out of the tree id. */
export function isBystander(record: ChainRecord, { path, changedAt }: UntrackedFile): boolean {
  // The tree has the base's definitions, whatever the worktree holds.
  if (isTrackerPath(path)) return false;
  // A test that the approved plan names belongs to the change, however old it is.
  const isNamed = () =>
    commandsOf(record.plan).some((command) => command.includes(basename(path))) && isTest(record, path);
  // A file in a folder that was moved keeps its times, and shows only by its new path.
  if (changedAt < record.opened.sessionStartedAt && record.foundAside?.has(path) !== false) return !isNamed();
  if (record.written.has(path)) return false;
  if (looksLikeOutput(path) && record.foundAside?.has(path)) return true;
  // A run's output that changes between runs may be someone's edit, unless its name says otherwise.
  return CACHE.test(path) || record.outputs.has(path) && (changedAt <= record.outputsAt || looksLikeOutput(path));
}

/**
 * What a run shows about untracked files. `made` are its outputs. A file that was there before counts only if it is
 * named as output, and so does a new one while the session's shell was busy too: otherwise an edit during the run would
 * take source out of the review. `edited` are earlier outputs that someone else changed, and that it did not write again.
 */
export function sortOutputs(
  record: ChainRecord,
  before: readonly UntrackedFile[],
  after: readonly UntrackedFile[],
  shellWasBusy: boolean,
): { made: string[]; edited: string[] } {
  const earlier = new Map(before.map(({ path, changedAt }) => [path, changedAt]));
  const made: string[] = [], edited: string[] = [];
  for (const file of after) {
    const { path } = file, touched = earlier.get(path) !== file.changedAt;
    if (record.written.has(path) || isTrackerPath(path) || CACHE.test(path) || COMMITTED_OUTPUT.test(path)) continue;
    if (record.outputs.has(path)) {
      if (!touched && !isBystander(record, file)) edited.push(path);
    } else if (touched && (looksLikeOutput(path) || !earlier.has(path) && !shellWasBusy)) made.push(path);
  }
  return { made, edited };
}
