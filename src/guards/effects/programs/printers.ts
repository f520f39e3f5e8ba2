import { basename, dirname, resolve } from "node:path";
import { isFolder } from "../../../core/files.ts";
import { type FileEffect, literal, type Word } from "../effects.ts";
import { parseOptions } from "../options.ts";
import { locate } from "../paths.ts";
import type { Recorder } from "../recorder.ts";
import { selectionOf } from "../selection.ts";
import { concatenate, joinWords, OPAQUE, printed, SILENT, type Stream } from "../shell/stream.ts";
import type { Handler, Run } from "./run.ts";

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "0": "\0", "\\": "\\" };

const unescape = (text: string): string => text.replace(/\\([ntr0\\])/g, (_, letter) => ESCAPES[letter]);
export const line = (text: string | undefined): Stream => text === undefined ? OPAQUE : printed(literal(`${text}\n`));

/** What a read yields. A file that this call wrote passes on what went into it. */
export function contentOf(recorder: Recorder, read: FileEffect | undefined): Stream {
  if (!read || read.bulk) return OPAQUE;
  const write = recorder.writeTo(read.path);
  return { added: write?.added, source: write?.source ?? read.path, origin: write?.origin ?? read.path };
}

/** Printed globs and listed names are still those names to whoever reads them. */
function withNames(stream: Stream, words: readonly Word[]): Stream {
  const listed = words.some(({ selection, pattern, known }) => selection || known && pattern !== undefined);
  return listed ? { added: stream.added, names: words } : stream;
}

function echo({ args }: Run): Stream {
  const first = args.findIndex(({ text }) => !/^-[neE]+$/.test(text)), words = first < 0 ? [] : args.slice(first);
  const flags = args.slice(0, args.length - words.length).map(({ text }) => text).join("");
  const { text, known, source } = joinWords(words, " ");
  const output = (flags.includes("e") ? unescape(text) : text) + (flags.includes("n") ? "" : "\n");
  return withNames(printed({ text: output, known, source }), words);
}

function printf({ shell, args }: Run): Stream {
  const variable = args[0]?.text === "-v" ? args[1] : undefined;
  const [format, ...values] = args.slice(variable ? 2 : args[0]?.text === "--" ? 1 : 0);
  if (!format) return SILENT;
  let text = "", used = 0;
  do {
    const next = (directive: string) => directive === "%%" ? "%" : values[used++]?.text ?? "";
    shell.recorder.spend(1, format.text.length);
    text += unescape(format.text).replace(/%[-+ #\d.]{0,9}[a-zA-Z%]/g, next);
  } while (used > 0 && used < values.length);
  const word = { ...joinWords(args, ""), text, pattern: undefined, selection: undefined };
  return variable ? (shell.assign(variable.text, [word]), SILENT) : withNames(printed(word), values);
}

function cat(run: Run): Stream {
  const { operands } = parseOptions(run.args), input = run.stdin ?? OPAQUE;
  const read = (word: Word) =>
    word.text === "/dev/null" ? SILENT : contentOf(run.shell.recorder, run.file("read", word));
  return operands.length === 0 ? input : concatenate(operands.map((word) => word.text === "-" ? input : read(word)));
}

/** The name is made up, but lies in the right folder. */
function mktemp(run: Run): Stream {
  const options = parseOptions(run.args, { valued: "-p --suffix" }), [template] = options.operands;
  const inTemp = !template || options.has("-t", "--tmpdir");
  const folder = options.value("-p", "--tmpdir") ?? (inTemp ? run.shell.variable("TMPDIR")?.[0] : literal("."));
  if (!folder?.known || template?.known === false || !run.cwd) return OPAQUE;
  const path = resolve(run.cwd, folder.text, `${template?.text ?? "tmp."}${run.shell.recorder.steps}`);
  run.file("create", literal(path));
  return line(path);
}

function ls(run: Run): Stream {
  const options = parseOptions(run.args, { valued: "-I -w --ignore" });
  const names = (options.operands.length > 0 ? options.operands : [literal(".")]).map((word): Word => {
    const read = run.file("read", word);
    if (!read || read.bulk || options.has("-d") || !isFolder(read.path)) return word;
    // The names are printed without their folder, so they mean the same files only here.
    if (word.text !== ".") return { text: word.text, known: false };
    const glob = selectionOf({ text: "*", known: true, pattern: "*" }, read.path)!;
    const hidden = options.has("-a", "-A"), matches = (path: string) => dirname(path) === read.path;
    return { text: "$(ls)", known: false, selection: hidden ? { ...glob, matches } : glob };
  });
  return options.has("-l") ? OPAQUE : { names };
}

const ofPath = (derive: (path: string, run: Run, second?: string) => string | undefined): Handler => (run) => {
  const [word, second] = parseOptions(run.args).operands;
  return word?.known && word.pattern === undefined ? line(derive(word.text, run, second?.text)) : OPAQUE;
};

export const PRINTERS: Record<string, Handler> = {
  echo,
  printf,
  cat,
  mktemp,
  ls,
  "which command": ofPath((name) => name),
  "pwd": ({ cwd }) => line(cwd),
  "dirname": ofPath((path) => dirname(path)),
  "basename": ofPath((path, _, suffix) => basename(path, suffix)),
  "realpath readlink": ofPath((path, { cwd }) => locate(path, cwd)),
};
