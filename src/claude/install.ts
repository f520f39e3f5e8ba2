import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../core/errors.ts";
import { makePrivateFolder } from "../core/paths.ts";
import { copyExecutable, writePlugin } from "./plugin.ts";

const PLUGIN_ID = "assay@assay";

/** Runs the `claude` command; false if there is none. */
async function claude(args: string[]): Promise<boolean> {
  let output: Deno.CommandOutput;
  try {
    output = await new Deno.Command("claude", { args, stdin: "null" }).output();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return false;
    throw error;
  }
  if (output.success) return true;
  const said = await new Blob([output.stdout, output.stderr]).text();
  throw new Refusal(`\`claude ${args.join(" ")}\` failed: ${said.trim()}`);
}

export interface Installation {
  plugin: string;
  /** A stable path to put on PATH. */
  command: string;
  /** False when Claude Code is not on PATH. */
  registered: boolean;
}

/** Writes the plugin into the state folder, and registers it with Claude Code as a local marketplace. */
export async function install(home: string): Promise<Installation> {
  const market = join(home, "marketplace"), plugin = join(market, "assay"), command = join(home, "bin", "assay");
  makePrivateFolder(home);
  // A runtime in npx's cache may be cleaned away at any time.
  const deno = join(home, "runtime", "deno");
  if (!Deno.build.standalone && Deno.execPath() !== deno) copyExecutable(Deno.execPath(), deno);
  writePlugin(plugin, deno);
  mkdirSync(join(home, "bin"), { recursive: true });
  rmSync(command, { force: true });
  symlinkSync(join(plugin, "assay"), command);

  const description = "The local copy of Assay's plugin, written by `assay install`";
  const listing = {
    name: "assay",
    description,
    owner: { name: "Assay" },
    plugins: [{ name: "assay", source: "./assay" }],
  };
  mkdirSync(join(market, ".claude-plugin"), { recursive: true });
  writeFileSync(join(market, ".claude-plugin", "marketplace.json"), JSON.stringify(listing, null, 2));
  const registered = await claude(["plugin", "marketplace", "add", market]) &&
    await claude(["plugin", "install", PLUGIN_ID]);
  return { plugin, command, registered };
}

/** Removes the plugin and its runtime. Chains, the ledger and config stay. */
export async function uninstall(home: string): Promise<void> {
  await claude(["plugin", "marketplace", "remove", "assay"]).catch((error) => {
    if (!/not found/i.test(error.message)) throw error;
  });
  for (const part of ["marketplace", "bin", "runtime"]) rmSync(join(home, part), { recursive: true, force: true });
}
