// An opt-in journal of which files each session changed. It holds no prompt and no content, and stays on this machine.
import { entryAt } from "../../core/files.ts";
import { gitFields } from "../../git/run.ts";
import { FILE_CLOCK_TICK_MS, readStatus } from "../../git/snapshot.ts";
import { isTrackerPath } from "../../git/tracker-files.ts";
import { currentBranch, headCommit, type Worktree } from "../../git/worktree.ts";
import type { Shelf } from "../../tracker/shelf.ts";
import type { Services } from "../services.ts";

const MAX_PATHS = 1000;

export interface Beat {
  session: string;
  branch: string;
  startedAt: number;
  endedAt: number;
  /** The feature of its goal or chain. */
  feature?: string;
  paths: string[];
}

export const pulseSwitch = ({ tracking }: Services, { commonDir }: Worktree): Shelf<boolean> =>
  tracking.shelf(commonDir, "pulse-switch");

export const beats = ({ tracking }: Services, { commonDir }: Worktree): Shelf<Beat> =>
  tracking.shelf(commonDir, "pulse");

export async function notePulse(services: Services, worktree: Worktree, session: string): Promise<void> {
  if (!await pulseSwitch(services, worktree).get()) return;
  const { root } = worktree,
    { at, head } = await services.arrivals.of(session, worktree),
    shelf = beats(services, worktree);
  const from = head ?? await headCommit(worktree);
  const tracked = from ? await gitFields(root, ["diff", "-z", "--name-only", "--no-renames", from, "--"]) : [];
  const untracked = (await readStatus(worktree)).untracked.map(({ path }) => path);
  const isOwn = (path: string) =>
    !isTrackerPath(path) && (entryAt(`${root}/${path}`)?.mtimeMs ?? at) > at - FILE_CLOCK_TICK_MS;
  const earlier = await shelf.get(session), goal = await services.tracking.goals.current(worktree);
  const paths = [...new Set([...earlier?.paths ?? [], ...[...tracked, ...untracked].filter(isOwn)])].slice(
    0,
    MAX_PATHS,
  );
  const feature = goal?.session === session ? goal.feature : earlier?.feature;
  if (paths.length === 0 && !feature) return;
  const branch = await currentBranch(worktree);
  await shelf.put([session, {
    session,
    branch,
    startedAt: earlier?.startedAt ?? at,
    endedAt: Date.now(),
    feature,
    paths,
  }]);
}
