import { resolveCommit } from "../../chain/receipt/store.ts";
import type { HookEvent } from "../../claude/event.ts";
import type { Reply } from "../../claude/reply.ts";
import { messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { pushNotes, readNote } from "../../git/notes.ts";
import { currentBranch, findWorktree, type Worktree } from "../../git/worktree.ts";
import { destinationsOf } from "../../guards/delivery/pushes.ts";
import { effectsOf } from "../../guards/effects/effects-of.ts";
import { redact } from "../../secrets/redact.ts";
import type { Services } from "../services.ts";

/** Well inside the shim's deadline. A slower push goes on unwatched. */
const WAIT_MS = 6000;

/** Hooks are the project's code, which the daemon runs only when a person has approved it. */
const WITHOUT_HOOKS = { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "core.hooksPath", GIT_CONFIG_VALUE_0: "/dev/null" };

async function pushReceipts(services: Services, { payload, client }: HookEvent, worktree?: Worktree): Promise<void> {
  const surroundings = { cwd: payload.cwd, home: client.home, tmpdir: client.tmpdir, worktree };
  for (const call of effectsOf({ tool: "Bash", input: payload.tool_input ?? {} }, surroundings).git) {
    const pushed = call.subcommand === "push" && findWorktree(call.cwd ?? payload.cwd);
    if (!pushed || !(await services.chains.current(pushed))?.concluded) continue;
    if (await readNote(pushed.root, (await resolveCommit(pushed.root, "HEAD")).tree) === undefined) continue;
    const destinations = await destinationsOf(call, pushed, await currentBranch(pushed));
    for (const remote of new Set(destinations.map(({ remote }) => remote))) {
      await pushNotes(pushed.root, remote, WITHOUT_HOOKS);
    }
  }
}

/** After a session has pushed a chain's finished tree, its receipt follows to the same remote. */
export function deliverReceipt(services: Services, event: HookEvent, worktree?: Worktree): Promise<Reply | undefined> {
  const failed = (error: unknown): Reply => ({
    notice: `Assay could not push the receipt: ${oneLine(redact(messageOf(error)), 200)} Run \`assay receipt --push\`.`,
  });
  const pushing = pushReceipts(services, event, worktree).then(() => undefined, failed);
  return Promise.race([pushing, new Promise<undefined>((resolve) => setTimeout(() => resolve(undefined), WAIT_MS))]);
}
