import type { Command } from "commander";
import { oneLine, printable } from "../core/text.ts";
import { callDaemon } from "../daemon/client.ts";
import type { Outcome, Progress } from "../daemon/operation.ts";

export interface OutputOptions {
  json?: boolean;
}

/** How many of the latest entries a command lists, unless told. */
export const USUAL_LIMITS = { log: "20", ledger: "50" };

/** Adds a command that reports, and so takes `--json`. */
export function reportingCommand(parent: Command, usage: string, description: string, isDefault = false): Command {
  return parent.command(usage, { isDefault }).description(description).option("--json", "print JSON");
}

/** Ends a command's --help with command lines to copy. */
export function examples(command: Command, ...lines: string[]): Command {
  return command.addHelpText("after", `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`);
}

export function print({ data, text, failed }: Outcome, { json }: OutputOptions): void {
  console.log("%s", json ? JSON.stringify(data, null, 2) : printable(text));
  if (failed) Deno.exitCode = 1;
}

/** Whether a stream is a terminal that understands escape codes. */
export function isScreen(stream: { isTerminal(): boolean }): boolean {
  return stream.isTerminal() && Deno.env.get("TERM") !== "dumb";
}

function drawProgress(line: string): void {
  if (isScreen(Deno.stderr)) Deno.stderr.writeSync(new TextEncoder().encode(`\r\x1b[K${line}`));
}

function progressLine({ message, done = 0, total }: Progress): string {
  const filled = total && Math.round(24 * Math.min(done / total, 1));
  return (filled === undefined ? "" : `[${"#".repeat(filled).padEnd(24)}] `) + oneLine(message, 50);
}

/** Runs an operation in the daemon on a person's behalf. */
export async function ask(name: string, input: unknown, signal?: AbortSignal): Promise<Outcome> {
  let drawn = false;
  const onProgress = (progress: Progress) => (drawn = true, drawProgress(progressLine(progress)));
  try {
    return await callDaemon(name, { input, cwd: Deno.cwd(), env: Deno.env.toObject() }, { onProgress, signal });
  } finally {
    if (drawn) drawProgress("");
  }
}

export async function perform(name: string, input: unknown, options: OutputOptions): Promise<void> {
  print(await ask(name, input), options);
}
