import type { HookEvent } from "../claude/event.ts";
import type { Reply } from "../claude/reply.ts";
import type { Worktree } from "../git/worktree.ts";
import type { Services } from "./services.ts";

/** Connects hook events to the session trail. */
export class Trailing {
  constructor(private readonly services: Services) {}

  async start(): Promise<void> {}

  async stop(): Promise<void> {}

  /** Sees every hook event, on the hook path: anything slow goes through `services.later`. */
  on(_event: HookEvent, _worktree: Worktree | undefined): Reply | undefined {
    return undefined;
  }
}
