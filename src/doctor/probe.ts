import { execFile } from "node:child_process";

const PATIENCE_MS = 30_000;

export interface Answer {
  ended: "well" | "badly" | "missing" | "late";
  stdout: string;
  stderr: string;
}

/** Runs a program that may be missing, broken or stuck. */
export function probe(
  program: string,
  args: string[],
  { input = "", env = {} }: { input?: string; env?: Record<string, string> } = {},
): Promise<Answer> {
  return new Promise((resolve) => {
    const options = { env: { ...Deno.env.toObject(), ...env }, timeout: PATIENCE_MS, killSignal: "SIGKILL" as const };
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      const ended = !error ? "well" : error.code === "ENOENT" ? "missing" : error.killed ? "late" : "badly";
      resolve({ ended, stdout, stderr: stderr || (error?.message ?? "") });
    });
    child.stdin?.on("error", () => {}).end(input);
  });
}
