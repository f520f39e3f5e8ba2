import { Argument, type Command } from "commander";
import { examples, perform, reportingCommand } from "../output.ts";

export function addStepwiseCommands(program: Command): void {
  const stepwise = program.command("stepwise").description("follow or export a stepwise chain or a wargame");
  examples(stepwise, "assay stepwise status", "assay stepwise export --out docs/plans", "assay stepwise pace through");

  reportingCommand(stepwise, "status [chain]", "show the gates, the research, each step and what is next")
    .action((chain, options) => perform("stepwise", { action: "status", chain }, options));

  reportingCommand(stepwise, "summary [chain]", "report what was delivered, and what risks remain")
    .action((chain, options) => perform("stepwise", { action: "summary", chain }, options));

  reportingCommand(stepwise, "export [chain]", "write the task, research, plan and outcome as JSON and Markdown")
    .option("--out <folder>", "where to write them (default: .assay/plans)")
    .action((chain, options) => perform("stepwise", { action: "export", chain, folder: options.out }, options));

  reportingCommand(stepwise, "pace", "stop after each step, or run straight through")
    .addArgument(new Argument("<pace>").choices(["step", "through"]))
    .action((pace, options) => perform("stepwise", { action: "pace", pace }, options));
}
