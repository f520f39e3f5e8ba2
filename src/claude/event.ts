import { parsePayload } from "./payload-shape.ts";

/** A hook payload, with the fields that Assay reads. Which are present depends on the event. */
export interface Payload {
  hook_event_name: string;
  session_id: string;
  cwd: string;
  transcript_path?: string;
  prompt_id?: string;
  permission_mode?: string;
  /** Only this marks a subagent: `claude --agent X` sets `agent_type` on the main thread. */
  agent_id?: string;
  agent_type?: string;
  tool_name?: string;
  tool_input?: Record<string, unknown>;
  tool_use_id?: string;
  tool_response?: unknown;
  duration_ms?: number;
  /** SessionStart: startup, resume, clear, compact or fork. ConfigChange: which settings. */
  source?: string;
  reason?: string;
  prompt?: string;
  file_path?: string;
  error?: string;
  session_title?: string;
  notification_type?: string;
  context_window?: { context_window_size?: number };
  stop_hook_active?: boolean;
  last_assistant_message?: string;
  background_tasks?: { id: string; type: string; status: string; agent_type?: string; description?: string }[];
}

/** The environment of the client that called the hook. The daemon's own is stale, and shared by all sessions. */
export interface Client {
  pid?: number;
  /** False under `claude -p`. */
  attended: boolean;
  home: string;
  configDir: string;
  projectDir?: string;
  pluginRoot?: string;
  tmpdir?: string;
}

export interface HookEvent {
  readonly payload: Payload;
  readonly client: Client;
}

/** What the shim sends: seven environment values and the payload, joined by a byte that JSON cannot hold. */
export function parseHookMessage(message: string): HookEvent {
  const [pid, attended, home, configDir, projectDir, pluginRoot, tmpdir, json] = message.split("\x1f", 8);
  const payload = parsePayload(json ?? "") as unknown as Payload;
  payload.session_id ??= "unknown";
  return {
    payload,
    client: {
      pid: Number(pid) || undefined,
      attended: attended !== "0",
      home,
      configDir: configDir || `${home}/.claude`,
      projectDir: projectDir || undefined,
      pluginRoot: pluginRoot || undefined,
      tmpdir: tmpdir || undefined,
    },
  };
}
