import { resolve } from "node:path";
import type { Command } from "commander";
import { assayHome } from "../../core/paths.ts";
import { shellQuote } from "../../core/text.ts";
import { liveAddress } from "../../daemon/address.ts";
import { ensureDaemon, stopDaemon } from "../../daemon/launch.ts";
import type { Outcome } from "../../daemon/operation.ts";
import { type OutputOptions, print, reportingCommand } from "../output.ts";

async function writeOnly(folder: string): Promise<Outcome> {
  const plugin = resolve(folder);
  (await import("../../claude/plugin.ts")).writePlugin(plugin, Deno.execPath());
  return { data: { plugin }, text: `Wrote the plugin. Try it with: claude --plugin-dir ${shellQuote(plugin)}` };
}

async function register(): Promise<Outcome> {
  const home = assayHome();
  const installation = await (await import("../../claude/install.ts")).install(home);
  // The shim talks to whichever daemon is up, so an older one has to make way now.
  if (liveAddress(home)) await ensureDaemon(home);
  const next = installation.registered
    ? "Assay is installed. Start `claude` in a git repository and type: /assay:build <what you want>"
    : "Claude Code is not on PATH, so the plugin is not registered. Install Claude Code, then run `assay install`.";
  const path = `For the \`assay\` command: export PATH=${shellQuote(resolve(installation.command, ".."))}:"$PATH"`;
  return { data: installation, text: `${next}\n${path}`, failed: !installation.registered };
}

export function addSetupCommands(program: Command): void {
  reportingCommand(program, "install", "register the plugin with Claude Code")
    .option("--dir <folder>", "only write the plugin to this folder")
    .action(async (options: OutputOptions & { dir?: string }) =>
      print(await (options.dir ? writeOnly(options.dir) : register()), options)
    );

  reportingCommand(program, "uninstall", "remove the plugin and end the daemon").action(async (options) => {
    const home = assayHome();
    await (await import("../../claude/install.ts")).uninstall(home);
    await stopDaemon(home);
    const text = `Assay is uninstalled; restart open Claude Code sessions. Your records are still in ${home}.`;
    print({ data: { kept: home }, text }, options);
  });

  reportingCommand(program, "stop", "end the daemon; the next call starts it again").action(async (options) => {
    const pid = await stopDaemon(assayHome());
    const text = pid ? `Stopped the daemon (pid ${pid}).` : "The daemon was not running.";
    print({ data: { stopped: pid ?? null }, text }, options);
  });
}
