import { resolve } from "node:path";
import type { Surroundings, ToolCall } from "../guard.ts";
import type { Effects, FileEffect } from "./effects.ts";
import { locate } from "./paths.ts";
import { runPowerShell } from "./powershell.ts";
import { Recorder, Unreadable } from "./recorder.ts";
import { selectionOf } from "./selection.ts";
import { Shell } from "./shell/shell.ts";

const NONE: Effects = { invocations: [], git: [], files: [] };

const textOf = (value: unknown): string => typeof value === "string" ? value : "";

function ofCommand(command: string, surroundings: Surroundings, run: (shell: Shell, code: string) => void): Effects {
  const recorder = new Recorder(surroundings);
  try {
    run(new Shell(recorder), command);
  } catch (error) {
    if (!(error instanceof Unreadable || error instanceof RangeError)) throw error;
    recorder.unreadable = error instanceof Unreadable ? error.message : "it is nested too deeply";
  }
  const { invocations, wrappers, git, files, unreadable } = recorder;
  return { invocations, wrappers, git, files, unreadable };
}

function ofFileTool({ tool, input }: ToolCall, { cwd, home }: Surroundings): FileEffect[] {
  const fromHome = (name: string) => name === "~" || name.startsWith("~/") ? home + name.slice(1) : name;
  const on = (name: unknown, action: FileEffect["action"], details?: Partial<FileEffect>): FileEffect[] => {
    const operand = textOf(name), path = locate(fromHome(operand), cwd);
    return path ? [{ action, path, operand, ...details }] : [];
  };
  const edited = (edits: Record<string, unknown>[]) =>
    on(input.file_path, "edit", {
      added: edits.map((edit) => textOf(edit?.new_string)).join("\n"),
      removed: edits.map((edit) => textOf(edit?.old_string)).join("\n"),
    });
  switch (tool) {
    case "Read":
      return on(input.file_path, "read");
    case "Write":
      return on(input.file_path, "write", { added: textOf(input.content) });
    case "Edit":
      return edited([input]);
    case "MultiEdit":
      return edited(Array.isArray(input.edits) ? input.edits : []);
    case "NotebookEdit":
      return on(input.notebook_path, "edit", { added: textOf(input.new_source) });
    case "Grep":
      return on(input.path || cwd, "read", { recursive: true });
    case "Glob": {
      const pattern = fromHome(textOf(input.pattern)), start = resolve(cwd, fromHome(textOf(input.path)));
      const selection = selectionOf({ text: pattern, known: true, pattern }, start);
      if (!/[*?[]/.test(pattern)) return on(resolve(start, pattern), "read");
      return selection ? [{ action: "read", path: selection.folder, operand: pattern, bulk: true, selection }] : [];
    }
    default:
      return [];
  }
}

/** What a tool call would do. It starts no process and changes nothing. */
export function effectsOf(call: ToolCall, surroundings: Surroundings): Effects {
  const command = textOf(call.input.command);
  if (call.tool === "Bash" || call.tool === "Monitor") {
    return ofCommand(command, surroundings, (shell, text) => shell.source({ text, known: true }));
  }
  if (call.tool === "PowerShell") return ofCommand(command, surroundings, runPowerShell);
  return { ...NONE, files: ofFileTool(call, surroundings) };
}
