import { printable } from "../core/text.ts";

/** What Assay has to say about one hook event. */
export interface Reply {
  /** On PreToolUse any verdict counts; on ConfigChange only `deny`. */
  decision?: { verdict: "allow" | "ask" | "deny"; reason: string };
  updatedInput?: Record<string, unknown>;
  /** Text for the model. On Stop it holds the turn. */
  context?: string;
  /** Text for the person. */
  notice?: string;
}

const STRENGTH = { allow: 1, ask: 2, deny: 3 };

/** The stricter decision wins, and texts add up. */
export function mergeReplies(first: Reply | undefined, second: Reply | undefined): Reply | undefined {
  if (!first || !second) return first ?? second;
  const strength = ({ decision }: Reply) => decision ? STRENGTH[decision.verdict] : 0;
  const both = (key: "context" | "notice") => [first[key], second[key]].filter(Boolean).join("\n") || undefined;
  return {
    decision: (strength(second) > strength(first) ? second : first).decision,
    updatedInput: second.updatedInput ?? first.updatedInput,
    context: both("context"),
    notice: both("notice"),
  };
}

/** The hook's standard output. Empty means no opinion. */
export function renderReply(eventName: string, reply: Reply | undefined): string {
  if (!reply) return "";
  const { decision, updatedInput, context, notice } = reply;
  const systemMessage = notice && printable(notice), reason = decision && printable(decision.reason);
  if (eventName === "ConfigChange" && decision?.verdict === "deny") {
    return JSON.stringify({ decision: "block", reason, systemMessage });
  }
  const specific = eventName === "PreToolUse"
    ? { permissionDecision: decision?.verdict, permissionDecisionReason: reason, updatedInput }
    : {};
  const speaks = context || Object.values(specific).some(Boolean);
  const hookSpecificOutput = speaks ? { hookEventName: eventName, ...specific, additionalContext: context } : undefined;
  return speaks || systemMessage ? JSON.stringify({ hookSpecificOutput, systemMessage }) : "";
}
