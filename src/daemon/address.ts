import { join } from "node:path";

/** Where the running daemon listens. The shim reads the same one-line file. */
export interface Address {
  pid: number;
  port: number;
  token: string;
  builtAt: number;
}

export const runFolder = (home: string): string => join(home, "run");
const addressFile = (home: string): string => join(runFolder(home), "address");

/** The daemon holds "daemon" for life; whoever starts it holds "start". The OS frees both when their holder dies. */
export function openLock(home: string, name: "daemon" | "start"): Deno.FsFile {
  return Deno.openSync(join(runFolder(home), `${name}.lock`), { create: true, write: true, mode: 0o600 });
}

/** Whether `pid` is the daemon. A container that shares the state folder sees the lock, but has other process ids. */
export function isDaemonProcess(home: string, pid: number): boolean {
  if (Deno.build.os !== "linux") return true;
  try {
    const [actual, expected] = [`/proc/${pid}/cwd`, runFolder(home)].map((path) => Deno.statSync(path));
    return actual.ino === expected.ino && actual.dev === expected.dev;
  } catch {
    return false;
  }
}

export function publishAddress(home: string, { pid, port, token, builtAt }: Address): void {
  const draft = `${addressFile(home)}.new`;
  Deno.writeTextFileSync(draft, `${pid} ${port} ${token} ${builtAt}\n`, { mode: 0o600 });
  Deno.renameSync(draft, addressFile(home));
}

export function withdrawAddress(home: string): void {
  try {
    Deno.removeSync(addressFile(home));
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}

export function isDaemonAlive(home: string): boolean {
  const lock = openLock(home, "daemon");
  try {
    return !lock.tryLockSync(false);
  } finally {
    lock.close();
  }
}

/** The address of a daemon that is alive now. */
export function liveAddress(home: string): Address | undefined {
  try {
    const [pid, port, token, builtAt] = Deno.readTextFileSync(addressFile(home)).trim().split(" ");
    if (!builtAt || !isDaemonAlive(home)) return undefined;
    return { pid: Number(pid), port: Number(port), token, builtAt: Number(builtAt) };
  } catch {
    return undefined;
  }
}
