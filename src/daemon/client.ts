import { messageOf, Refusal, UsageError } from "../core/errors.ts";
import { jsonLines } from "../core/json-lines.ts";
import { assayHome } from "../core/paths.ts";
import { post } from "./http.ts";
import { ensureDaemon } from "./launch.ts";
import type { OperationMessage, OperationRequest, Outcome, Progress } from "./operation.ts";

export interface CallOptions {
  onProgress?(progress: Progress): void;
  signal?: AbortSignal;
}

/** Runs an operation in the daemon, starting the daemon if need be. */
export async function callDaemon(name: string, request: OperationRequest, options: CallOptions = {}): Promise<Outcome> {
  const address = await ensureDaemon(assayHome());
  try {
    const response = await post(address, `/operations/${name}`, JSON.stringify(request), options.signal);
    if (!response.ok) throw new Refusal(await response.text());
    for await (const message of jsonLines<OperationMessage>(response.body!)) {
      if ("outcome" in message) return message.outcome;
      if ("error" in message) throw new (message.usage ? UsageError : Refusal)(message.error);
      options.onProgress?.(message.progress);
    }
    throw new Error("it closed the connection");
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(
      `The daemon did not finish \`${name}\` (${messageOf(error)}). Try again; \`assay stop\` resets it.`,
    );
  }
}
