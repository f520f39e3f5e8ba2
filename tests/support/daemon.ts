// Looks at a sandbox's daemon from the outside.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export async function until(condition, what, patienceMs = 60_000) {
  for (const end = Date.now() + patienceMs; Date.now() < end; await sleep(50)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`Gave up waiting until ${typeof what === "function" ? await what() : what}`);
}

/** What the daemon has published, if anything. */
export function addressOf(box) {
  const file = join(box.state, "run/address");
  if (!existsSync(file)) return undefined;
  const [pid, port, token, builtAt] = readFileSync(file, "utf8").trim().split(" ");
  return { pid: Number(pid), port: Number(port), token, builtAt: Number(builtAt) };
}

export async function startDaemon(box) {
  await box.hook("SessionStart", { source: "startup" });
  return addressOf(box);
}

/** Every live process, as `{pid, command}`. A container's init may leave zombies, which do not count. */
export function processes() {
  const { stdout } = new Deno.Command("ps", { args: ["-Aww", "-o", "pid=,stat=,args="] }).outputSync();
  return [...new TextDecoder().decode(stdout).matchAll(/^ *(\d+) +[^Z ]\S* +(.*)$/gm)]
    .map(([, pid, command]) => ({ pid: Number(pid), command }));
}

export const untilGone = (pid) => until(() => !processes().some((each) => each.pid === pid), `process ${pid} is gone`);

/** A loopback listener that only counts who connects. */
export function bystander(port = 0) {
  const listener = Deno.listen({ hostname: "127.0.0.1", port });
  const seen = { port: listener.addr.port, connections: 0, [Symbol.dispose]: () => listener.close() };
  (async () => {
    for await (const connection of listener) seen.connections++, connection.close();
  })();
  return seen;
}
