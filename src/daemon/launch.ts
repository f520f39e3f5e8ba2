import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, Refusal } from "../core/errors.ts";
import { makePrivateFolder } from "../core/paths.ts";
import { BUILT_AT, selfCommand } from "../core/self.ts";
import {
  type Address,
  isDaemonAlive,
  isDaemonProcess,
  liveAddress,
  openLock,
  runFolder,
  withdrawAddress,
} from "./address.ts";
import { signalDaemon } from "./hang.ts";
import { post } from "./http.ts";

/** A start takes a tenth of a second, but a hundred times that on a swamped machine. The shim waits for 20 s. */
const START_TIMEOUT_MS = 15_000;
const STOP_TIMEOUT_MS = 3000;
const TAKE_OVER_AGAIN_MS = 10 * 60_000;

/** The daemon outlives its first caller and serves all others, so it takes none of that caller's keys or git state. */
const INHERITED =
  /^(HOME|PATH|USER|LANG|TZ|TMPDIR|XDG_\w+|GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|GIT_EXEC_PATH|SSH_AUTH_SOCK)$/;

/** These keep the idle daemon small, and cost a hook call nothing. The last lets it collect garbage when idle. */
const V8_FLAGS = [
  "--max-semi-space-size=1",
  "--no-opt",
  "--no-concurrent-recompilation",
  "--heap-growing-percent=25",
  "--expose-gc",
];
const MALLOC = { MALLOC_ARENA_MAX: "1", MALLOC_MMAP_THRESHOLD_: "131072" };

/** It looks less often as time passes, so that many waiters do not starve the daemon that they wait for. */
async function until(condition: () => unknown, timeoutMs: number): Promise<boolean> {
  for (let started = Date.now(), waited = 0; !condition(); waited = Date.now() - started) {
    if (waited > timeoutMs) return false;
    await sleep(Math.min(1 + (waited / 150) ** 2, 100));
  }
  return true;
}

/** The running daemon, started if need be. An older build gives way unless it is in the middle of something. */
export async function ensureDaemon(home: string): Promise<Address> {
  const running = liveAddress(home);
  if (running && !isDueToGo(home, running)) return running;
  try {
    makePrivateFolder(home);
    makePrivateFolder(runFolder(home));
    // The lock is held from the old daemon's end to the new one's start, so no older caller gets in between.
    using lock = openLock(home, "start");
    if (!await until(() => lock.tryLockSync(true), START_TIMEOUT_MS)) throw new Error("another start is stuck");
    const found = liveAddress(home);
    if (!found) return await start(home);
    if (!isDueToGo(home, found) || !await retire(home, found)) return found;
    return await start(home).catch((error) => {
      Deno.writeTextFileSync(failureFile(home), "");
      throw error;
    });
  } catch (error) {
    throw new Refusal(`The daemon could not start: ${messageOf(error)}`);
  }
}

/** A build that could not take over leaves the older one alone for a while, or the two would take turns for ever. */
const failureFile = (home: string): string => join(runFolder(home), `failed-${BUILT_AT}`);

function isDueToGo(home: string, { builtAt }: Address): boolean {
  if (builtAt >= BUILT_AT) return false;
  // src/quick.ts bundles this file, and node:fs would cost each quick command 12 ms.
  try {
    return Date.now() - Number(Deno.statSync(failureFile(home)).mtime) > TAKE_OVER_AGAIN_MS;
  } catch {
    return true;
  }
}

async function retire(home: string, address: Address): Promise<boolean> {
  const response = await post(address, "/retire", "", AbortSignal.timeout(STOP_TIMEOUT_MS)).catch(() => undefined);
  return response?.status === 204 || !liveAddress(home);
}

/** Posts to the daemon. One that was just leaving has not begun the request, which then goes to the next. */
export async function postToDaemon(
  home: string,
  send: (address: Address) => Promise<Response>,
  mayRepeat = (error: unknown): boolean => /connection refused/i.test(`${error} ${Object(error).cause}`),
): Promise<Response> {
  const address = await ensureDaemon(home);
  const response = await send(address).catch((error) => mayRepeat(error) ? undefined : Promise.reject(error));
  if (response && response.status !== 503) return response;
  await until(() => liveAddress(home)?.token !== address.token, 500);
  return await send(await ensureDaemon(home));
}

async function start(home: string): Promise<Address> {
  withdrawAddress(home);
  const inherited = Object.entries(Deno.env.toObject()).filter(([name]) => INHERITED.test(name));
  const child = selfCommand(["daemon"], {
    cwd: runFolder(home),
    clearEnv: true,
    env: { ...Object.fromEntries(inherited), ...MALLOC, ASSAY_HOME: home, NO_COLOR: "1", DENO_NO_UPDATE_CHECK: "1" },
    detached: true,
    stdin: "null",
    stdout: "null",
    stderr: "piped",
  }, V8_FLAGS).spawn();
  let exited = false;
  child.status.then(() => exited = true);
  await until(() => exited || liveAddress(home), START_TIMEOUT_MS);
  const address = liveAddress(home);
  if (address) {
    await child.stderr.cancel();
    child.unref();
    return address;
  }
  if (!exited) child.kill("SIGKILL");
  throw new Error((await new Response(child.stderr).text()).trim() || "it did not come up in time");
}

/** Ends the daemon, by force if it is stuck. Returns the pid that it had. */
export async function stopDaemon(home: string): Promise<number | undefined> {
  const pid = liveAddress(home)?.pid;
  if (!pid) return undefined;
  if (!isDaemonProcess(home, pid) && liveAddress(home)?.pid === pid) {
    throw new Refusal(`The daemon of ${home} runs in another container. Stop it there, or set ASSAY_HOME here.`);
  }
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    signalDaemon(pid, signal);
    if (await until(() => liveAddress(home)?.pid !== pid, STOP_TIMEOUT_MS)) break;
  }
  await until(() => !isDaemonAlive(home) || liveAddress(home), STOP_TIMEOUT_MS);
  return pid;
}
