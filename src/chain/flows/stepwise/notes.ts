import type { Claim } from "../../crew/citations.ts";

export const NOTES_FORMAT = "Each claim is a line with a place and then a quote, such as: " +
  "- Totals are in cents. `src/cart.js:12` `Math.round(total)`. The quote may also follow as a fenced block.";

const PLACE = /`([^`]{1,500}?):(\d+)(?:[-:]\d+)?`|(?<=^|[\s(])([^\s`():]{1,500}):(\d+)(?:[-:]\d+)?/;
const CODE_SPAN = /(`{1,3})(?!`)(.+?)\1(?!`)/;
const FENCE = /^\s*(`{3,}|~{3,})[^`]*$/;
const LONGEST_LINE = 4000;

/** The claims in someone's Markdown notes. Text that cites nothing is left out. */
export function claimsIn(markdown: string): Claim[] {
  const claims: Claim[] = [];
  let awaitsQuote: Omit<Claim, "quote"> | undefined, fence: { mark: string; lines: string[] } | undefined;
  for (const line of markdown.split(/\r\n?|\n/).map((line) => line.slice(0, LONGEST_LINE))) {
    const mark = line.match(FENCE)?.[1];
    if (fence && mark?.startsWith(fence.mark)) {
      if (awaitsQuote) claims.push({ ...awaitsQuote, quote: fence.lines.join("\n").slice(0, 2000) });
      awaitsQuote = fence = undefined;
    } else if (fence) fence.lines.push(line);
    else if (mark) fence = { mark, lines: [] };
    else if (line.trim()) {
      const place = line.match(PLACE);
      awaitsQuote = undefined;
      if (!place) continue;
      const rest = line.slice(place.index! + place[0].length), quote = rest.match(CODE_SPAN);
      const words = `${line.slice(0, place.index)} ${quote ? rest.replace(quote[0], "") : rest}`;
      const claim = words.replace(/^\s*(?:[-*+]|\d+[.)])?\s*/, "").replace(/[\s:,()—-]{1,20}$/, "").slice(0, 1000);
      const cited = { claim: claim || "(no words)", path: place[1] ?? place[3], line: Number(place[2] ?? place[4]) };
      if (quote) claims.push({ ...cited, quote: quote[2] });
      else awaitsQuote = cited;
    }
  }
  return claims;
}
