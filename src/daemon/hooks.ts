import { type HookEvent, parseHookMessage } from "../claude/event.ts";
import { TOOL_PREFIX } from "../claude/names.ts";
import { mergeReplies, renderReply, type Reply } from "../claude/reply.ts";
import { findWorktree } from "../git/worktree.ts";
import { despiteStoreFault } from "../store/fault.ts";
import { announceCall } from "./calls.ts";
import { answerCanary, CANARY_SESSION } from "./canary.ts";
import { log } from "./log.ts";
import { onModeEvent } from "./modes/hooks.ts";
import { TOOLS } from "./operations/index.ts";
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

  let reply = mergeReplies(await services.guarding.on(event, worktree), services.trailing.on(event, worktree));
  if (name === "SessionStart" || name === "UserPromptSubmit") {
    reply = mergeReplies(reply, { notice: services.configNotices.for(services.configs.for(worktree?.root), session) });
  }
  if (reply?.decision?.verdict === "deny") return reply;
  if (name !== "PreToolUse") {
    reply = mergeReplies(
      reply,
      await onModeEvent(services, event, worktree).catch((error) => void log(services.home, error)),
    );
  }
  const own = name === "PreToolUse" && tool.startsWith(TOOL_PREFIX) && TOOLS.get(tool.slice(TOOL_PREFIX.length));
  const chainReply = mergeReplies(reply, await services.chainHooks.on(event, worktree).catch(despiteStoreFault));
  // A turn that is held has not ended, and the person is not there to be told of a version.
  const isHeld = name === "Stop" && chainReply?.context;
  if (name !== "PreToolUse") {
    return mergeReplies(chainReply, isHeld ? undefined : await services.tracking.on(event, worktree));
  }
  // The person must see the daemon's own question, whatever else wants to ask.
  return own ? mergeReplies(await announceCall(services, own, payload), chainReply) : chainReply;
}
