import { type FileEffect, literal, textsOf, unknown, type Word } from "../effects.ts";
import { type Options, parseOptions } from "../options.ts";
import type { Recorder } from "../recorder.ts";
import { folderAfter } from "../shell/builtins.ts";
import type { Stream } from "../shell/stream.ts";
import { Code } from "./code.ts";
import { rewrite } from "./filters.ts";
import { byName, type Launch, type Run } from "./run.ts";
import { substitutionsIn } from "./substitutions.ts";

const LANGUAGES = byName({
  "python pypy": { code: "-c", valued: "-c -m -W -X", stopAtOperand: true },
  "node nodejs bun tsx ts-node": {
    code: "-e -p --eval --print",
    valued: "-e -p --eval --print -r --require --import --input-type",
    stopAtOperand: true,
  },
  "perl ruby": { code: "-e -E", valued: "-e -E", attached: "-i -I -M -m -r -F -C" },
  "php": { code: "-r", valued: "-r -d" },
  "deno": { code: "", valued: "" },
});

const CALL = new RegExp(
  "\\b(?:(?<tree>rmtree|rm_rf|rm_r|remove_tree|remove_dir|remove_entry|emptyDirSync|rimraf(?:Sync)?)" +
    "|(?<chdir>chdir)|(?<remove>unlink(?:Sync)?|rm(?:dir)?(?:Sync)?|rm_f|removeSync|(?<=(?:os|Deno|fs|fse)\\.|[;\\n]\\s{0,20})remove|(?<=File\\.)delete)" +
    "|(?<write>write(?:Text)?File(?:Sync)?|write_text|write_bytes|file_put_contents|(?<=(?:File|Bun|IO)\\.)write)" +
    "|(?<empty>truncate(?:Sync)?)|(?<append>appendFile(?:Sync)?)|(?<mode>chmod(?:Sync)?)|(?<open>open(?:Sync)?)" +
    "|(?<read>read(?:Text)?File(?:Sync)?|read_text|read_bytes|file_get_contents|connect|DatabaseSync|(?<=File\\.)read)" +
    "|(?<move>rename(?:Sync)?|(?<=shutil\\.)move|(?<=os\\.)replace)|(?<copy>copyFile(?:Sync)?|(?<=shutil\\.)copy\\w*)" +
    "|(?<spawn>system|popen|Popen|execSync|execFile(?:Sync)?|spawn(?:Sync)?|(?<=[^.]|^|cp\\.|process\\.|§\\d+\\)\\.)exec" +
    "|(?<=subprocess\\.)(?:run|call|check_\\w+))" +
    ")(?:\\(| +(?=[§$]|glob|[A-Z]))",
  "g",
);

function optionsOf(program: string, args: readonly Word[]): { options: Options; inline: Word[] } | undefined {
  const language = LANGUAGES.get(program.replace(/[\d.]+$/, ""));
  if (!language) return undefined;
  const options = parseOptions(args, language), [verb, ...rest] = options.operands;
  const evaluates = program === "deno" && verb?.text === "eval";
  return { options, inline: evaluates ? rest.slice(0, 1) : options.values(...language.code.split(" ")) };
}

/** The code that an interpreter is given: as an argument, on its input, or in a file that this call wrote. */
export function codeOf(recorder: Recorder, program: string, args: readonly Word[], launch: Launch): string | undefined {
  const { options, inline } = optionsOf(program, args) ?? {};
  if (!options || !inline || options.has("-m") && program[1] === "y") return undefined;
  if (inline.length > 0) return textsOf(inline).join("\n");
  const script = options.operands.find(({ text }) => text !== "run");
  if (!script || script.text === "-") return launch.stdin?.content?.text;
  return recorder.files.length > 0 ? recorder.writeTo(recorder.pathOf(script, launch.cwd))?.added : undefined;
}

/** The strings that could be written: all but those that the code searches for. */
function addedBy(code: Code): string {
  const searched = [...code.skeleton.matchAll(/(?:replace(?:All)?|g?sub)\(/g)].slice(0, 200)
    .map(({ 0: call, index }) => code.valueOf(code.argumentsAt(index + call.length)[0], index));
  return code.strings.filter((text) => !searched.includes(text)).join("\n");
}

function openAction(mode = ""): FileEffect["action"] {
  return /^(a|>>)/.test(mode) ? "append" : /^[w>]/.test(mode) ? "write" : mode.includes("+") ? "edit" : "read";
}

/** Where a call's relative paths start, after a `chdir` or a `cwd` option. */
function folderFor(
  code: Code,
  expression: string | undefined,
  at: number,
  cwd: string | undefined,
): string | undefined {
  const text = code.valueOf(expression, at);
  return text === undefined ? undefined : folderAfter(cwd, literal(text));
}

function spawn(run: Run, code: Code, args: string[], at: number): void {
  const option = args.join(",").match(/\bcwd\b *[=:]? *([^,}]*)/);
  const launch = { cwd: option ? folderFor(code, option[1].trim(), at, run.cwd) : run.cwd, stdin: undefined };
  const listed = args.findIndex((argument) => argument[0] === "[");
  if (listed < 0) {
    const text = code.valueOf(args[0], at);
    if (text) run.start([literal("sh"), literal("-c"), unknown(text)], launch);
  } else if (listed <= 1) {
    const items = [...args.slice(0, listed), ...args[listed].slice(1, -1).split(",")];
    const values = items.filter((item) => item.trim()).map((item) => code.valueOf(item.trim(), at));
    run.start(values.map((text) => text === undefined ? unknown("$?") : literal(text)), launch);
  }
}

/** A call's arguments with its path first: pathlib puts that before the dot, and Perl's open after a handle and a mode. */
function pathFirst(code: Code, kind: string, given: string[], at: number): string[] {
  const receiver = code.skeleton[at - 1] === "." ? code.receiverAt(at - 1) : "";
  if (code.pathsOf(receiver, at).length > 0) return [receiver, ...given];
  return kind === "open" && given.length === 3 && /^my |^[A-Z]+$/.test(given[0]) ? [given[2], given[1]] : given;
}

function recordCalls(start: Run, code: Code): void {
  const seen = new Set<string>(), writesText = /write|dump|print|puts/.test(code.skeleton);
  let run = start, added: string | undefined;
  for (const { 0: call, index, groups } of code.skeleton.matchAll(CALL)) {
    run.shell.recorder.spend(20);
    const kind = Object.keys(groups!).find((name) => groups![name])!;
    const args = pathFirst(code, kind, code.argumentsAt(index + call.length, !call.endsWith("(")), index),
      cwd = run.cwd ?? null;
    const [path, second] = args.slice(0, 2).map((argument) => code.valueOf(argument.replace(/^mode *= */, ""), index));
    if (kind === "chdir") run = { ...run, cwd: folderFor(code, args[0], index, run.cwd) };
    else if (kind === "spawn") spawn(run, code, args, index);
    else if (kind === "tree" || kind === "remove") {
      const recursive = kind === "tree" || /recursive/.test(args[1] ?? "");
      for (const word of code.pathsOf(args[0], index)) run.file("delete", word, { recursive, follow: false, cwd });
    } else if (path === undefined) continue;
    else if (kind === "move" || kind === "copy") {
      if (second) run.start([kind === "move" ? "mv" : "cp", "--", path, second].map(literal), { cwd: run.cwd });
    } else {
      const action = kind === "open" ? openAction(second) : kind === "empty" ? "write" : kind as FileEffect["action"];
      const empties = kind === "empty" || (kind === "open" ? !writesText : second === "");
      const content = action === "read" || action === "mode" ? {} : { added: empties ? "" : added ??= addedBy(code) };
      run.file(action === "write" && seen.has(path) ? "edit" : action, literal(path), { ...content, cwd });
      if (action === "read") seen.add(path);
    }
  }
}

/** Records what a one-liner or an inline script does to paths that it spells out. */
export function interpret(run: Run, source: string): Stream {
  const { options, inline } = optionsOf(run.invocation.program, run.args)!;
  if (/^(perl|ruby)/.test(run.invocation.program) && options.has("-i", "-p", "-n")) {
    const change = substitutionsIn(source);
    return rewrite(run, options.operands, options.has("-i"), change.removed ? change : { added: source });
  }
  const argv = options.operands.slice(inline.length > 0 ? 0 : 1).map(({ text, known }) => known ? text : undefined);
  const code = new Code(source, run.shell.recorder.surroundings.home, argv);
  recordCalls(run, code);
  return { added: code.strings.join("\n") || undefined };
}
