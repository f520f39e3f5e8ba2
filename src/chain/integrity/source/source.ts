import type { Language } from "./language.ts";
import { mask, type Masked } from "./mask.ts";

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Braces, or an indented suite. From `start` to `open` is its header, with any decorators or annotations. */
export interface Block extends Span {
  readonly open: number;
  readonly parent?: Block;
  end: number;
}

/** The outline of a source file: enough to find tests in it, whether or not it compiles. */
export interface Source extends Masked {
  readonly language: Language;
  readonly text: string;
  /** From each opening bracket to its closing one. */
  readonly closers: ReadonlyMap<number, number>;
  /** In the order in which they open. */
  readonly blocks: readonly Block[];
}

export function readSource(raw: string, language: Language): Source {
  const text = raw.replaceAll("\r\n", "\n"), masked = mask(text, language);
  const { closers, blocks } = bracketsOf(masked.bare, language);
  const outline = language === "python" ? suitesOf(masked.bare, closers) : blocks;
  return { ...masked, language, text, closers, blocks: outline };
}

/** Brackets and the ends of statements, where those are not just semicolons. In Go, headers hold semicolons. */
const STRUCTURE: Partial<Record<Language, RegExp>> = {
  javascript: /[()[\]{};]|\n(?=[ \t]*\w)(?<=[\w)\]"]\s{1,999})/g,
  go: /[()[\]{}]|\n(?=[ \t]*\w)(?<=[\w)\]"]\s{1,999})/g,
};

function bracketsOf(bare: string, language: Language): { closers: Map<number, number>; blocks: Block[] } {
  const closers = new Map<number, number>(), blocks: Block[] = [];
  const open: { at: number; header: number; outer?: Block }[] = [];
  let header = 0, block: Block | undefined;
  for (const { 0: char, index: at } of bare.matchAll(STRUCTURE[language] ?? /[()[\]{};]/g)) {
    if ("([{".includes(char)) {
      open.push({ at, header, outer: block });
      if (char === "{") blocks.push(block = { start: header, open: at, end: bare.length, parent: block });
      header = at + 1;
    } else if (char === ";" || char === "\n") header = at + 1;
    else if (open.length > 0 && bare[open.at(-1)!.at] === "([{"[")]}".indexOf(char)]) {
      const opened = open.pop()!;
      closers.set(opened.at, at);
      if (char === "}") block!.end = at + 1;
      header = char === "}" ? at + 1 : opened.header;
      block = opened.outer;
    }
  }
  return { closers, blocks };
}

function suitesOf(bare: string, closers: Source["closers"]): Block[] {
  const blocks: Block[] = [], open: { indent: number; block: Block }[] = [];
  let decorated: number | undefined, previousEnd = 0;
  for (let start = 0, end; start < bare.length; start = end + 1) {
    end = scanTo({ bare, closers }, start, "\n");
    const line = bare.slice(start, end), indent = line.search(/\S/);
    if (indent < 0) continue;
    while (open.length > 0 && open.at(-1)!.indent >= indent) open.pop()!.block.end = previousEnd;
    if (/^\s*(async|def|class|if|elif|else|for|while|try|except|finally|with)\b/.test(line)) {
      const colon = scanTo({ bare, closers }, start, ":\n");
      const block = { start: decorated ?? start, open: colon, end: bare.length, parent: open.at(-1)?.block };
      blocks.push(block);
      open.push({ indent, block });
    }
    decorated = line[indent] === "@" ? decorated ?? start : undefined;
    previousEnd = end;
  }
  return blocks;
}

/** The first of `stops` from `at` on, stepping over brackets and escaped line ends. */
export function scanTo({ bare, closers }: Pick<Source, "bare" | "closers">, at: number, stops: string): number {
  while (at < bare.length && !stops.includes(bare[at])) at = (bare[at] === "\\" ? at + 1 : closers.get(at) ?? at) + 1;
  return Math.min(at, bare.length);
}

/** The comma-separated items inside the bracket that opens at `open`. */
export function itemsIn(source: Source, open: number): Span[] {
  const items: Span[] = [], close = source.closers.get(open) ?? open;
  for (let at = open + 1, end; at < close; at = end + 1) {
    end = scanTo(source, at, ",)]}");
    const indent = source.bare.slice(at, end).search(/\S/);
    if (indent >= 0) items.push({ start: at + indent, end });
  }
  return items;
}

/** The blocks whose body holds `at`, innermost first. */
export function blocksAround({ blocks }: Source, at: number): Block[] {
  const around: Block[] = [];
  let block = lastBefore(blocks, at, ({ open }) => open);
  for (; block; block = block.parent) if (at < block.end) around.push(block);
  return around;
}

/** The last of the `sorted` items whose offset is below `at`. */
export function lastBefore<T>(sorted: readonly T[], at: number, offsetOf: (item: T) => number): T | undefined {
  let low = 0, high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (offsetOf(sorted[middle]) < at) low = middle + 1;
    else high = middle;
  }
  return sorted[low - 1];
}

export function headerOf(source: Source, block: Block): string {
  return source.bare.slice(block.start, block.open).trim();
}

/** Code without what a formatter may change: spacing, quote style, semicolons and trailing commas. */
export function compact(code: string): string {
  return code.replace(/[\s;\\]+/g, "").replace(/['`]/g, '"').replace(/,(?=[)\]}]|$)/g, "");
}
