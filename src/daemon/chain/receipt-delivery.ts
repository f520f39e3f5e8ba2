import { pushReceipts, resolveCommit } from "../../chain/receipt/store.ts";
import type { HookEvent } from "../../claude/event.ts";
import type { Reply } from "../../claude/reply.ts";
import { readNote } from "../../git/notes.ts";
import { currentBranch, findWorktree, type Worktree } from "../../git/worktree.ts";
import { destinationsOf } from "../../guards/delivery/pushes.ts";
import { effectsOf } from "../../guards/effects/effects-of.ts";
import { log } from "../log.ts";
import type { Services } from "../services.ts";

/** Well inside the shim's deadline. A slower push goes on unwatched. */
const WAIT_MS = 6000;

async function followPush(
  services: Services,
  { payload, client }: HookEvent,
  worktree?: Worktree,
): Promise<Reply | undefined> {
  const surroundings = { cwd: payload.cwd, home: client.home, tmpdir: client.tmpdir, worktree };
  for (const call of effectsOf({ tool: "Bash", input: payload.tool_input ?? {} }, surroundings).git) {
    const pushed = call.subcommand === "push" && findWorktree(call.cwd ?? payload.cwd);
    if (!pushed || services.configs.for(pushed.root).offHere) continue;
    if (!(await services.chains.current(pushed))?.concluded) continue;
    if (await readNote(pushed.root, (await resolveCommit(pushed.root, "HEAD")).tree) === undefined) continue;
    const destinations = await destinationsOf(call, pushed, await currentBranch(pushed));
    for (const remote of new Set(destinations.map(({ remote }) => remote))) {
      const notice = await pushReceipts(pushed.root, remote);
      if (notice) return { notice };
    }
  }
}

/** After a session has pushed a chain's finished tree, its receipt follows to the same remote. */
export function deliverReceipt(services: Services, event: HookEvent, worktree?: Worktree): Promise<Reply | undefined> {
  const pushing = followPush(services, event, worktree).catch((error) => void log(services.home, error));
  return Promise.race([pushing, new Promise<undefined>((resolve) => setTimeout(() => resolve(undefined), WAIT_MS))]);
}
