import { type Block, blocksAround, headerOf, readSource, scanTo, type Source, type Span } from "./source/source.ts";

export { isTestPath } from "../../core/file-kinds.ts";

const TEST_ATTRIBUTE = /#\[\s*(cfg\s*\(\s*(all\s*\(([^()]*,)?\s*)?test\s*[,)]|(\w+::)*(test|rstest|test_case)\b)/g;

/** The Rust items that only a test build compiles, each with all of its attributes. */
function inlineTests(source: Source): Span[] {
  const spans: Span[] = [];
  for (const { index } of source.bare.matchAll(TEST_ATTRIBUTE)) {
    const done = spans.at(-1)?.end ?? 0;
    if (index < done) continue;
    const from = Math.max(done, index - 1000);
    const earlier = source.bare.slice(from, index).match(/(#\[[^\]]*\]\s*)*$/)![0];
    const isItem =
      /^(\s*#\[[^\]]*\])+\s*(pub\b(\s*\(\w+\))?\s*)?(mod|fn|async|impl|use|struct|enum|const|static|type)\b/
        .test(source.bare.slice(index, index + 1000));
    const stop = scanTo(source, index, isItem ? ";{}" : ",;{}");
    let end = source.bare[stop] === "}" ? stop : (source.closers.get(stop) ?? stop) + 1;
    if (source.bare[end] === ";") end++;
    spans.push({ start: index - earlier.length, end });
  }
  return spans;
}

function without(text: string, spans: Span[]): string {
  return [0, ...spans.map(({ end }) => end)].map((start, at) => text.slice(start, spans[at]?.start)).join("");
}

/** The text without a Rust file's inline tests. Every other line keeps its number. */
export function blankInlineTests(path: string, text: string): string {
  if (!path.endsWith(".rs")) return text;
  const source = readSource(text, "rust");
  return inlineTests(source).reduceRight(
    (text, { start, end }) => text.slice(0, start) + text.slice(start, end).replace(/[^\n]/g, "") + text.slice(end),
    source.text,
  );
}

/** Whether an edit leaves a Rust file's inline tests as they were, layout aside. */
export function keepsInlineTests(before = "", after = ""): boolean {
  const [old, current] = [before, after].map((text) => {
    const source = readSource(text, "rust");
    return inlineTests(source).map(({ start, end }) => source.code.slice(start, end)).join("").replace(/[\s,]/g, "");
  });
  return old === current;
}

function placeOf(source: Source, blocks: Block[]): string {
  return blocks.map((block) => headerOf(source, block).replace(/\s+/g, " ")).join("{");
}

/** The base's production code with the current file's inline tests; undefined when the file has none. */
export function overlayInlineTests(
  path: string,
  baseText: string | undefined,
  currentText: string,
): string | undefined {
  if (!path.endsWith(".rs")) return undefined;
  const current = readSource(currentText, "rust"), tests = inlineTests(current);
  if (tests.length === 0) return undefined;
  const old = readSource(baseText ?? "", "rust"), base = readSource(without(old.text, inlineTests(old)), "rust");
  const ends = new Map([["", base.text.length]]);
  for (const block of base.blocks) ends.set(placeOf(base, blocksAround(base, block.open + 1)), block.end - 1);
  // Tests in a module that the base lacks go to the end of the file, where they fail to compile as they should.
  const additions = Map.groupBy(tests, ({ start }) => {
    return ends.get(placeOf(current, blocksAround(current, start))) ?? base.text.length;
  });
  return [...additions].sort(([a], [b]) => b - a).reduce((text, [at, spans]) => {
    const added = spans.map(({ start, end }) => `\n${current.text.slice(start, end)}\n`).join("");
    return text.slice(0, at) + added + text.slice(at);
  }, base.text);
}

/** Whether an edit leaves a Rust file's production code as it was. An absent file is undefined. */
export function changesOnlyInlineTests(path: string, before: string | undefined, after: string | undefined): boolean {
  if (!path.endsWith(".rs")) return false;
  const [old, current] = [before, after].map((text) => {
    const source = readSource(text ?? "", "rust");
    return without(source.code, inlineTests(source)).split("\n").map((line) => line.trim()).filter(Boolean).join("\n");
  });
  return old === current;
}
