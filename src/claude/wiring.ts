// How a plugin folder hands hook events and tool calls to Assay.
import { VERSION } from "../core/self.ts";

/** The events that the shim reports, each with its tool matcher. Every one costs the user a process. */
const EVENTS: Record<string, string | undefined> = {
  SessionStart: undefined,
  SessionEnd: undefined,
  UserPromptSubmit: undefined,
  PreToolUse: undefined,
  PostToolUse: "^(Agent|Bash|PowerShell|Write|Edit|NotebookEdit|ExitPlanMode|mcp__.*)$",
  PostToolUseFailure: "^(Agent|Bash|PowerShell|mcp__.*)$",
  SubagentStart: undefined,
  SubagentStop: undefined,
  Stop: undefined,
  StopFailure: undefined,
  Notification: undefined,
  ConfigChange: undefined,
};

/** Longer than the shim's own deadlines, so that the shim always has the last word. */
const HOOK_TIMEOUT_SECONDS = 60;

function hooksFile(): unknown {
  const hooks = Object.entries(EVENTS).map(([event, matcher]) => {
    // With `args`, the client starts the shim directly instead of through a shell.
    const command = { command: "${CLAUDE_PLUGIN_ROOT}/hooks/shim.sh", args: [event] };
    return [event, [{ matcher, hooks: [{ type: "command", ...command, timeout: HOOK_TIMEOUT_SECONDS }] }]];
  });
  return { hooks: Object.fromEntries(hooks) };
}

const MANIFEST = {
  name: "assay",
  version: VERSION,
  description: "Takes a plan to a proven, reviewed change, and guards every tool call on the way",
  author: { name: "The Assay authors" },
  license: "MIT",
};

/** The JSON files, by their path in the plugin. `deno task generate` writes them into plugin/ too. */
export const WIRING: Record<string, unknown> = {
  ".claude-plugin/plugin.json": MANIFEST,
  "hooks/hooks.json": hooksFile(),
  ".mcp.json": { mcpServers: { assay: { command: "${CLAUDE_PLUGIN_ROOT}/assay", args: ["mcp"] } } },
};
