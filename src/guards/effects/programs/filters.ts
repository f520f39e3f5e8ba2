import { literal, type Selection, textsOf, type Word } from "../effects.ts";
import { type Options, parseOptions } from "../options.ts";
import { below } from "../paths.ts";
import { selectionOf } from "../selection.ts";
import { carried, concatenate, OPAQUE, type Stream } from "../shell/stream.ts";
import { escapeWildcards, wildcardMatches } from "../wildcard.ts";
import { contentOf } from "./printers.ts";
import type { Handler, Run } from "./run.ts";
import { substitutionsIn } from "./substitutions.ts";

/** Reads `files`, or else the input. The result is some of that, plus `added`. */
function filtered(run: Run, files: readonly Word[], added = "", recursive?: boolean): Stream {
  const reads = files.map((word) => contentOf(run.shell.recorder, run.file("read", word, { recursive })));
  const input = files.length > 0 ? concatenate(reads) : run.stdin ?? OPAQUE;
  return {
    added: [input.added, added].filter(Boolean).join("\n") || undefined,
    source: input.source,
    origin: input.origin,
  };
}

/** The names on the input that pass `test`. Without a test, which of them pass is unknown. */
function narrowed(run: Run, test?: (name: string) => boolean): Word[] | undefined {
  return run.stdin?.names?.flatMap((word) => {
    const all = selectionOf(word, run.cwd);
    if (!all) return !word.known || test?.(word.text) !== false ? [word] : [];
    const matches = (path: string) => all.matches(path) && test!(all.shownAs + below(all.folder, path));
    const keeps = (line: string) => all.keeps?.(line) !== false && test!(line);
    const selection: Selection = { ...all, ...!test ? { vague: true } : all.listing ? { keeps } : { matches } };
    return [{ text: word.text, known: false, selection }];
  });
}

/** A regular expression as a wildcard pattern, if it is that simple. The model's own could take forever to run. */
function asWildcard(expression: string): string | undefined {
  const body = expression.replace(/^\^|(?<!\\)\$$/g, "");
  if (/[+?(){}]|\\\w|(?<!\.)\*/.test(body.replace(/\\\W/g, ""))) return undefined;
  const middle = body.replace(/\\.|\.\*|\./g, (token) => token === "." ? "?" : token === ".*" ? "*" : token);
  return (expression[0] === "^" ? "" : "*") + middle + (/(?<!\\)\$$/.test(expression) ? "" : "*");
}

function lineTest(patterns: readonly Word[], options: Options): ((name: string) => boolean) | undefined {
  const fold = (text: string) => options.has("-i") ? text.toLowerCase() : text;
  const choices = (text: string) => {
    const [, before = "", group = text, after = ""] = text.match(/^([^(|]*?)\\?\(([^()]*?)\\?\)([^)|]*)$/) ?? [];
    return group.split(/\\?\|/).map((choice) => asWildcard(before + choice + after));
  };
  if (patterns.some(({ known, text }) => !known || text.length > 500)) return undefined;
  const wildcards = textsOf(patterns).map(fold)
    .flatMap((text) => options.has("-F") ? [`*${escapeWildcards(text)}*`] : choices(text));
  if (wildcards.includes(undefined)) return undefined;
  return (name) => wildcards.some((wildcard) => wildcardMatches(wildcard!, fold(name))) !== options.has("-v");
}

function grep(run: Run): Stream {
  const searchesTrees = !run.invocation.program.endsWith("grep");
  const options = parseOptions(run.args, {
    valued: "-e -f -m -A -B -C --regexp --file --include --exclude --exclude-dir --max-count --context" +
      (searchesTrees ? " -g -t -T -r -M -j --glob --iglob --type --type-not --replace --max-depth --sort" : " -d"),
  });
  const inline = !options.has("-e", "--regexp", "-f", "--file", "--files");
  const patterns = inline ? options.operands.slice(0, 1) : options.values("-e", "--regexp");
  const named = options.operands.slice(inline ? 1 : 0);
  const recursive = searchesTrees || options.has("-r", "-R", "--recursive");
  const files = named.length === 0 && recursive && !run.stdin ? [literal(".")] : named;
  const output = filtered(run, files, "", recursive);
  if (files.length === 0) return { ...output, names: run.stdin?.names && narrowed(run, lineTest(patterns, options)) };
  if (!options.has("-l", "-L", "--files-with-matches", "--files")) return output;
  const names = files.flatMap((word) => {
    const folder = selectionOf(word, run.cwd)?.folder ?? run.shell.recorder.pathOf(word, run.cwd);
    const selection = folder && { folder, shownAs: `${word.text}/`, matches: () => true, vague: true };
    return selection ? [{ text: word.text, known: false, selection }] : [];
  });
  return { names };
}

/** Edits `files` in place, or else filters them. */
export function rewrite(run: Run, files: readonly Word[], inPlace: boolean, change: { added: string }): Stream {
  if (!inPlace) return { ...filtered(run, files, change.added), source: undefined };
  for (const word of files) run.file("edit", word, change);
  return OPAQUE;
}

function sed(run: Run): Stream {
  // BSD sed takes the backup suffix as a word of its own.
  const args = run.args.filter(({ text }, at) => !(run.args[at - 1]?.text === "-i" && /^(\.\w+)?$/.test(text)));
  const options = parseOptions(args, { valued: "-e -f -l --expression --file", attached: "-i" });
  const inline = !options.has("-e", "--expression", "-f", "--file");
  const scripts = inline ? options.operands.slice(0, 1) : options.values("-e", "--expression");
  const change = substitutionsIn(textsOf(scripts).join("\n"));
  const files = options.operands.slice(inline ? 1 : 0);
  const output = rewrite(run, files, options.has("-i", "--in-place"), change);
  return { ...output, names: files.length === 0 ? narrowed(run)?.filter(({ selection }) => selection) : undefined };
}

function awk(run: Run): Stream {
  const options = parseOptions(run.args, { valued: "-F -v -f -i" }), skip = options.has("-f") ? 0 : 1;
  const added = textsOf([...options.values("-v"), ...options.operands.slice(0, skip)]).join("\n")
    .replace(/sub\(\/(?:\\.|[^/\\]){0,500}\//g, "");
  const output = rewrite(run, options.operands.slice(skip), options.value("-i")?.text === "inplace", { added });
  return { ...output, names: narrowed(run, /^\{ ?print \$(2|NF) ?\}$/.test(added) ? () => true : undefined) };
}

function jq(run: Run): Stream {
  const bound = run.args.flatMap(({ text }, at) => /^--(arg|argjson|slurpfile|rawfile)$/.test(text) ? [at + 2] : []);
  const args = run.args.filter((_, at) => !bound.includes(at) && !bound.includes(at + 1));
  const options = parseOptions(args, { valued: "--indent -o -p" });
  const [filter, ...files] = options.operands.filter(({ text }, at) => at > 0 || !/^(e|eval)$/.test(text));
  const added = [...bound.map((at) => run.args[at]?.text), filter?.text].join("\n");
  return rewrite(run, files, options.has("-i", "--inplace"), { added });
}

/** A filter that keeps lines whole. It keeps `all` of them, or some. */
const lineFilter = (valued: string, all: boolean) => (run: Run): Stream => {
  const options = parseOptions(run.args, { valued }), output = filtered(run, options.operands);
  const target = options.value("-o");
  if (target) {
    const same = options.operands.some(({ text }) => text === target.text);
    run.file(same ? "edit" : "write", target, carried(output));
  }
  return { ...output, names: options.operands.length > 0 ? undefined : all ? run.stdin?.names : narrowed(run) };
};

export const FILTERS: Record<string, Handler> = {
  "grep egrep fgrep zgrep rg ag ack": grep,
  "sed gsed": sed,
  "awk gawk mawk": awk,
  "jq yq": jq,
  "sort uniq tac": lineFilter("-k -t -o -S -T", true),
  "cut": (run) => ({ ...lineFilter("-d -f -c -b", true)(run), source: undefined }),
  "head tail": lineFilter("-n -c --lines --bytes", false),
  "tr envsubst": (run) => ({ ...filtered(run, []), names: run.stdin?.names }),
};
