import { resolve } from "node:path";
import { isFolder } from "../../../core/files.ts";
import { literal, textsOf, type Word } from "../effects.ts";
import { parseOptions } from "../options.ts";
import type { Handler, Run } from "../programs/run.ts";
import { expandGlob } from "../selection.ts";
import type { Shell } from "./shell.ts";
import { itemsOf, joinWords, OPAQUE, SILENT } from "./stream.ts";

const MAKES_NO_FOLDER = new Set(["cd", "echo", "export", "set", "pwd", "ls"]);

/** Where a change of folder to `target` leads. */
export function folderAfter(cwd: string | undefined, target: Word | undefined): string | undefined {
  const [place] = target ? expandGlob(target, cwd, 1) : [];
  if (!place?.known || place.pattern !== undefined) return undefined;
  return place.text[0] === "/" ? resolve(place.text) : cwd && resolve(cwd, place.text);
}

/** After `cd missing; rm -rf *`, the second command runs where the first began. */
export function cdWouldFail({ cwd, recorder }: Shell, [name, target]: readonly Word[]): boolean {
  if (name.text !== "cd" || !target || target.text[0] === "-") return false;
  const folder = folderAfter(cwd, target);
  return !!folder && !isFolder(folder) && recorder.invocations.every(({ program }) => MAKES_NO_FOLDER.has(program));
}

function moveTo(shell: Shell, folder: string | undefined): void {
  shell.assign("OLDPWD", shell.variable("PWD"));
  shell.cwd = folder;
}

function cd({ shell, args }: Run): void {
  const [target = shell.variable("HOME")?.[0]] = parseOptions(args).operands;
  moveTo(shell, folderAfter(shell.cwd, target?.text === "-" ? shell.variable("OLDPWD")?.[0] : target));
}

function declare({ shell, args, invocation }: Run): void {
  const options = parseOptions(args), exports = invocation.program === "export" || options.has("-x");
  for (const { text, known } of options.operands) {
    const [name] = text.split("=", 1), given = name.length < text.length;
    const value = given ? { text: text.slice(name.length + 1), known } : shell.variable(name)?.[0];
    // A quoted assignment reaches here as a plain word.
    if (given && !shell.variable(name)) shell.assign(name, [value!]);
    if (exports && value) shell.export(name, value);
  }
}

function read({ shell, args, stdin }: Run): void {
  const names = textsOf(parseOptions(args, { valued: "-d -n -N -p -t -u" }).operands);
  const [line] = itemsOf(stdin, /[\n\0]/), whole = line && (line.known || line.selection) && names.length <= 1;
  for (const name of names.length > 0 ? names : ["REPLY"]) shell.assign(name, whole ? [line] : undefined);
}

function readArray({ shell, args, stdin }: Run): void {
  const [name = literal("MAPFILE")] = parseOptions(args, { valued: "-d -n -O -s -u" }).operands;
  shell.assign(name.text, itemsOf(stdin, /[\n\0]/));
}

function set({ shell, args }: Run): void {
  const options = parseOptions(args, { valued: "-o" });
  const named = textsOf(options.values("-o"));
  if (options.has("-e") || named.includes("errexit")) shell.exitsOnError = true;
  if (options.has("-a") || named.includes("allexport")) shell.exportsAll = true;
  if (args[0]?.text === "+a") shell.exportsAll = false;
  if (options.separator === 0) shell.positional = [literal("bash"), ...options.operands];
}

const silent = (change: (run: Run) => void): Handler => (run) => (change(run), SILENT);

export const BUILTINS: Record<string, Handler> = {
  "cd": silent(cd),
  "pushd": silent((run) => (run.shell.folders = [run.shell.cwd, ...run.shell.folders], cd(run))),
  "popd": silent(({ shell }) => {
    if (shell.folders.length > 0) moveTo(shell, shell.folders[0]);
    shell.folders = shell.folders.slice(1);
  }),
  "export declare typeset local readonly": silent(declare),
  "unset": silent(({ shell, args }) => {
    for (const { text } of parseOptions(args).operands) {
      const { [text]: _, ...rest } = shell.env;
      shell.env = rest;
      shell.assign(text, []);
    }
  }),
  "read": silent(read),
  "mapfile readarray": silent(readArray),
  "set": silent(set),
  "shift": silent(({ shell, args }) => {
    shell.positional = shell.positional?.toSpliced(1, Number(args[0]?.text ?? 1));
  }),
  ": true false test [": () => SILENT,
  // The text may be built from branches that never run together, so a syntax error in it proves nothing.
  "eval": ({ shell, args }) => shell.source({ ...joinWords(args, " "), known: false }),
  "trap": ({ shell, args }) => {
    const [action, signal] = parseOptions(args).operands;
    if (signal && action.text !== "-") shell.fork().source(action);
    return OPAQUE;
  },
};
