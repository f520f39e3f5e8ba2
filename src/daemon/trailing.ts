import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { HookEvent } from "../claude/event.ts";
import type { Reply } from "../claude/reply.ts";
import type { Worktree } from "../git/worktree.ts";
import { MINUTE, type Sighting } from "../trail/facts.ts";
import { log } from "./log.ts";
import type { Services } from "./services.ts";
import { saveHandoff } from "./trail/handoff.ts";
import { Trail } from "./trail/trail.ts";

/** How long a stopping daemon waits for handoffs that are being saved. */
const HANDOFF_GRACE_MS = 2000;

/** Connects hook events to the session trail. A fault in the trail never reaches a session or its guards. */
export class Trailing {
  private opened?: Trail;
  private fault?: unknown;
  private handoffs: Promise<unknown> = Promise.resolve();
  private timer?: ReturnType<typeof setInterval>;

  constructor(private readonly services: Services) {}

  get trail(): Trail {
    if (!this.opened) throw this.fault;
    return this.opened;
  }

  async start(): Promise<void> {
    try {
      const trail = this.opened = await Trail.open(this.services);
      const tidy = () => this.services.later(() => trail.tidy());
      this.timer = setInterval(tidy, MINUTE);
      tidy();
    } catch (error) {
      log(this.services.home, this.fault = error);
    }
  }

  async stop(): Promise<void> {
    clearInterval(this.timer);
    await Promise.race([this.handoffs, sleep(HANDOFF_GRACE_MS)]);
    await this.opened?.close();
  }

  /** Sees every hook event, on the hook path: anything slow goes through `services.later`. */
  on(event: HookEvent, worktree: Worktree | undefined): Reply | undefined {
    const trail = this.opened, { payload } = event;
    if (!trail) return undefined;
    try {
      trail.noteConfigDir(event.client.configDir);
      this.record(trail, event, worktree);
    } catch (error) {
      log(this.services.home, error);
    }
    return trail.messenger.replyTo(payload, worktree);
  }

  private record({ recorder, keeper }: Trail, event: HookEvent, worktree: Worktree | undefined): void {
    const { hook_event_name: name, session_id: id, agent_id: agent } = event.payload;
    const before = recorder.sightings.get(id)?.worktree, sighting = recorder.see(event, worktree);
    if (name === "SessionEnd" || name === "StopFailure") {
      this.handoffs = this.handoffs.then(() => sleep(0)).then(() => this.leaveHandoff(sighting))
        .catch((error) => log(this.services.home, error));
    }
    if (name === "SessionEnd") keeper.letGo(sighting);
    else if (!agent && (name === "SessionStart" || name === "UserPromptSubmit" || sighting.worktree !== before)) {
      if (this.services.configs.for(undefined).config["trail.worktreeKeep"]) keeper.hold(sighting, event, worktree);
    }
  }

  /** The client deletes old transcripts and worktrees, so the brief is saved while both are there. */
  private async leaveHandoff({ id, cwd, transcript }: Sighting): Promise<void> {
    if (!transcript || !existsSync(transcript)) return;
    const session = await this.trail.ask({ services: this.services, cwd, only: transcript }, "find", id, false);
    if (session?.id === id) await saveHandoff(this.services, session);
  }
}
