import { appendFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { redact } from "../secrets/redact.ts";

const MAX_BYTES = 1 << 20;

/** Appends a fault to `daemon.log`, which keeps one older generation. */
export function log(home: string, error: unknown): void {
  const file = join(home, "daemon.log");
  const text = error instanceof Error ? error.stack ?? error.message : String(error);
  try {
    appendFileSync(file, `${new Date().toISOString()} ${redact(text)}\n`, { mode: 0o600 });
    if (statSync(file).size > MAX_BYTES) renameSync(file, `${file}.old`);
  } catch {
    // A full disk must not take the guards down as well.
  }
}
