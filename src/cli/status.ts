import { messageOf } from "../core/errors.ts";
import { assayHome } from "../core/paths.ts";
import { liveAddress } from "../daemon/address.ts";
import type { Outcome } from "../daemon/operation.ts";
import { ask, type OutputOptions, print } from "./output.ts";

const STATUS_TIMEOUT_MS = 30_000;

/** A daemon that is down is a thing to report, not a failure. Anything else, such as a git error, is one. */
function withoutAnswer(error: unknown): Outcome {
  const pid = liveAddress(assayHome())?.pid, text = messageOf(error);
  return { data: { daemon: pid ? { pid } : null, chain: null, error: text }, text, failed: pid !== undefined };
}

export async function showStatus(options: OutputOptions): Promise<void> {
  print(await ask("status", {}, AbortSignal.timeout(STATUS_TIMEOUT_MS)).catch(withoutAnswer), options);
}
