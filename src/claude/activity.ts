import type { State } from "../trail/facts.ts";
import type { Payload } from "./event.ts";

interface Activity {
  state: State;
  waitingFor?: string;
}

const WORKING: Activity = { state: "working" }, IDLE: Activity = { state: "idle" };
const ASKING = new Map([
  ["AskUserQuestion", "a question"],
  ["ExitPlanMode", "plan approval"],
  ["permission_prompt", "permission prompt"],
  ["elicitation_dialog", "a question"],
]);

/** What a hook event says that its session is doing now; undefined if it says nothing new. */
export function activityOf(payload: Payload, before: State): Activity | undefined {
  const { hook_event_name: event, notification_type: notification } = payload;
  const waitingFor = ASKING.get((event === "PreToolUse" ? payload.tool_name : notification) ?? "");
  if (waitingFor) return { state: "waiting", waitingFor };
  switch (event) {
    case "SessionStart":
      return payload.source === "compact" && before !== "ended" ? undefined : IDLE;
    case "SessionEnd":
      return { state: "ended" };
    case "Stop":
      return payload.background_tasks?.some((task) => task.agent_type && task.status === "running") ? WORKING : IDLE;
    case "StopFailure":
      return payload.error === "rate_limit" ? { state: "stalled" } : IDLE;
    case "Notification":
      return notification === "idle_prompt" && before !== "stalled" ? IDLE : undefined;
    case "PreToolUse":
      // A subagent in the background works on while the person is being asked.
      return payload.agent_id && before === "waiting" ? undefined : WORKING;
    case "UserPromptSubmit":
    case "PostToolUse":
    case "PostToolUseFailure":
      return WORKING;
  }
}
