import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../core/errors.ts";
import { assayHome, makePrivateFolder } from "../core/paths.ts";
import { BUILT_AT } from "../core/self.ts";
import { takeTurns } from "../core/turns.ts";
import { liveAddress, openLock, publishAddress, runFolder, withdrawAddress } from "./address.ts";
import { Door } from "./door.ts";
import { log } from "./log.ts";
import { releaseMemory } from "./memory.ts";
import { type Activity, routes } from "./routes.ts";
import { Services } from "./services.ts";

const LOCK_WAIT_MS = 5000;
const CLOSE_WITHIN_MS = 3000;
const CHECK_EVERY_MS = 1000;

/** Held for the life of the process: if it were collected, the lock would go with it. */
let lock: Deno.FsFile;

/** `assay daemon`: serves until it is stopped, replaced or long idle. */
export async function serve(): Promise<void> {
  const home = assayHome();
  makePrivateFolder(home);
  makePrivateFolder(runFolder(home));
  // The shim recognises the daemon by this folder.
  Deno.chdir(runFolder(home));
  lock = openLock(home, "daemon");
  for (const end = Date.now() + LOCK_WAIT_MS; !lock.tryLockSync(true);) {
    if (Date.now() > end) throw new Refusal("Another daemon is running. `assay stop` ends it.");
    await sleep(5);
  }
  withdrawAddress(home);
  takeTurns();
  // That folder is for this process alone, not for the git hooks that it starts.
  Deno.env.delete("DENO_DIR");
  addEventListener("unhandledrejection", (event) => (event.preventDefault(), log(home, event.reason)));
  addEventListener("error", (event) => (event.preventDefault(), log(home, event.error)));
  // A file size limit is then an error of one write, like a full disk, and not the end of the process.
  Deno.addSignalListener("SIGXFSZ", () => {});
  const services = await Services.open(home);
  const token = crypto.getRandomValues(new Uint8Array(24)).toHex();
  const isCurrent = () => liveAddress(home)?.token === token;

  let lastUsed = Date.now(), busy = 0, closing: Promise<never> | undefined;
  const isIdle = () => busy === 0 && !services.orders.isBusy;
  const exit = () =>
    closing ??= (async () => {
      if (isCurrent()) withdrawAddress(home);
      await door.close();
      await Promise.race([services.close().catch((error) => log(home, error)), sleep(CLOSE_WITHIN_MS)]);
      Deno.exit(0);
    })();
  const activity: Activity = {
    touch: () => void (lastUsed = Date.now()),
    during: (work) => (busy++, work.finally(() => (busy--, activity.touch()))),
    retire: () => isIdle() && Boolean(exit()),
  };
  const door = new Door(routes(services, token, activity).fetch);
  const { addr } = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, door.admit);

  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) Deno.addSignalListener(signal, exit);
  publishAddress(home, { pid: Deno.pid, port: addr.port, token, builtAt: BUILT_AT });
  setInterval(() => {
    const idleMs = services.configs.for(undefined).config["daemon.idleMinutes"] * 60_000;
    // With its state folder gone, nobody can reach or stop this daemon.
    if (!isCurrent() || services.storeWatch.needsReopening() || isIdle() && Date.now() - lastUsed > idleMs) exit();
    else releaseMemory(isIdle() && Date.now() - lastUsed > CHECK_EVERY_MS ? "resting" : "busy");
  }, CHECK_EVERY_MS);
}
