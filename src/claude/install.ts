import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import listing from "../../.claude-plugin/marketplace.json" with { type: "json" };
import { Refusal } from "../core/errors.ts";
import { makePrivateFolder } from "../core/paths.ts";
import { entriesOf } from "../trail/files.ts";
import { copyExecutable, writePlugin } from "./plugin.ts";

/** The repository's marketplace has the same name as the local one, so that a session never loads both plugins. */
export const PLUGIN_ID = "assay@assay";

export const installedPlugin = (home: string): string => join(home, "marketplace", "assay");

/** Runs the `claude` command; false if there is none. */
async function claude(args: string[], cwd?: string): Promise<boolean> {
  let output: Deno.CommandOutput;
  try {
    output = await new Deno.Command("claude", { args, cwd, stdin: "null" }).output();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return false;
    throw error;
  }
  if (output.success) return true;
  const said = await new Blob([output.stdout, output.stderr]).text();
  throw new Refusal(`\`claude ${args.join(" ")}\` failed: ${said.trim()}`);
}

/** Writes the plugin and all that it needs into the state folder. `command` is a stable path to put on PATH. */
export function writeInstallation(home: string): { plugin: string; command: string } {
  const plugin = installedPlugin(home), command = join(home, "bin", "assay");
  makePrivateFolder(home);
  // A runtime in npx's cache may be cleaned away at any time.
  const deno = join(home, "runtime", "deno");
  if (!Deno.build.standalone && Deno.execPath() !== deno) copyExecutable(Deno.execPath(), deno);
  writePlugin(plugin, deno);
  mkdirSync(dirname(command), { recursive: true });
  const link = `${command}.${Deno.pid}.new`;
  symlinkSync(join(plugin, "assay"), link);
  Deno.renameSync(link, command);

  const local = { ...listing, plugins: listing.plugins.map((entry) => ({ ...entry, source: "./assay" })) };
  mkdirSync(join(dirname(plugin), ".claude-plugin"), { recursive: true });
  writeFileSync(join(dirname(plugin), ".claude-plugin", "marketplace.json"), JSON.stringify(local, null, 2));
  return { plugin, command };
}

/**
 * Registers the written plugin; false when Claude Code is not on PATH. The marketplace is the user's whatever the scope,
 * since its path means nothing on another machine.
 */
export async function register(home: string, scope: string, project?: string): Promise<boolean> {
  return await claude(["plugin", "marketplace", "add", dirname(installedPlugin(home))]) &&
    await claude(["plugin", "install", PLUGIN_ID, "--scope", scope], project);
}

/** Takes the plugin out of Claude Code; false when that is not on PATH. */
export function unregister(): Promise<boolean> {
  return claude(["plugin", "marketplace", "remove", listing.name]).catch((error) => {
    if (/not found/i.test(error.message)) return true;
    throw error;
  });
}

/** `$ASSAY_HOME` may be a folder that holds other things too, such as `~/.local`. */
export function removeInstallation(home: string): void {
  for (const part of ["marketplace/assay", "marketplace/.claude-plugin", "bin/assay", "runtime/deno"]) {
    rmSync(join(home, part), { recursive: true, force: true });
    removeIfEmpty(dirname(join(home, part)));
  }
}

export function removeIfEmpty(folder: string): void {
  if (entriesOf(folder).length === 0) rmSync(folder, { recursive: true, force: true });
}
