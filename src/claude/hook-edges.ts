import type { Edge, Sighting } from "../trail/facts.ts";
import { textOf } from "../trail/files.ts";
import type { HookEvent } from "./event.ts";

/** `/clear` and `/branch` end one session and start the next at once. */
const SUCCESSION_MS = 30_000;

/** The link between sessions or agents that a hook event shows, if any. */
export function edgeOf(
  { payload, client }: HookEvent,
  seen: ReadonlyMap<string, Sighting>,
  at: number,
): Edge | undefined {
  const { hook_event_name: event, session_id: id, source, agent_id: agent } = payload;
  if (event !== "SessionStart" && event !== "SubagentStart" && payload.tool_name !== "Agent") return undefined;
  const known = { at, source: "hook", inferred: false } as const;
  if (event === "SubagentStart" && agent) {
    return { ...known, kind: "subagent", from: id, to: agent, how: event, note: payload.agent_type };
  }
  const { agentId, agentType } = (payload.tool_response ?? {}) as Record<string, unknown>;
  if (agent && textOf(agentId)) {
    const note = textOf(agentType);
    return { ...known, kind: "subagent", from: agent, to: agentId as string, how: "its Agent call", note };
  }
  if (event !== "SessionStart") return undefined;
  if (source === "resume" || source === "compact") return { ...known, kind: source, from: id, to: id, how: event };
  if (source !== "clear" && source !== "fork") return undefined;

  // No payload names the predecessor. It is the session that the same process ran until now.
  const ranBefore = (other: Sighting) =>
    other.id !== id && other.configDir === client.configDir && other.process?.pid === client.pid &&
    (other.state === "ended" ? at - other.stateAt < SUCCESSION_MS : client.pid && source === "clear");
  const [previous] = [...seen.values()].filter(ranBefore).sort((a, b) => b.stateAt - a.stateAt);
  if (!previous || !client.pid && source === "fork") return undefined;
  const how = client.pid
    ? `${source === "fork" ? "/branch" : "/clear"} in the same process`
    : "it ended as this one began";
  return { ...known, kind: source, from: previous.id, to: id, how, inferred: !client.pid };
}
