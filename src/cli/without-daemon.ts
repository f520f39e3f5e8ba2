import { messageOf } from "../core/errors.ts";
import { assayHome } from "../core/paths.ts";
import { printable } from "../core/text.ts";
import { ensureDaemon } from "../daemon/launch.ts";

/** Guards answer and take snapshots without the daemon, so the commands that go with them must work without it too. */
export async function daemonIsDown(): Promise<boolean> {
  try {
    await ensureDaemon(assayHome());
    return false;
  } catch (error) {
    console.error(printable(`${messageOf(error)}\nGoing on without it.`));
    return true;
  }
}
