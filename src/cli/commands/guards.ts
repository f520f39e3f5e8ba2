import type { Command } from "commander";
import { assayHome } from "../../core/paths.ts";
import { type OutputOptions, perform, print, reportingCommand } from "../output.ts";
import { daemonIsDown } from "../without-daemon.ts";

async function explain(command: string, options: OutputOptions): Promise<void> {
  if (!await daemonIsDown()) return await perform("explain", { command }, options);
  const { examineWithoutDaemon } = await import("../../daemon/guarding.ts");
  const { explanation } = await import("../../daemon/operations/guards.ts");
  print(explanation(await examineWithoutDaemon(assayHome(), command)), options);
}

export function addGuardCommands(program: Command): void {
  reportingCommand(
    program,
    "explain <command>",
    "show the guards' verdict on a quoted shell command, without running it",
  )
    .showHelpAfterError("Put the whole command in quotes: assay explain 'git reset --hard'")
    .action(explain);

  program.command("judge", { hidden: true })
    .action(async () => await (await import("../../daemon/guard-process.ts")).judgeForDaemon());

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
