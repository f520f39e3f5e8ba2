import type { Command } from "commander";
import { perform, reportingCommand } from "../output.ts";

export function addGuardCommands(program: Command): void {
  reportingCommand(
    program,
    "explain <command>",
    "show the guards' verdict on a quoted shell command, without running it",
  )
    .action((command, options) => perform("explain", { command }, options));

  reportingCommand(program, "log", "list the calls that guards denied or asked about")
    .option("-n, --limit <count>", "how many of the latest", "20")
    .option("--guard <name>", "only this guard's")
    .action((options) => perform("log", { limit: options.limit, guard: options.guard }, options));

  reportingCommand(program, "off [guard]", "switch off one guard, or all that can be, in every project")
    .option("--reason <text>", "why, for the ledger")
    .action((guard, options) => perform("off", { guard, reason: options.reason }, options));

  reportingCommand(program, "on [guard]", "switch on one guard, or all that were switched off")
    .action((guard, options) => perform("on", { guard }, options));
}
