import { existsSync } from "node:fs";
import type { HookEvent } from "../../claude/event.ts";
import type { Reply } from "../../claude/reply.ts";
import { contextTokens } from "../../claude/transcripts/context.ts";
import type { Route } from "../../config/session-settings.ts";
import type { Worktree } from "../../git/worktree.ts";
import type { Services } from "../services.ts";

/** The client compacts by itself somewhat later, at a moment that nobody chose. */
const NUDGE_AT = 0.7;

/** Approving a plan and clearing the context fires no tool event. The new session begins with these words. */
const PLAN_HANDED_OVER = "Implement the following plan:";

export const ZEN = "Zen replies are on: the result first, at most eight lines, and one next step at the end.";

const callRoute = (route: string): string =>
  `call Assay's \`do\` tool with {"operation":"route","input":{"route":"${route}"}}`;

const ASK_ROUTE = "Assay: before you edit, ask the user once how to deliver this plan: `build` (proven and reviewed " +
  "here), `autopilot` (on to a pull request), `stepwise` (each step verified) or `direct` (without Assay). " +
  `If they have said so already, do not ask. Then ${callRoute("…")}.`;

async function afterPlanMode(
  { modes, chains }: Services,
  { payload: { session_id: session }, client }: HookEvent,
  route: Route,
): Promise<string | undefined> {
  if (route === "direct" || chains.ofSession(session).some(({ concluded }) => !concluded)) return undefined;
  if (route !== "ask") return `Assay: this plan goes by the route ${route}. Before you edit, ${callRoute(route)}.`;
  if (modes.of(session).askedRoute) return undefined;
  await modes.set(session, { askedRoute: true, pid: client.pid });
  return ASK_ROUTE;
}

async function nudge({ modes }: Services, { payload }: HookEvent): Promise<Reply | undefined> {
  const { session_id: session, transcript_path: transcript } = payload;
  const size = payload.context_window?.context_window_size;
  const tokens = size && transcript && existsSync(transcript) && contextTokens(transcript);
  if (!tokens) return undefined;
  const full = tokens / size >= NUDGE_AT;
  if (full === (modes.of(session).nudged ?? false)) return undefined;
  await modes.set(session, { nudged: full });
  const notice = `Assay: the context is ${Math.min(100, Math.round(100 * tokens / size))}% full. ` +
    "/compact or /clear at a good moment; an open chain survives both.";
  return full ? { notice } : undefined;
}

/** What a session's switches add to an event. With none set, a prompt gets nothing. */
export async function onModeEvent(
  services: Services,
  event: HookEvent,
  worktree: Worktree | undefined,
): Promise<Reply | undefined> {
  const { payload, client } = event, { hook_event_name: name, session_id: session } = payload, { modes } = services;
  if (name === "SessionStart" && client.pid && ["clear", "fork"].includes(payload.source ?? "")) {
    await modes.inherit(session, client.pid);
  }
  const prompted = name === "UserPromptSubmit";
  const planned = prompted
    ? payload.prompt?.startsWith(PLAN_HANDED_OVER)
    : name === "PostToolUse" && payload.tool_name === "ExitPlanMode";
  if (payload.agent_id || !prompted && !planned && name !== "Stop") return undefined;
  const { config } = services.configs.for(worktree?.root),
    { zen = config.zen, route = config.route } = modes.of(session);
  if (name === "Stop") return config.contextNudge ? await nudge(services, event) : undefined;
  const texts = [planned && worktree && await afterPlanMode(services, event, route), prompted && zen && ZEN];
  return { context: texts.filter(Boolean).join("\n") || undefined };
}
