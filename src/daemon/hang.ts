import { type Address, isDaemonProcess, liveAddress } from "./address.ts";
import { post } from "./http.ts";

/**
 * Ends a daemon that answers nothing at all for `patienceMs`, so that the next call starts another. One that is only
 * slow with some call still answers this. Every fact that it has acknowledged is in the database.
 */
export async function endIfHung(home: string, address: Address, patienceMs: number, signal?: AbortSignal) {
  // Twice, since one wait may run out because this process was suspended.
  for (let asked = 0; asked < 2; asked++) if (!await isSilent(address, patienceMs / 2, signal)) return false;
  if (liveAddress(home)?.token !== address.token) return true;
  return isDaemonProcess(home, address.pid) && signalDaemon(address.pid, "SIGKILL");
}

function isSilent(address: Address, forMs: number, signal?: AbortSignal): Promise<boolean> {
  const silence = AbortSignal.timeout(Math.ceil(forMs));
  return post(address, "/ping", "", AbortSignal.any(signal ? [silence, signal] : [silence]))
    .then((response) => response.text()).then(() => false, () => silence.aborted);
}

export function signalDaemon(pid: number, signal: Deno.Signal): true {
  try {
    Deno.kill(pid, signal);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
  return true;
}
