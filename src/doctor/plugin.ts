import { join } from "node:path";
import { damagedFiles, type Inventory, readInventory } from "../claude/inventory.ts";
import { BUILT_AT, VERSION } from "../core/self.ts";
import { count, someOf } from "../core/text.ts";
import { CANARY_COMMAND, CANARY_ECHO, CANARY_SESSION } from "../daemon/canary.ts";
import type { Health } from "../daemon/operations/health.ts";
import { type Check, fail, ok, REINSTALL, warn } from "./check.ts";
import { probe } from "./probe.ts";

type Build = Pick<Inventory, "version" | "builtAt">;

const named = ({ version, builtAt }: Build): string =>
  `${version} (built ${new Date(builtAt * 1000).toLocaleString("sv")})`;

export function checkVersions(plugin: Build | undefined, daemon: Health["daemon"] | undefined): Check {
  const own = { version: VERSION, builtAt: BUILT_AT }, detail = `This is Assay ${named(own)}`;
  if (plugin && plugin.builtAt < BUILT_AT) {
    return warn("version", `${detail}, but the plugin is ${named(plugin)}.`, REINSTALL);
  }
  if (plugin && plugin.builtAt > BUILT_AT) {
    return warn(
      "version",
      `${detail}, but the plugin is ${named(plugin)}.`,
      "Upgrade the `assay` that is on your PATH.",
    );
  }
  return daemon && daemon.builtAt < BUILT_AT
    ? warn("version", `${detail}, but the daemon is ${named(daemon)}.`, "Run `assay stop` once its work is done.")
    : ok("version", `${detail}, on Deno ${Deno.version.deno}.`);
}

export async function checkIntegrity(folder: string): Promise<Check> {
  const inventory = readInventory(folder);
  if (!inventory) return fail("plugin", `No plugin is installed in ${folder}.`, REINSTALL);
  const damaged = damagedFiles(folder, inventory);
  if (damaged.length > 0) return fail("plugin", `Missing or changed in ${folder}: ${someOf(damaged)}.`, REINSTALL);
  const { ended, stderr } = await probe(join(folder, "assay"), ["--help"]);
  return ended === "well"
    ? ok("plugin", `${count(Object.keys(inventory.files).length, "file")} in ${folder} are as they were written.`)
    : fail("plugin", `Its executable does not start: ${stderr}`, REINSTALL);
}

/** Sends the shim a call that must be denied, as the client would. */
export async function sendCanary(folder: string, cwd: string): Promise<Check> {
  const call = { tool_name: "Bash", tool_input: { command: CANARY_COMMAND } };
  const input = JSON.stringify({ session_id: CANARY_SESSION, cwd, hook_event_name: "PreToolUse", ...call });
  const shim = join(folder, "hooks", "shim.sh"), env = { CLAUDE_PLUGIN_ROOT: folder };
  const { ended, stdout, stderr } = await probe(shim, ["PreToolUse"], { input, env });
  if (ended !== "well") return fail("hooks", `The shim does not run: ${stderr}`, REINSTALL);
  if (!stdout.includes('"permissionDecision":"deny"')) {
    const reason = stdout.match(/"permissionDecisionReason":"(.*?)"/)?.[1] ?? "";
    return fail("hooks", `A canary that must be denied was not. ${reason}`, REINSTALL);
  }
  return stdout.includes(CANARY_ECHO) ? ok("hooks", "A canary went through the shim, and the daemon denied it.") : fail(
    "hooks",
    "The guards denied a canary, but without the daemon, so no chain is checked.",
    "Run `assay stop`, then `assay status` to see why it does not start.",
  );
}
