import type { Command } from "commander";
import { assayHome } from "../../core/paths.ts";
import { Grants } from "../../store/grants.ts";
import { type OutputOptions, perform, print, reportingCommand, USUAL_LIMITS } from "../output.ts";
import { daemonIsDown } from "../without-daemon.ts";

async function explain(command: string, options: OutputOptions): Promise<void> {
  if (!await daemonIsDown()) return await perform("explain", { command }, options);
  const { examineWithoutDaemon } = await import("../../daemon/guarding.ts");
  const { explanation } = await import("../../daemon/operations/guards.ts");
  print(explanation(await examineWithoutDaemon(assayHome(), command)), options);
}

/** The way out must not depend on the daemon. The next one to start enters the change in the ledger. */
async function turn(
  to: "on" | "off",
  guard: string | undefined,
  options: OutputOptions & { everywhere?: true; reason?: string },
): Promise<void> {
  const { everywhere, reason } = options, on = to === "on";
  if (guard !== undefined || everywhere || !await daemonIsDown()) {
    return await perform(to, { guard, everywhere, reason }, options);
  }
  const { Configs } = await import("../../config/configs.ts");
  const { switchRepository } = await import("../../config/off-here.ts");
  const { switchedHere } = await import("../../daemon/operations/guards.ts");
  print(switchedHere(switchRepository(new Configs(assayHome(), new Grants()), Deno.cwd(), on), on), options);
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
    .option("-n, --limit <count>", "how many of the latest", USUAL_LIMITS.log)
    .option("--guard <name>", "only this guard's")
    .action((options) => perform("log", { limit: options.limit, guard: options.guard }, options));

  reportingCommand(program, "off [guard]", "switch Assay off in this repository, or one guard in every project")
    .option("--everywhere", "all guards, in every project")
    .option("--reason <text>", "why, for the ledger")
    .action((guard, options) => turn("off", guard, options));

  reportingCommand(program, "on [guard]", "undo `assay off` here, or switch one guard on in every project")
    .option("--everywhere", "all guards, in every project")
    .action((guard, options) => turn("on", guard, options));
}
