import type { HookEvent } from "../claude/event.ts";
import type { Reply } from "../claude/reply.ts";
import type { Worktree } from "../git/worktree.ts";
import type { Services } from "./services.ts";

export class ChainHooks {
  constructor(private readonly services: Services) {}

  on(_event: HookEvent, _worktree: Worktree | undefined): Promise<Reply | undefined> | undefined {
    return undefined;
  }
}
