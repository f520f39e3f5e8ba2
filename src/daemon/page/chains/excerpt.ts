import type { Citation } from "../../../chain/review/facts.ts";
import { squeeze } from "../../../chain/review/findings.ts";
import { Search } from "../../../secrets/search.ts";

const AROUND = 3, MAX_LINES = 40;
/** Enough to hold the start of a private key whose middle is shown. */
const SEARCHED_AROUND = 120;
const SIDE_CHARACTERS = 200;

/** Source lines, each cut where the quote begins and ends. */
export type Excerpt = { number: number; before: string; quoted: string; after: string }[];

/** Masks credentials as `redact` does, but every line keeps its number. */
export function redactLines(text: string): string[] {
  let masked = "", position = 0;
  for (const { rule, start, end } of new Search(text).advance().findings()) {
    masked += `${text.slice(position, start)}[redacted ${rule}]${text.slice(start, end).replace(/[^\n]+/g, "")}`;
    position = end;
  }
  return (masked + text.slice(position)).split("\n");
}

/** Where `quote` stands in `text`, whitespace aside, as near to the offset `near` as it occurs. */
function spanOf(text: string, quote: string, near: number): [number, number] | undefined {
  const wanted = squeeze(quote), solid = squeeze(text), from = squeeze(text.slice(0, near)).length;
  const at = solid.lastIndexOf(wanted, from), later = solid.indexOf(wanted, from);
  const first = at >= 0 && at + wanted.length > from ? at : later >= 0 ? later : at;
  if (!wanted || first < 0) return undefined;
  const solids = text.matchAll(/\S/g).drop(first).take(wanted.length).toArray();
  return [solids[0].index, solids.at(-1)!.index + 1];
}

/** The lines around a finding's quote. If the quote was worded otherwise than the file, its whole line is marked. */
export function excerptOf(source: string, { line = 1, quote }: Omit<Citation, "path">): Excerpt {
  const skipped = Math.max(0, line - 1 - SEARCHED_AROUND);
  const lines = redactLines(
    source.replace(/^\ufeff|\r?\n$/g, "").split(/\r\n?|\n/).slice(skipped, line + SEARCHED_AROUND).join("\n"),
  );
  const text = lines.join("\n"), cited = Math.min(line - 1 - skipped, lines.length - 1);
  let offset = 0;
  const starts = lines.map(({ length }) => (offset += length + 1) - length - 1);
  const [start, end] = spanOf(text, quote, starts[cited]) ?? [starts[cited], starts[cited] + lines[cited].length];
  const first = Math.max(0, starts.findLastIndex((at) => at <= start) - AROUND);
  const last = starts.findLastIndex((at) => at <= end) + AROUND;
  return lines.slice(first, Math.min(last + 1, first + MAX_LINES)).map((whole, index) => {
    const [from, to] = [start, end].map((at) => Math.min(whole.length, Math.max(0, at - starts[first + index])));
    const before = whole.slice(0, from), after = whole.slice(to);
    return {
      number: skipped + first + index + 1,
      before: before.length > SIDE_CHARACTERS ? `…${before.slice(-SIDE_CHARACTERS)}` : before,
      quoted: whole.slice(from, to),
      after: after.length > SIDE_CHARACTERS ? `${after.slice(0, SIDE_CHARACTERS)}…` : after,
    };
  });
}
