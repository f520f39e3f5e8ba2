import { isDesktopWorktree } from "../../claude/desktop.ts";
import type { HookEvent } from "../../claude/event.ts";
import type { Worktree } from "../../git/worktree.ts";
import { DAY, type Sighting } from "../../trail/facts.ts";
import { holdMarker, liftMarker } from "../../trail/handover/keep.ts";
import { isRunning } from "../../core/process.ts";
import type { Recorder } from "./recorder.ts";

/** A hold whose process is unknown lapses after this long without an event. */
const UNVERIFIED_HOLD = 3 * DAY;

/** Holds a Claude Desktop worktree's keep marker for as long as a session lives there. */
export class Keeper {
  constructor(private readonly recorder: Recorder) {}

  hold(sighting: Sighting, { client }: HookEvent, worktree: Worktree | undefined): void {
    if (!worktree || !isDesktopWorktree(worktree, client)) return;
    if (sighting.keeps !== worktree.root) this.letGo(sighting);
    holdMarker(worktree);
    sighting.keeps = worktree.root;
  }

  /** Returns whether the marker went with this hold. */
  letGo(sighting: Sighting | undefined): boolean {
    const root = sighting?.keeps;
    if (!root) return false;
    sighting.keeps = undefined;
    this.recorder.touch(sighting);
    return ![...this.recorder.sightings.values()].some(({ keeps }) => keeps === root) && liftMarker(root);
  }

  /** A session that was killed sends no event. */
  sweep(): void {
    for (const sighting of this.recorder.sightings.values()) {
      const { keeps, process, stateAt } = sighting;
      if (!keeps) continue;
      const isGone = process ? !isRunning(process.pid, process.started) : Date.now() - stateAt > UNVERIFIED_HOLD;
      if (isGone) this.letGo(sighting);
    }
  }
}
