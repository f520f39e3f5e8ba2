import { readBlobs } from "../../git/blobs.ts";
import { writeBlob } from "../../git/notes.ts";
import { type Finding, squeeze } from "../review/findings.ts";
import { Quotable } from "../review/grading.ts";
import type { FindingRecord, Receipt } from "./format.ts";
import type { Scrubber } from "./scrub.ts";

type Source = Pick<FindingRecord, "source" | "line" | "excerpt">;

const linesOf = (text: string): string[] => text.split(/\r\n?|\n/);

/**
 * An earlier version of a file, cut down to what may be published: the quoted lines, and those that were delivered
 * anyway. The others are blank. A draft that was corrected may hold what nobody meant to share.
 */
function excerptOf(draft: string, delivered: string, quote: string, line: number | undefined): string {
  const lines = linesOf(draft), published = new Set(linesOf(delivered).map(squeeze));
  const at = (new Quotable(draft).find({ quote, line })?.line ?? 0) - 1;
  const holds = (first: number, last: number) =>
    new Quotable(lines.slice(Math.max(0, first), last + 1).join("\n")).find({ quote });
  // `at` is some line of the quote. Blank lines aside, the quote reaches no further than its own length.
  const reach = 2 * linesOf(quote).length + 20;
  let first = at - reach, last = at + reach;
  while (first < at && holds(first + 1, last)) first++;
  while (last > at && holds(first, last - 1)) last--;
  const isQuoted = (index: number) => at >= 0 && index >= first && index <= last;
  return lines.map((text, index) => isQuoted(index) || published.has(squeeze(text)) ? text : "").join("\n");
}

/** Where a colleague can check each finding's quote. Excerpts are written to git as blobs. */
export async function sourcesOf(
  root: string,
  tree: string,
  findings: readonly Finding[],
  scrub: Scrubber,
): Promise<Source[]> {
  const names = findings.flatMap((
    { path, foundIn },
  ) => [`${tree}:${path}`, `${typeof foundIn === "object" ? foundIn.tree : tree}:${path}`]);
  const texts = await readBlobs(root, names);
  return await Promise.all(findings.map(async ({ foundIn, line, ...finding }, index): Promise<Source> => {
    if (typeof foundIn !== "object") return { source: foundIn ?? "none", line };
    const [delivered = "", draft = ""] = texts.slice(index * 2, index * 2 + 2), quote = scrub.text(finding.quote);
    const here = new Quotable(delivered).find({ quote, line });
    if (here) return { source: "tree", line: here.line };
    const excerpt = excerptOf(scrub.text(draft), delivered, quote, line);
    return {
      source: "excerpt",
      line: new Quotable(excerpt).find({ quote, line })?.line ?? line,
      excerpt: await writeBlob(root, excerpt),
    };
  }));
}

/** What is wrong with the receipt's quotes, when `tree` is the content that it is said to describe. */
export async function falseQuotes(root: string, tree: string, { findings, criteria }: Receipt): Promise<string[]> {
  const texts = await readBlobs(
    root,
    findings.map(({ source, path, excerpt }) => source === "excerpt" && excerpt || `${tree}:${path}`),
  );
  return findings.flatMap((finding, index) => {
    const { id, source, path, quote, line, fate } = finding,
      text = texts[index],
      subject = `the quote of finding ${id}`;
    if (source === "none") return fate === "unsupported" ? [] : `${subject} has no source, yet the finding counts`;
    if (source === "criteria") {
      return criteria.some(({ text }) => new Quotable(text).locate(quote, undefined))
        ? []
        : `${subject} is in no criterion`;
    }
    const place = source === "tree" ? path : `the excerpt of ${path} that was kept with the receipt`;
    if (text === undefined) return `${subject} cannot be checked: ${place} is missing`;
    const found = new Quotable(text).find(finding);
    if (!found) return `${subject} is not in ${place}`;
    return found.grade === "verified" ? [] : `${subject} is at line ${found.line} of ${place}, not at line ${line}`;
  });
}
