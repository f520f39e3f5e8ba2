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
}
