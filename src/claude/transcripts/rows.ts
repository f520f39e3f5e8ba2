import { textOf } from "../../trail/files.ts";

export interface Block {
  type?: string;
  text?: unknown;
  id?: string;
  name?: string;
  input?: Record<string, unknown>;
  tool_use_id?: string;
  is_error?: boolean;
  content?: unknown;
}

/** One line of a transcript. The format is not a contract, so values that are stored are checked first. */
export interface Row {
  [field: string]: unknown;
  message?: { id?: string; model?: unknown; content?: unknown; stop_reason?: unknown; usage?: Record<string, unknown> };
  attachment?: { type?: string; prompt?: unknown };
  forkedFrom?: { sessionId?: unknown };
  quotaLimits?: { resetsAt?: unknown };
}

/** Far enough into a row to pass its ids. */
const HEAD_BYTES = 400;
const BULK =
  /^\{(?:"type":"(?:api-request|file-history|progress|call-started|last-prompt|queue-operation)|(?:"\w+":(?:"[^"]*"|\w+),)*"attachment":\{"type":"(?!queued_command))/;
const decoder = new TextDecoder();

/** Most bytes of a transcript are prompt snapshots and tool output. Their first bytes give them away, unparsed. */
export function parseRow(bytes: Uint8Array, wantsResults: boolean): Row | undefined {
  const head = decoder.decode(bytes.subarray(0, HEAD_BYTES));
  if (BULK.test(head) || !wantsResults && head.includes('"type":"tool_result"')) return undefined;
  try {
    const row: unknown = JSON.parse(bytes.length > HEAD_BYTES ? decoder.decode(bytes) : head);
    return typeof row === "object" && row !== null ? row as Row : undefined;
  } catch {
    return undefined;
  }
}

export function blocksOf(content: unknown): Block[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  return Array.isArray(content) ? content.filter((block) => typeof block === "object" && block !== null) : [];
}

export function textsOf(blocks: Block[]): string[] {
  return blocks.flatMap(({ type, text }) => type === "text" && textOf(text) || []);
}

/** The client wraps what it sends in the person's name: command output, notifications, editor state. */
const NOT_TYPED =
  /^\s*(<(local-command-\w+|bash-std\w+|task-notification|agent-message|cross-session-message|ide_\w+)[ >]|\[Request interrupted)/;

function between(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`), end = text.indexOf(`</${tag}>`, start);
  return start < 0 || end < 0 ? undefined : text.slice(start + tag.length + 2, end);
}

/** What the person typed, out of one text of a user's message; empty if nothing. */
export function typedText(raw: string): string {
  let text = raw.trim();
  for (let end; text.startsWith("<system-reminder>") && (end = text.indexOf("</system-reminder>")) > 0;) {
    text = text.slice(end + "</system-reminder>".length).trimStart();
  }
  if (NOT_TYPED.test(text)) return "";
  const command = text.startsWith("<command-") && between(text, "command-name");
  return command ? `${command} ${between(text, "command-args") ?? ""}`.trim() : text;
}

/** The file that a tool call changes, if it is one of the file tools. */
export function editedPath(tool: unknown, input: Record<string, unknown> | undefined): string | undefined {
  const edits = tool === "Edit" || tool === "Write" || tool === "MultiEdit" || tool === "NotebookEdit";
  return edits ? textOf(input?.file_path ?? input?.notebook_path) : undefined;
}
