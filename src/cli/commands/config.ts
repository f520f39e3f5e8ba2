import type { Command } from "commander";
import { perform, reportingCommand } from "../output.ts";

export function addConfigCommands(program: Command): void {
  const config = reportingCommand(program, "config", "show the settings in force here, and what is wrong with them")
    .action((options) => perform("config", {}, options));
  reportingCommand(config, "trust", "let this project's config loosen your own")
    .option("--reason <text>", "why, for the ledger")
    .action((options, command) => perform("config-trust", { reason: options.reason }, command.optsWithGlobals()));
  reportingCommand(config, "propose", "suggest settings from what this repository holds")
    .option("--write", "add them to .assay/config.json")
    .action(({ write }, command) => perform(write ? "setup-write" : "setup", {}, command.optsWithGlobals()));
}
