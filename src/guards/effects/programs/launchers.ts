import { literal, type Word } from "../effects.ts";
import { parseOptions } from "../options.ts";
import { runPowerShell } from "../powershell.ts";
import { concatenate, itemsOf, joinWords, type Stream } from "../shell/stream.ts";
import { escapeWildcards } from "../wildcard.ts";
import type { Handler, Run } from "./run.ts";

/** Runs a script that this same call wrote. Scripts already on disk are not read. */
export function runWrittenScript(run: Run, words: readonly Word[]): Stream | undefined {
  const { recorder } = run.shell;
  const written = recorder.files.length > 0 ? recorder.writeTo(recorder.pathOf(words[0], run.cwd)) : undefined;
  const text = written?.added ?? recorder.substituted.get(words[0].text);
  if (!text || /^#!(?!.*sh\b)/.test(text)) return undefined;
  return run.startShell({ text, known: false }, words);
}

function shell(run: Run): Stream | undefined {
  const args = run.args.map((word) => /^\+[a-zA-Z]+$/.test(word.text) ? literal(word.text.replace("+", "-")) : word);
  const options = parseOptions(args, { valued: "-o -O --rcfile --init-file", stopAtOperand: true });
  const [first, ...rest] = options.operands, { content } = run.stdin ?? {};
  if (options.has("-n")) return undefined;
  // Other shells have syntax that bash lacks, which is no reason to ask.
  const runCode = ({ text, known }: Word, positional?: Word[]) =>
    run.startShell({ text, known: known && /^(ba|da)?sh$/.test(run.invocation.program) }, positional);
  if (options.has("-c")) return first && runCode(first, rest);
  if (first && first.text !== "-" && first.text !== "/dev/stdin" && !options.has("-s")) {
    run.file("read", first);
    return runWrittenScript(run, options.operands);
  }
  if (!content) return undefined;
  return run.start([run.invocation.command, literal("-c"), content, literal("sh"), ...options.operands], {
    stdin: undefined,
  });
}

/** `word` with each `placeholder` replaced by `item`. */
function substitute(word: Word, placeholder: string, item: Word): Word {
  if (word.text === placeholder) return item;
  if (!word.text.includes(placeholder)) return word;
  const pieces = word.text.split(placeholder), known = word.known && item.known;
  const wildcard = item.pattern ?? (!item.known && word.known && pieces[0] ? "*" : undefined);
  const pattern = wildcard && pieces.map(escapeWildcards).join(wildcard);
  return { text: pieces.join(known ? item.text : "${ITEM}"), known, pattern };
}

/** Starts `command` for one item, as `xargs -I` and `find -exec` do. An inner shell finds the item in `$ITEM`. */
export function startFor(run: Run, command: readonly Word[], placeholder: string, item: Word): Stream {
  run.shell.assign("ITEM", [item]);
  return run.start(command.map((word) => substitute(word, placeholder, item)), { stdin: undefined });
}

function xargs(run: Run): Stream {
  const options = parseOptions(run.args, {
    valued: "-I -J -n -P -L -s -d -E -a -j --max-args --max-procs --delimiter --arg-file --jobs",
    attached: "-i",
    stopAtOperand: true,
  });
  const listed = options.operands.findIndex(({ text }) => text === ":::");
  const given = listed < 0 ? options.operands : options.operands.slice(0, listed);
  const command = given.length > 0 ? given : [literal("echo")];
  const implied = options.has("-i", "--replace") ||
    run.invocation.program === "parallel" && command.some(({ text }) => text.includes("{}"));
  const placeholder = options.value("-I", "-J", "-i", "--replace")?.text || (implied ? "{}" : undefined);
  const separator = placeholder || options.has("-0", "--null", "-d") ? /[\n\0]/ : /\s+/;
  const items = listed >= 0 ? options.operands.slice(listed + 1) : itemsOf(run.stdin, separator);
  if (!placeholder) return run.start([...command, ...items], { stdin: undefined });
  return concatenate(items.map((item) => startFor(run, command, placeholder, item)));
}

export const LAUNCHERS: Record<string, Handler> = {
  "bash sh dash zsh ksh ash fish": shell,
  "source .": (run) => run.args[0] && (run.file("read", run.args[0]), runWrittenScript(run, run.args)),
  "xargs gxargs parallel": xargs,
  "su": (run) => {
    const code = parseOptions(run.args, { valued: "-c --command -s" }).value("-c", "--command");
    return code && run.startShell(code);
  },
  "watch": (run) => {
    const { operands } = parseOptions(run.args, { valued: "-n --interval", stopAtOperand: true });
    return run.startShell({ ...joinWords(operands, " "), known: false });
  },
  "pwsh powershell": ({ shell, args, cwd }) => {
    const at = args.findIndex(({ text }) => /^-c(ommand)?$/i.test(text));
    if (at >= 0) runPowerShell(Object.assign(shell.fork(), { cwd }), joinWords(args.slice(at + 1), " ").text);
  },
};
