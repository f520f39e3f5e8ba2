import { Command } from "commander";
import { VERSION } from "../core/self.ts";
import { addChainCommands } from "./commands/chain.ts";
import { addCompletionCommands } from "./commands/completion.ts";
import { addConfigCommands } from "./commands/config.ts";
import { addGuardCommands } from "./commands/guards.ts";
import { addPageCommands } from "./commands/page.ts";
import { addReceiptCommands } from "./commands/receipt.ts";
import { addSecretCommands } from "./commands/secrets.ts";
import { addSetupCommands } from "./commands/setup.ts";
import { addTrackerCommands } from "./commands/tracker.ts";
import { addStepwiseCommands } from "./commands/stepwise.ts";
import { addTrailCommands } from "./commands/trail.ts";
import { addUndoCommands } from "./commands/undo.ts";
import { addWorkCommands } from "./commands/work.ts";
import { addExamples } from "./examples.ts";

export async function runProgram(args: string[]): Promise<void> {
  const program = new Command("assay")
    .description("Takes a plan to a proven, reviewed change in Claude Code, and guards every tool call on the way.")
    .version(VERSION)
    .enablePositionalOptions()
    .showHelpAfterError("Add --help to see the usage.")
    .exitOverride(({ exitCode }) => Deno.exit(exitCode === 0 ? 0 : 2));
  addChainCommands(program.commandsGroup("Chains:"));
  addStepwiseCommands(program);
  addReceiptCommands(program);
  addPageCommands(program);
  addGuardCommands(program.commandsGroup("Guards:"));
  addSecretCommands(program);
  addUndoCommands(program);
  addTrailCommands(program.commandsGroup("Sessions:"));
  addTrackerCommands(program.commandsGroup("Features:"));
  addWorkCommands(program);
  addSetupCommands(program.commandsGroup("Setup:"));
  addConfigCommands(program);
  addCompletionCommands(program);
  addExamples(program);
  await program.parseAsync(args, { from: "user" });
}
