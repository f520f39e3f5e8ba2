import { existsSync } from "node:fs";
import type { SyntaxNode } from "unbash";
import { type Condition, textsOf } from "../effects.ts";
import type { Shell } from "./shell.ts";
import { SILENT, type Stream } from "./stream.ts";

const MAX_CONDITIONS = 32;

export const opposite = (condition: Condition | undefined): Condition | undefined =>
  condition && { ...condition, succeeds: !condition.succeeds };

/** The condition that `node`, which has just run, comes out true. */
export function successOf({ recorder }: Shell, node: SyntaxNode | undefined): Condition | undefined {
  const on = recorder.invocations.at(-1),
    command = node?.type === "CompoundList" ? node.commands.at(-1)?.command : node;
  const negated = command?.type === "Pipeline" && command.prefixes.some(({ type }) => type === "Negation");
  const last = command?.type === "Pipeline" ? command.commands.at(-1) : command;
  const simple = last?.type === "Command" ? !!last.name : last?.type === "TestCommand";
  return on && simple ? { on, succeeds: !negated } : undefined;
}

/** `[ -f .env ] || cp …` does not copy while the file is there. A missing file might yet be made, so it decides nothing. */
function isRuledOut({ recorder }: Shell, { on, succeeds }: Condition): boolean {
  if (on.program !== "[" && on.program !== "test") return false;
  const args = on.args.filter(({ text }) => text !== "]" && text !== "!"), negated = textsOf(on.args).includes("!");
  if (args.length !== 2 || !/^-[efd]$/.test(args[0].text) || succeeds !== negated) return false;
  const path = recorder.pathOf(args[1], on.cwd);
  if (!path || !existsSync(path) || args[0].text !== "-e" && existsSync(`${path}/.`) !== (args[0].text === "-d")) {
    return false;
  }
  return !recorder.files.some(({ action }) => action === "delete");
}

export function assume(shell: Shell, condition: Condition | undefined): void {
  if (condition) shell.conditions = [...shell.conditions.slice(-MAX_CONDITIONS), condition];
}

/** Runs a branch that is taken on `condition`. If the branch exits, the rest of the script has the opposite one. */
export function runIf(shell: Shell, condition: Condition | undefined, branch: () => Stream): Stream {
  if (condition && isRuledOut(shell, condition)) return SILENT;
  const { conditions, recorder } = shell, count = recorder.invocations.length;
  assume(shell, condition);
  const output = branch();
  shell.conditions = conditions;
  const exits = recorder.invocations.length > count && recorder.invocations.at(-1)!.program === "exit";
  if (exits) assume(shell, opposite(condition));
  return output;
}
