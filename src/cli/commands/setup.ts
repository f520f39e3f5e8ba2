import { type Command, Option } from "commander";
import { assayHome } from "../../core/paths.ts";
import { stopDaemon } from "../../daemon/launch.ts";
import { isScreen, type OutputOptions, print, reportingCommand } from "../output.ts";

async function doctor({ json, pluginDir }: OutputOptions & { pluginDir?: string }): Promise<void> {
  const { examine } = await import("../../doctor/doctor.ts"), { render } = await import("../../doctor/check.ts");
  const checks = await examine(pluginDir), healthy = checks.every(({ status }) => status !== "fail");
  if (json) print({ data: { healthy, checks }, text: "" }, { json });
  else console.log("%s", render(checks, isScreen(Deno.stdout) && !Deno.noColor));
}

export function addSetupCommands(program: Command): void {
  reportingCommand(program, "install", "register the plugin with Claude Code; repeat it to upgrade or repair")
    .addOption(
      new Option("--scope <scope>", "for you everywhere, for everyone in this repository, or for you in it")
        .choices(["user", "project", "local"]).default("user").conflicts("dir"),
    )
    .option("--dir <folder>", "only write the plugin to this folder")
    .addOption(new Option("--no-register").hideHelp())
    .action(async (options) => print(await (await import("../installing.ts")).install(options), options));

  reportingCommand(program, "uninstall", "remove the plugin and end the daemon")
    .option("--purge", "also delete your chains, ledger, trail and config")
    .action(async (options) => print(await (await import("../installing.ts")).uninstall(options), options));

  reportingCommand(program, "doctor", "check that Assay is really on, and say how to mend what is not")
    .option("--plugin-dir <folder>", "check a plugin written by `install --dir`")
    .action(doctor);

  reportingCommand(program, "stop", "end the daemon; the next call starts it again").action(async (options) => {
    const pid = await stopDaemon(assayHome());
    const text = pid ? `Stopped the daemon (pid ${pid}).` : "The daemon was not running.";
    print({ data: { stopped: pid ?? null }, text }, options);
  });
}
