import type * as z from "zod";
import type { Services } from "./services.ts";

/** What an operation gives back: `data` for `--json`, `text` for a person or the model. */
export interface Outcome {
  data: unknown;
  text: string;
  /** A negative verdict: the command line exits 1. */
  failed?: boolean;
}

export interface Progress {
  message: string;
  done?: number;
  total?: number;
}

/** The session and agent behind a tool call, as its PreToolUse hook named them. */
export interface Caller {
  sessionId: string;
  agentId?: string;
  agentType?: string;
}

/** What is known when the hook sees a call, before it runs. */
export interface CallContext {
  readonly services: Services;
  readonly cwd: string;
  /** Absent when a person runs the command. */
  readonly caller?: Caller;
  /** The chain that a person picked on the page, and a digest of what they were shown of it. */
  readonly picked?: { chain: string; seen?: string };
}

export interface OperationContext extends CallContext {
  /** Where a person's decision came from, for the ledger. */
  readonly channel: "prompt" | "terminal" | "page";
  /** The caller's environment. It is never stored. */
  readonly env: Record<string, string>;
  readonly signal: AbortSignal;
  progress(progress: Progress): void;
}

/** One thing that Assay can do. The HTTP route, the command and the MCP tool all use this definition. */
export interface Operation<Input = unknown> {
  readonly name: string;
  readonly input: z.ZodType<Input>;
  /** Who may call it: a person at the command line, the main thread, a seated reviewer, any subagent. */
  readonly callers: readonly ("person" | "main" | "seat" | "subagent")[];
  /** The MCP tool's description. Every model request carries it. Without one, the model reaches it through `do`. */
  readonly description?: string;
  /**
   * What the person must say yes to before a model's call runs, its gist first; undefined if nothing.
   * It is worked out again when the call arrives, and only its "Warning:" lines may have changed.
   * A Refusal denies the call.
   */
  question?(input: Input, context: CallContext): Promise<string | undefined> | string | undefined;
  /** The input itself holds all that the question says, so a long question need not be shown a second time. */
  inputTellsAll?(question: string): boolean;
  run(input: Input, context: OperationContext): Promise<Outcome> | Outcome;
}

export function operation<Input>(definition: Operation<Input>): Operation<Input> {
  return definition;
}

/** A model's call carries its tool-use id, and a person's command its folder. */
export type OperationRequest =
  & { input: unknown; env: Record<string, string> }
  & ({ toolUseId: string } | { cwd: string });

/** The reply is one of these per line: any progress, then an outcome or an error. */
export type OperationMessage = { progress: Progress } | { outcome: Outcome } | { error: string; usage: boolean };
