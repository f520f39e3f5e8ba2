import { oneLine, printable } from "../core/text.ts";
import { redact } from "../secrets/redact.ts";
import { combine, type TestCounts } from "./counts/combine.ts";
import { LogReader } from "./counts/log.ts";
import { Reports } from "./counts/reports.ts";
import { Lines } from "./lines.ts";
import { type Ending, type ProcessRequest, runProcess } from "./process.ts";
import { Tail } from "./tail.ts";

export type { TestCounts };

export interface RunRequest extends ProcessRequest {
  /** The top of the checkout. */
  root: string;
  onProgress?(elapsedMs: number, lastLine: string): void;
  /** Is given a way to read the latest lines of the log, redacted. What it returns is called when the process ends. */
  watch?(recent: () => string): () => void;
}

export interface RunResult {
  ending: Ending;
  exitCode: number | null;
  durationMs: number;
  /** The useful end of the log, redacted. */
  tail: string;
  tests?: TestCounts;
  /** A truncated or malformed report. */
  reportError?: string;
}

export const PROGRESS_EVERY_MS = 3000;

/** Runs one approved command with bash, and says what happened. */
export async function runCommand(request: RunRequest): Promise<RunResult> {
  const mask = masker(request.env), tail = new Tail(), log = new LogReader(), reports = await Reports.watch(request);
  const lines = new Lines((line) => (tail.add(line), log.line(line), reports.line(line)));
  const started = performance.now(), elapsed = (): number => Math.round(performance.now() - started);
  const progress = setInterval(
    () => request.onProgress?.(elapsed(), oneLine(mask(lines.unfinished || tail.lastLine), 200)),
    PROGRESS_EVERY_MS,
  );
  // Python trusts bytecode by size and whole second, so one tree's could answer for the next.
  const env = { PYTHONDONTWRITEBYTECODE: "1", ...request.env };
  const unwatch = request.watch?.(() => tail.recent(lines.unfinished, mask));
  const outcome = await runProcess({ ...request, env }, (text) => lines.write(text)).finally(() => {
    clearInterval(progress);
    unwatch?.();
  });
  const durationMs = elapsed();
  lines.end();

  const logged = log.end();
  const counts = combine(logged, await reports.read(logged.length > 0), {
    exitCode: outcome.exitCode,
    commands: [request.command, ...log.scripts],
    clean: (text) => printable(mask(text.replaceAll(`file://${request.root}/`, "").replaceAll(`${request.root}/`, ""))),
  });
  const failed = outcome.exitCode !== 0 || Boolean(counts.tests?.failed);
  return { ...outcome, durationMs, tail: tail.text(failed, mask), ...counts };
}

const SECRET_NAME = /TOKEN|SECRET|PASS|_PWD$|KEY$|CREDENTIAL|AUTH$|DSN$/i;

/** A log may print the session's own credentials, in shapes that no pattern knows. */
export function masker(env: Record<string, string>): (text: string) => string {
  const secrets = Object.entries(env)
    .filter(([name, value]) => SECRET_NAME.test(name) && value.length >= 8 && !value.startsWith("/"));
  return (text) => redact(secrets.reduce((masked, [name, value]) => masked.replaceAll(value, `[$${name}]`), text));
}
