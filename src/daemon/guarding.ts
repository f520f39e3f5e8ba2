import type { HookEvent } from "../claude/event.ts";
import type { Reply } from "../claude/reply.ts";
import type { Verdict } from "../guards/guard.ts";
import type { Worktree } from "../git/worktree.ts";
import type { CallContext } from "./operation.ts";
import type { Services } from "./services.ts";

/** Connects hook events to the guards. */
export class Guarding {
  constructor(private readonly services: Services) {}

  async start(): Promise<void> {}

  /** Sees every hook event. */
  on(_event: HookEvent, _worktree: Worktree | undefined): Promise<Reply | undefined> | undefined {
    return undefined;
  }

  /** The verdict on a shell command that is not being run now. It has no side effects. */
  screen(_command: string, _context: CallContext): Promise<Verdict | undefined> {
    return Promise.resolve(undefined);
  }
}

/** The same guards for when there is no daemon, and perhaps no usable state folder. */
export function guardWithoutDaemon(_home: string, _event: HookEvent): Promise<Reply | undefined> {
  return Promise.resolve(undefined);
}
