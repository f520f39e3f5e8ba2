import { readFileSync } from "node:fs";

/** When a running process started, in the system's own words. Undefined if there is no such process. */
export function processStart(pid: number): string | undefined {
  try {
    if (Deno.build.os === "linux") {
      const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
      // The name before these fields may hold spaces and brackets.
      const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      return fields[0] === "Z" ? undefined : fields[19];
    }
    // This throws for most ids that are asked about, and saves starting ps.
    Deno.kill(pid, 0);
    const args = ["-o", "lstart=", "-p", String(pid)];
    const { stdout } = new Deno.Command("ps", { args, env: { LC_ALL: "C", TZ: "UTC" } }).outputSync();
    return new TextDecoder().decode(stdout).trim() || undefined;
  } catch {
    return undefined;
  }
}

/** Ids are reused. With `started`, a later process that has the same id does not count. */
export function isRunning(pid: number, started?: string): boolean {
  const actual = processStart(pid);
  return actual !== undefined && (started === undefined || started === actual);
}
