import { type FileEffect, literal, textsOf, type Word } from "../effects.ts";
import { type Options, parseOptions } from "../options.ts";
import type { Recorder } from "../recorder.ts";
import type { Stream } from "../shell/stream.ts";
import { Code } from "./code.ts";
import { rewrite } from "./filters.ts";
import { byName, type Launch, type Run } from "./run.ts";
import { substitutionsIn } from "./substitutions.ts";

const LANGUAGES = byName({
  "python pypy": { code: "-c", valued: "-c -m -W -X", stopAtOperand: true },
  "node nodejs bun tsx ts-node": { code: "-e -p --eval --print", valued: "-e -p --eval --print -r --require --import" },
  "perl ruby": { code: "-e -E", valued: "-e -E", attached: "-i -I -M -m -r -F -C" },
  "php": { code: "-r", valued: "-r -d" },
  "deno": { code: "", valued: "" },
});

const CALL = new RegExp(
  "\\b(?:(?<tree>rmtree|rm_rf|rm_r|remove_tree|remove_dir|remove_entry|emptyDirSync|rimraf(?:Sync)?)" +
    "|(?<remove>unlink(?:Sync)?|rm(?:dir)?(?:Sync)?|rm_f|removeSync|(?<=(?:os|Deno|fs|fse)\\.)remove|(?<=File\\.)delete)" +
    "|(?<write>write(?:Text)?File(?:Sync)?|write_text|write_bytes|file_put_contents|(?<=(?:File|Bun|IO)\\.)write)" +
    "|(?<empty>truncate(?:Sync)?)|(?<append>appendFile(?:Sync)?)|(?<mode>chmod(?:Sync)?)|(?<open>open(?:Sync)?)" +
    "|(?<read>read(?:Text)?File(?:Sync)?|read_text|read_bytes|file_get_contents|connect|DatabaseSync|(?<=File\\.)read)" +
    "|(?<move>rename(?:Sync)?|(?<=shutil\\.)move|(?<=os\\.)replace)|(?<copy>copyFile(?:Sync)?|(?<=shutil\\.)copy\\w*)" +
    "|(?<spawn>system|popen|Popen|execSync|execFile(?:Sync)?|spawn(?:Sync)?|(?<=[^.]|^|cp\\.|process\\.|§\\d+\\)\\.)exec" +
    "|(?<=subprocess\\.)(?:run|call|check_\\w+))" +
    ")(?:\\(| +(?=[§$]))",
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

function spawn(run: Run, code: Code, args: string[], at: number): void {
  const listed = args.findIndex((argument) => argument[0] === "[");
  if (listed < 0) {
    const text = code.valueOf(args[0], at);
    if (text) run.startShell({ text, known: false });
  } else if (listed <= 1) {
    const items = [...args.slice(0, listed), ...args[listed].slice(1, -1).split(",")];
    const values = items.filter((item) => item.trim()).map((item) => code.valueOf(item.trim(), at));
    run.start(values.map((text) => ({ text: text ?? "$?", known: text !== undefined })), { stdin: undefined });
  }
}

function recordCalls(run: Run, code: Code): void {
  const seen = new Set<string>();
  let added: string | undefined;
  for (const { 0: call, index, groups } of code.skeleton.matchAll(CALL)) {
    run.shell.recorder.spend(20);
    const kind = Object.keys(groups!).find((name) => groups![name])!, given = code.argumentsAt(index + call.length);
    // pathlib puts the path before the dot, and Perl's open puts a handle and a mode before it.
    const receiver = code.skeleton[index - 1] === "." ? code.receiverAt(index - 1) : "";
    const onPath = code.valueOf(receiver, index) !== undefined,
      perlOpen = kind === "open" && /^my |^[A-Z]+$/.test(given[0]);
    const args = onPath ? [receiver, ...given] : perlOpen && given.length === 3 ? [given[2], given[1]] : given;
    const [path, second] = args.slice(0, 2).map((argument) => code.valueOf(argument.replace(/^mode *= */, ""), index));
    if (kind === "spawn") spawn(run, code, given, index);
    else if (path === undefined) continue;
    else if (kind === "tree" || kind === "remove") {
      const recursive = kind === "tree" || /recursive/.test(args[1] ?? "");
      run.file("delete", literal(path), { recursive, follow: false });
    } else if (kind === "move" || kind === "copy") {
      if (second) run.start([kind === "move" ? "mv" : "cp", "--", path, second].map(literal));
    } else if (kind === "empty") run.file("write", literal(path), { added: "" });
    else {
      const action = kind === "open" ? openAction(second) : kind as FileEffect["action"];
      const writes = action !== "read" && action !== "mode";
      const empties = kind === "open"
        ? /^[^\n;]{0,200}?\)(\.close\(\))?\s*(;|$)/.test(code.skeleton.slice(index)) &&
          !/write|dump|print/.test(code.skeleton)
        : second === "";
      const details = writes ? { added: empties ? "" : added ??= addedBy(code) } : {};
      run.file(action === "write" && seen.has(path) ? "edit" : action, literal(path), details);
      if (action === "read") seen.add(path);
    }
  }
}

/** Records what a one-liner or an inline script does to paths that it spells out. */
export function interpret(run: Run, source: string): Stream {
  const { options } = optionsOf(run.invocation.program, run.args)!;
  if (/^(perl|ruby)/.test(run.invocation.program) && options.has("-i", "-p", "-n")) {
    const change = substitutionsIn(source);
    return rewrite(run, options.operands, options.has("-i"), change.removed ? change : { added: source });
  }
  const code = new Code(source, run.shell.recorder.surroundings.home);
  recordCalls(run, code);
  return { added: code.strings.join("\n") || undefined };
}
