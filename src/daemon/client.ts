import { messageOf, Refusal, UsageError } from "../core/errors.ts";
import { jsonLines } from "../core/json-lines.ts";
import { assayHome } from "../core/paths.ts";
import type { Address } from "./address.ts";
import { endIfHung } from "./hang.ts";
import { post } from "./http.ts";
import { postToDaemon } from "./launch.ts";
import type { OperationMessage, OperationRequest, Outcome, Progress } from "./operation.ts";

/** A call may rightly take an hour, so it is the daemon that is checked, and not the call. */
const CHECK_EVERY_MS = 3000;
const SILENCE_MS = 15_000;

export interface CallOptions {
  onProgress?(progress: Progress): void;
  signal?: AbortSignal;
}

/** Runs an operation in the daemon, starting the daemon if need be. */
export async function callDaemon(name: string, request: OperationRequest, options: CallOptions = {}): Promise<Outcome> {
  const home = assayHome(), finished = new AbortController();
  let watch: ReturnType<typeof setInterval> | undefined, wasHung = false;
  const send = (address: Address) => {
    const check = async () => wasHung = await endIfHung(home, address, SILENCE_MS, finished.signal) || wasHung;
    clearInterval(watch);
    watch = setInterval(() => check().catch(() => {}), CHECK_EVERY_MS);
    return post(address, `/operations/${name}`, JSON.stringify(request), options.signal);
  };
  try {
    const response = await postToDaemon(home, send);
    if (!response.ok) throw new Refusal(await response.text());
    for await (const message of jsonLines<OperationMessage>(response.body!)) {
      if ("outcome" in message) return message.outcome;
      if ("error" in message) throw new (message.usage ? UsageError : Refusal)(message.error);
      options.onProgress?.(message.progress);
    }
    throw new Error("it closed the connection");
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const cause = wasHung ? "it hung, and was ended" : messageOf(error);
    throw new Refusal(`The daemon did not finish \`${name}\` (${cause}). Try again; \`assay stop\` resets it.`);
  } finally {
    clearInterval(watch);
    finished.abort();
  }
}
