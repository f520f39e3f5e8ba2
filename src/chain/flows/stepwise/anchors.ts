import { oneLine } from "../../../core/text.ts";
import { heldLines, plain } from "./held-lines.ts";

export interface Anchored {
  anchor?: string;
  until?: string;
}

/** Line numbers from 1, both ends included. */
export interface Region {
  first: number;
  last: number;
}

function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

const depthOf = (line: string): number => line.search(/\S/);
const CLOSER = /^\s*([)\]}]|<\/|(end|fi|done|esac)\b)/;

/** The last line of the blocks that the region opens, going by indentation; its own last line if it opens none. */
function blockEnd(lines: string[], { first, last }: Region): number {
  const depth = depthOf(lines[first - 1]);
  let end = last, isOpen = depthOf(lines[last - 1]) > depth || /[([{]\s*$/.test(lines[last - 1]);
  for (let at = last; at < lines.length; at++) {
    const line = lines[at], own = depthOf(line);
    if (own < 0) continue;
    const continues = isOpen ? CLOSER.test(line) : line.trim() === "{" || lines[end - 1].trim().startsWith("@");
    if (own < depth || own === depth && !continues) break;
    [end, isOpen] = [at + 1, own > depth || /[([{]\s*$/.test(line)];
  }
  return end;
}

/** The lines that an anchor stands for, or why it stands for none. */
export function regionOf(source: string, { anchor = "", until }: Anchored): Region | string {
  const text = plain(source), wanted = plain(anchor).trim(), start = wanted ? text.indexOf(wanted) : -1;
  const shown = `the anchor "${oneLine(wanted, 80)}"`;
  if (start < 0) return `${shown} is not in the file`;
  const again = text.indexOf(wanted, start + 1);
  if (again >= 0) return `${shown} occurs more than once (lines ${lineAt(text, start)} and ${lineAt(text, again)})`;
  const first = lineAt(text, start), end = start + wanted.length, lines = text.split("\n");
  const last = lineAt(text, end - 1), block = { first, last: blockEnd(lines, { first, last }) };
  // Its leading white space counts, so that "\n}" finds the end of a block and not of one within it.
  const closing = plain(until ?? "").trimEnd();
  const closesBlock = block.last > last && CLOSER.test(closing) && lines[block.last - 1].trim().startsWith(closing);
  if (!closing || closesBlock) return block;
  const stop = text.indexOf(closing, end);
  if (stop < 0) return `"${oneLine(closing, 80)}" does not follow ${shown}`;
  return { first, last: lineAt(text, stop + closing.length - 1) };
}

/**
 * The first stretch outside `regions` that is no longer as it was. No diff is used: one can place an insertion among
 * equal lines in several ways, and only some of them lie in the region.
 */
function firstBreach(path: string, before: string, after: string, regions: readonly Region[]): Region | undefined {
  const joined = (lines: string[]) => `\n${lines.map((line) => line && `${line}\n`).join("")}`;
  const lines = heldLines(path, before.trimEnd()), now = joined(heldLines(path, after));
  const kept: Region[] = [];
  let next = 1;
  for (const { first, last } of regions.toSorted((one, other) => one.first - other.first)) {
    kept.push({ first: next, last: first - 1 });
    next = Math.max(next, last + 1);
  }
  kept.push({ first: next, last: lines.length });
  let position = 0;
  for (const [index, stretch] of kept.entries()) {
    const text = joined(lines.slice(stretch.first - 1, stretch.last));
    const at = index === 0 ? 0 : index === kept.length - 1 ? now.length - text.length : now.indexOf(text, position);
    if (at < position || !now.startsWith(text, at) || kept.length === 1 && now !== text) return stretch;
    position = at + text.length - 1;
  }
}

const describeRegion = ({ first, last }: Region): string => first === last ? `line ${first}` : `lines ${first}-${last}`;

/** How a file has changed outside `regions`, if it has. */
export function describeBreach(path: string, before: string, after: string, regions: Region[]): string | undefined {
  const breach = firstBreach(path, before, after, regions);
  return breach &&
    `changed within ${describeRegion(breach)}, outside its region (${
      regions.map(describeRegion).join(", ") || "none"
    })`;
}
