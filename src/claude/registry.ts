import { readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { redact } from "../secrets/redact.ts";
import type { Registration, State } from "../trail/facts.ts";
import { entriesOf, numberOf, readRecord, textOf } from "../trail/files.ts";
import { titleOf } from "../trail/text.ts";

const STATUS = new Map<unknown, State>([["busy", "working"], ["waiting", "waiting"], ["idle", "idle"]]);

/** The client names the space that a pid belongs to: "darwin", or "linux:<machine id>:<pid namespace>". */
function isOwnDomain(domain: string): boolean {
  if (Deno.build.os !== "linux") return domain.startsWith(Deno.build.os);
  const attempt = (read: () => string) => {
    try {
      return read().trim();
    } catch {
      return "";
    }
  };
  const machine = attempt(() => readFileSync("/etc/machine-id", "utf8"));
  return domain.startsWith(`linux:${machine}`) && domain.endsWith(attempt(() => readlinkSync("/proc/self/ns/pid")));
}

export function registrationOf(configDir: string, pid: number): Registration | undefined {
  const entry = readRecord(join(configDir, "sessions", `${pid}.json`));
  const [id, cwd, domain, name, waitingFor] = [
    entry.sessionId,
    entry.cwd,
    entry.pidDomain,
    entry.name,
    entry.waitingFor,
  ]
    .map(textOf);
  if (!id || !cwd?.startsWith("/")) return undefined;
  return {
    id,
    configDir,
    cwd,
    process: { pid, started: entry.procStart ? String(entry.procStart) : undefined },
    foreign: domain !== undefined && !isOwnDomain(domain),
    name: name && titleOf(redact(name)),
    desktop: /desktop/.test(textOf(entry.entrypoint) ?? ""),
    state: STATUS.get(entry.status),
    waitingFor: waitingFor && titleOf(redact(waitingFor)),
    startedAt: numberOf(entry.startedAt),
    updatedAt: numberOf(entry.statusUpdatedAt ?? entry.updatedAt ?? entry.startedAt),
  };
}

/** The sessions that announce themselves as running. The same folder holds their keys, which are never opened. */
export function readRegistry(configDir: string): Registration[] {
  return entriesOf(join(configDir, "sessions"))
    .filter((entry) => entry.isFile() && /^\d+\.json$/.test(entry.name))
    .flatMap(({ name }) => registrationOf(configDir, parseInt(name)) ?? []);
}
