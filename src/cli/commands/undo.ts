import type { Command } from "commander";
import { assayHome } from "../../core/paths.ts";
import { Grants } from "../../store/grants.ts";
import { type OutputOptions, perform, print, reportingCommand } from "../output.ts";
import { daemonIsDown } from "../without-daemon.ts";

/** `list` and `restore` may be spelled out. */
async function undo(first: string | undefined, rest: string[], options: OutputOptions): Promise<void> {
  const [id, ...paths] = !first || first === "list" ? [] : first === "restore" ? rest : [first, ...rest];
  if (!await daemonIsDown()) return await perform("undo", { id, paths }, options);
  const { Configs } = await import("../../config/configs.ts");
  const { undoIn } = await import("../../daemon/operations/undo.ts");
  print(await undoIn(Deno.cwd(), { id, paths }, new Configs(assayHome(), new Grants())), options);
}

export function addUndoCommands(program: Command): void {
  reportingCommand(program, "undo", "list the snapshots taken before risky commands, or restore one")
    .argument("[id]", "the snapshot to restore, or `last`")
    .argument("[paths...]", "restore only these files or folders")
    .action(undo);
}
