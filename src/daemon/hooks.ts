import { type HookEvent, parseHookMessage } from "../claude/event.ts";
import { TOOL_PREFIX } from "../claude/names.ts";
import { mergeReplies, renderReply, type Reply } from "../claude/reply.ts";
import { findWorktree, type Worktree } from "../git/worktree.ts";
import { despiteStoreFault } from "../store/fault.ts";
import { announceCall } from "./calls.ts";
import { answerCanary, CANARY_SESSION } from "./canary.ts";
import { log } from "./log.ts";
import { onModeEvent } from "./modes/hooks.ts";

import type { Services } from "./services.ts";

/** Answers one message from the shim with the hook's standard output. */
export async function answerHook(services: Services, message: string): Promise<string> {
  const event = parseHookMessage(message);
  return renderReply(event.payload.hook_event_name, await dispatch(services, event));
}

async function dispatch(services: Services, event: HookEvent): Promise<Reply | undefined> {
  const { payload } = event, { hook_event_name: name, tool_name: tool = "", session_id: session } = payload;
  if (session === CANARY_SESSION) return await answerCanary(services, payload.cwd);
  const worktree = findWorktree(payload.cwd);
  const movedOn = !payload.agent_id && (name === "Stop" || name === "PreToolUse" && tool === "Bash");
  if (movedOn && services.tickets.hasQuestions(session)) {
    await services.tickets.voidQuestions(session).catch(despiteStoreFault);
  }

  if (worktree) await services.arrivals.note(event, worktree)?.catch(despiteStoreFault);

  const guarded = mergeReplies(await services.guarding.on(event, worktree), services.trailing.on(event, worktree));
  if (guarded?.decision?.verdict === "deny") return guarded;
  if (name !== "PreToolUse") return mergeReplies(guarded, await accompany(services, event, worktree));

  const own = tool.startsWith(TOOL_PREFIX) &&
    (await import("./operations/index.ts")).TOOLS.get(tool.slice(TOOL_PREFIX.length));
  const reply = mergeReplies(guarded, await services.chainHooks.on(event, worktree).catch(despiteStoreFault));
  // The person must see the daemon's own question, whatever else wants to ask.
  return own ? mergeReplies(await announceCall(services, own, payload), reply) : reply;
}

/** What Assay says of its own accord. After `assay off` that is nothing, though it keeps its records. */
async function accompany(services: Services, event: HookEvent, worktree?: Worktree): Promise<Reply | undefined> {
  const { hook_event_name: name, session_id: session } = event.payload, config = services.configs.for(worktree?.root);
  const begins = name === "SessionStart" || name === "UserPromptSubmit";
  let reply = mergeReplies(
    begins && !config.offHere ? { notice: services.configNotices.for(config, session) } : undefined,
    await onModeEvent(services, event, worktree).catch((error) => void log(services.home, error)),
  );
  reply = mergeReplies(reply, await services.chainHooks.on(event, worktree).catch(despiteStoreFault));
  if (config.offHere) return undefined;
  // A turn that is held has not ended, and the person is not there to be told of a version.
  const isHeld = name === "Stop" && reply?.context;
  return isHeld ? reply : mergeReplies(reply, await services.tracking.on(event, worktree));
}
