import type { Command } from "commander";
import { type OutputOptions, perform, reportingCommand } from "../output.ts";

export function addUndoCommands(program: Command): void {
  reportingCommand(program, "undo", "list the snapshots taken before risky commands, or restore one")
    .argument("[id]", "the snapshot to restore, or `last`")
    .argument("[paths...]", "restore only these files or folders")
    .action((id: string | undefined, paths: string[], options: OutputOptions) =>
      perform("undo", { id, paths }, options)
    );
}
