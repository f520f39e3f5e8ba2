import { Unreadable } from "../recorder.ts";

const ALWAYS_QUICK = 4 * 1024;
const MAX_SYNTAX = 64 * 1024;
/** The parser takes its time over text in which something could expand. */
export const MAX_EXPANDED = 256 * 1024;
const MAX_OPEN_SUBSTITUTIONS = 200;

/** Roughly how much of `source` is outside quotes and heredocs. The parser skips those quickly. */
function syntaxLength(source: string): number {
  const opener = /'|"(?!\$\()|(?<!<)<<-? ?["'\\]?(\w+)["']?/g;
  let length = 0, at = 0;
  for (let found; length <= MAX_SYNTAX && (found = opener.exec(source));) {
    const closer = new RegExp(found[1] ? `^\\t*${found[1]}$` : found[0] === "'" ? "'" : '(?<!\\\\)"', "gm");
    length += opener.lastIndex - at;
    closer.lastIndex = opener.lastIndex;
    at = closer.test(source) ? closer.lastIndex : source.length;
    if (found[0] === '"' && at - opener.lastIndex > MAX_EXPANDED) return Infinity;
    opener.lastIndex = at;
  }
  return length + source.length - at;
}

/** Refuses, before parsing, a script that would keep the parser busy for long. */
export function checkSize(source: string): void {
  if (source.length < ALWAYS_QUICK) return;
  if (source.length > MAX_SYNTAX && syntaxLength(source) > MAX_SYNTAX) {
    throw new Unreadable(`it has more than ${MAX_SYNTAX / 1024} KB of shell syntax`);
  }
  let open = 0;
  for (const [token] of source.includes("$(") ? source.matchAll(/\$\(|\)/g) : []) {
    open = Math.max(open + (token === ")" ? -1 : 1), 0);
    if (open > MAX_OPEN_SUBSTITUTIONS) throw new Unreadable("it is nested too deeply");
  }
}
