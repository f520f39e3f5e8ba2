import { oneLine } from "../../../core/text.ts";

export interface Anchored {
  anchor?: string;
  until?: string;
}

/** Line numbers from 1, both ends included. */
export interface Region {
  first: number;
  last: number;
}

/** Every line ends in a line feed, however the file was saved. */
const plain = (text: string): string => text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
const terminated = (text: string): string => text && !text.endsWith("\n") ? `${text}\n` : text;

function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

/** The lines that an anchor stands for, or why it stands for none. */
export function regionOf(source: string, { anchor = "", until }: Anchored): Region | string {
  const text = plain(source), wanted = plain(anchor).trim(), start = wanted ? text.indexOf(wanted) : -1;
  const shown = `the anchor "${oneLine(wanted, 80)}"`;
  if (start < 0) return `${shown} is not in the file`;
  const again = text.indexOf(wanted, start + 1);
  if (again >= 0) return `${shown} occurs more than once (lines ${lineAt(text, start)} and ${lineAt(text, again)})`;
  const first = lineAt(text, start), end = start + wanted.length;
  if (!until?.trim()) return { first, last: lineAt(text, end - 1) };
  // Its leading white space counts, so that "\n}" finds the end of a block and not of one within it.
  const closing = plain(until).trimEnd(), stop = text.indexOf(closing, end);
  if (stop < 0) return `"${oneLine(closing, 80)}" does not follow ${shown}`;
  return { first, last: lineAt(text, stop + closing.length - 1) };
}

/**
 * The first stretch outside `regions` that is no longer as it was. No diff is used: one can place an insertion among
 * equal lines in several ways, and only some of them lie in the region.
 */
export function firstBreach(before: string, after: string, regions: readonly Region[]): Region | undefined {
  const lines = terminated(plain(before)).match(/[^\n]*\n/g) ?? [], now = `\n${terminated(plain(after))}`;
  const kept: Region[] = [];
  let next = 1;
  for (const { first, last } of regions.toSorted((one, other) => one.first - other.first)) {
    kept.push({ first: next, last: first - 1 });
    next = Math.max(next, last + 1);
  }
  kept.push({ first: next, last: lines.length });
  let position = 0;
  for (const [index, stretch] of kept.entries()) {
    const text = `\n${lines.slice(stretch.first - 1, stretch.last).join("")}`;
    const at = index === 0 ? 0 : index === kept.length - 1 ? now.length - text.length : now.indexOf(text, position);
    if (at < position || !now.startsWith(text, at) || kept.length === 1 && now !== text) return stretch;
    position = at + text.length - 1;
  }
}

export const describeRegion = ({ first, last }: Region): string =>
  first === last ? `line ${first}` : `lines ${first}-${last}`;
