import { Refusal } from "../core/errors.ts";

const MAX_DEPTH = 256;
/** Each value costs far more memory than its few bytes of text. */
const MAX_VALUES = 500_000;
const MAX_NAME_LENGTH = 4096;

/** Fields that are stored, or used as keys. */
const NAMES = [
  ...["hook_event_name", "session_id", "cwd", "transcript_path", "prompt_id", "permission_mode", "agent_id"],
  ...["agent_type", "tool_name", "tool_use_id", "source", "file_path", "notification_type"],
];
const TEXTS = ["prompt", "reason", "error", "session_title", "last_assistant_message"];

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Parses a hook payload within the limits, and leaves no field with a type that its readers do not expect. */
export function parsePayload(json: string): Record<string, unknown> {
  checkNesting(json);
  const payload = parseJson(json);
  if (!isRecord(payload)) throw new Refusal("the hook payload is not an object");
  if (!payload.hook_event_name) throw new Refusal("the hook payload has no hook_event_name");
  if (typeof payload.cwd !== "string" || !/^\/[^\0]*$/.test(payload.cwd)) {
    throw new Refusal("the hook payload has no cwd");
  }
  for (const field of NAMES) {
    const value = payload[field];
    if (value === null) payload[field] = undefined;
    else if (value !== undefined && (typeof value !== "string" || value.length > MAX_NAME_LENGTH)) {
      throw new Refusal(`the hook payload's ${field} is not a text of at most ${MAX_NAME_LENGTH} characters`);
    }
  }
  const { tool_input: input, background_tasks: tasks, duration_ms: duration } = payload;
  if (input === null) payload.tool_input = undefined;
  else if (input !== undefined && !isRecord(input)) throw new Refusal("the hook payload's tool_input is not an object");
  // No verdict rests on the others, so a client that changes one of them must not make every call fail.
  for (const field of TEXTS) if (field in payload && typeof payload[field] !== "string") payload[field] = undefined;
  if (tasks !== undefined) payload.background_tasks = Array.isArray(tasks) ? tasks.filter(isRecord) : undefined;
  if (duration !== undefined && !Number.isFinite(duration)) payload.duration_ms = undefined;
  return payload;
}

/** The engine's own message quotes the text, which may hold a credential. */
function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    throw new Refusal("the hook payload is not JSON");
  }
}

/** Looks only at what is outside strings, before any of it is built. */
function checkNesting(json: string): void {
  for (let at = 0, depth = 0, values = 0; at < json.length; at++) {
    const char = json[at];
    if (char === '"') at = endOfString(json, at);
    else if (char === "]" || char === "}") depth--;
    else if (char === "[" || char === "{" || char === ",") {
      if (char !== "," && ++depth > MAX_DEPTH) {
        throw new Refusal(`the hook payload is nested deeper than Assay's limit of ${MAX_DEPTH} levels`);
      }
      if (++values > MAX_VALUES) {
        throw new Refusal(`the hook payload has more than Assay's limit of ${MAX_VALUES} values`);
      }
    }
  }
}

function endOfString(json: string, start: number): number {
  for (let quote = json.indexOf('"', start + 1); quote >= 0; quote = json.indexOf('"', quote + 1)) {
    let escapes = 0;
    while (json[quote - escapes - 1] === "\\") escapes++;
    if (escapes % 2 === 0) return quote;
  }
  return json.length;
}
