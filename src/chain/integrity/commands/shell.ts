import { resolve } from "node:path";
import { forEachChild, parse, type SyntaxNode } from "unbash";
import { mask } from "../source/mask.ts";

export interface SimpleCommand {
  readonly words: string[];
  readonly cwd: string;
}

/** The simple commands of a script in order, each with the folder that `cd` has led to. */
export function simpleCommands(script: string, start: string): SimpleCommand[] {
  const commands: SimpleCommand[] = [], variables = new Map<string, string>();
  const expand = (text: string) =>
    text.replace(/\$(?:(\w+)|\{(\w+)\})/g, (whole, bare, braced) => variables.get(bare ?? braced) ?? whole);
  let cwd = start;
  function visit(node: SyntaxNode): void {
    const outer = cwd;
    if (node.type === "Assignment" && node.value.type === "Word") variables.set(node.name, expand(node.value.value));
    if (node.type === "Command" && node.name) {
      const args = node.args.map((arg) => expand(arg.type === "Word" ? arg.value : arg.text));
      const words = [...expand(node.name.value).split(/\s+/), ...args];
      const folder = args.findLast((arg) => !arg.startsWith("-"));
      if (!/^(cd|pushd)$/.test(words[0])) commands.push({ words, cwd });
      else if (!folder?.includes("$")) cwd = folder ? resolve(cwd, folder) : start;
      if (words[0] === "popd") cwd = start;
    }
    forEachChild(node, visit);
    if (node.type === "Subshell" || node.type === "CommandExpansion") cwd = outer;
  }
  visit(parse(script));
  return commands;
}

/** A script's lines without comments, blank lines or indentation. */
export function scriptLines(script: string): string[] {
  return mask(script.replaceAll("\r\n", "\n"), "shell").code.replaceAll("\\\n", " ").split("\n")
    .map((line) => line.trim().replace(/\s+/g, " ")).filter(Boolean);
}

export interface Arguments {
  readonly operands: string[];
  /** The values given to any of these options. */
  values(...names: string[]): string[];
  has(...names: string[]): boolean;
}

/** Splits arguments into options and operands. `valued` lists the options that take the next word. */
export function readArguments(args: string[], valued: string[]): Arguments {
  const operands: string[] = [], options: [string, string][] = [];
  for (let at = 0; at < args.length; at++) {
    const [name, ...value] = args[at].split("=");
    if (name === "--") {
      operands.push(...args.slice(at + 1));
      break;
    }
    if (!name.startsWith("-")) operands.push(args[at]);
    else options.push([name, value.length === 0 && valued.includes(name) ? args[++at] ?? "" : value.join("=")]);
  }
  const values = (...names: string[]) => options.filter(([name]) => names.includes(name)).map(([, value]) => value);
  return { operands, values, has: (...names) => values(...names).length > 0 };
}
