// The text that a call would put into a file.
import { textAt } from "../../secrets/file-text.ts";
import { looksGenerated } from "../../secrets/realism.ts";
import { type Effects, type FileEffect, type Invocation, textsOf } from "../effects/effects.ts";
import { parseOptions } from "../effects/options.ts";

const CONTEXT = 200;
const GREP = /^(?:[ef]?grep|rg)$/;

/** An edit may bring only a value, while the name or header that marks it as a credential is already in the file. */
export function addedText({ path, added = "", removed }: FileEffect): string {
  const opening = removed && added.slice(0, CONTEXT).match(/^[^\w\n]{0,4}([^\s"'`(),;]{12,})(?![^\s"'`,;])/)?.[1];
  if (!opening || !/\d|[a-z][A-Z].*[a-z][A-Z]/.test(opening) || !looksGenerated(opening)) return added;
  const text = textAt(path), start = text.indexOf(removed), end = start + removed.length;
  return start < 0 ? added : text.slice(Math.max(0, start - CONTEXT), start) + added + text.slice(end, end + CONTEXT);
}

/** The lines that a grep lets through, judged by the plain words in its patterns. */
function afterGrep(text: string, { args }: Invocation): string {
  const options = parseOptions(args, { valued: "-e -m -A -B -C" });
  if (options.has("-o", "-c", "-l", "-q")) return "";
  const fold = (line: string) => options.has("-i") ? line.toLowerCase() : line;
  const words = textsOf(options.has("-e") ? options.values("-e") : options.operands.slice(0, 1))
    .flatMap((pattern) => fold(pattern).split(/\\?\|/)).map((choice) => choice.replace(/[$^()\\]|\.\*/g, ""))
    .filter(Boolean).slice(0, 20);
  if (words.length === 0) return text;
  return text.split("\n").filter((line) => words.some((word) => fold(line).includes(word)) !== options.has("-v"))
    .join("\n");
}

/**
 * What arrives from each file that `effect` copies. Editing the copy afterwards is how `.env.example` is made from
 * `.env`; the result cannot be known, and is left to the check at commit.
 */
export function copiedTexts(effect: FileEffect, { files, invocations }: Effects): { source: string; text: string }[] {
  const { source, path, invocation } = effect;
  const isEdited = files.slice(files.indexOf(effect) + 1).some((later) =>
    later.path === path && later.action === "edit"
  );
  if (!source || isEdited) return [];
  const upToWriter = invocations.slice(0, invocations.indexOf(invocation!) + 1);
  const reader = files.findLast((read) => read.path === source && upToWriter.includes(read.invocation!))?.invocation;
  const greps = reader ? upToWriter.slice(upToWriter.indexOf(reader)).filter(({ program }) => GREP.test(program)) : [];
  // An effect names only the first of the files that `cat` joins.
  const joined = reader?.program === "cat"
    ? files.filter((read) => read.invocation === reader && read.action === "read")
    : [];
  return [...new Set([source, ...joined.map((read) => read.path)])].filter((source) => source !== path)
    .map((source) => ({ source, text: greps.reduce(afterGrep, textAt(source)) }));
}
