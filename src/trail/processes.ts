import { readFileSync } from "node:fs";
import type { ProcessId } from "./facts.ts";

/** When a running process started, in the system's own words. Undefined if there is no such process. */
export async function processStart(pid: number): Promise<string | undefined> {
  try {
    if (Deno.build.os === "linux") {
      const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
      // The name before these fields may hold spaces and brackets.
      const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      return fields[0] === "Z" ? undefined : fields[19];
    }
    const args = ["-o", "lstart=", "-p", String(pid)];
    const { stdout } = await new Deno.Command("ps", { args, env: { LC_ALL: "C", TZ: "UTC" } }).output();
    return new TextDecoder().decode(stdout).trim() || undefined;
  } catch {
    return undefined;
  }
}

export async function isRunning({ pid, started }: ProcessId): Promise<boolean> {
  const actual = await processStart(pid);
  return actual !== undefined && (started === undefined || started === actual);
}
