import { Unreadable } from "../recorder.ts";

const MAX_WORDS = 4096;
const LONGEST_SEQUENCE = 32;
const MAX_LENGTH = 64 * 1024;
const TOKEN = /\\.|'[^']*'|"(?:\\.|[^"\\])*"|\$\{[^}]*\}|\$\([^)]*\)|[{},]/gs;

function sequence(body: string): string[] | undefined {
  const [, from, to, by = "1"] = body.match(/^(-?\d+|[a-zA-Z])\.\.(-?\d+|[a-zA-Z])(?:\.\.-?(\d+))?$/) ?? [];
  if (!from) return undefined;
  const numeric = /\d/.test(from), [first, last] = [from, to].map((end) => numeric ? Number(end) : end.charCodeAt(0));
  const step = (Number(by) || 1) * (last < first ? -1 : 1), length = Math.floor((last - first) / step) + 1;
  // A long count stands for itself as one unknown number, like $RANDOM.
  if (!(length <= LONGEST_SEQUENCE)) return ["${RANDOM}"];
  return Array.from({ length }, (_, index) => first + index * step)
    .map((code) => numeric ? String(code).padStart(from[0] === "0" ? from.length : 0, "0") : String.fromCharCode(code));
}

/** The source with its first complete brace group replaced by each choice. */
function expandOnce(source: string): string[] | undefined {
  const open: number[][] = [];
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    if (token === "{") open.push([index]);
    else if (token === ",") open.at(-1)?.push(index);
    else if (token === "}" && open.length > 0) {
      const cuts = open.pop()!, pieces = cuts.map((cut, at) => source.slice(cut + 1, cuts[at + 1] ?? index));
      const choices = pieces.length > 1 ? pieces : sequence(pieces[0]);
      if (choices) return choices.map((choice) => source.slice(0, cuts[0]) + choice + source.slice(index + 1));
    }
  }
}

/** Brace expansion of one word, from source to source. */
export function expandBraces(source: string): string[] {
  if (source.length > MAX_LENGTH) throw new Unreadable(`a word with braces is longer than ${MAX_LENGTH} characters`);
  const done = new Set<string>(), pending = [source];
  for (let work = 0; pending.length > 0;) {
    const next = pending.pop()!, expanded = expandOnce(next);
    if (expanded) pending.push(...expanded.reverse());
    else done.add(next);
    work += next.length * (expanded?.length ?? 1);
    if (done.size + pending.length > MAX_WORDS || work > MAX_WORDS * 512) {
      throw new Unreadable(`its braces expand to more than ${MAX_WORDS} words`);
    }
  }
  return [...done];
}
