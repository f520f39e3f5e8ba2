import { type Block, blocksAround, headerOf, readSource, scanTo, type Source, type Span } from "./source/source.ts";

const TEST_FOLDER = new RegExp(
  "(^|/)(tests?|e2e|cypress|testdata|test[-_]?(data|utils?|helpers?|support|fixtures)|" +
    "(unit|integration|functional|acceptance|e2e)[-_]?tests?|__(tests?|mocks|snapshots|fixtures)__|[^/]+-snapshots)/",
  "i",
);
const GRADLE_TESTS = /(^|\/)src\/\w+Test\//;
// These folder names also hold specifications and product code, so only their scripts count.
const SPEC_FOLDER = /(^|\/)specs?\/.*\.([cm]?[jt]sx?|sh)$/;
const TEST_FILE = new RegExp(
  "(^|/)(" + [
    /([^/]*[._-])?test\.[cm]?[jt]sx?|[^/]*[._-](tests|spec|cy|test-d)\.[cm]?[jt]sx?|test-[^/]*\.[cm]?js/,
    /(setupTests|(jest|vitest)[.-]setup)\.[cm]?[jt]sx?|[^/]*\.snap/,
    /test_[^/]*\.py|[^/]*_tests?\.py|tests?\.py|conftest\.py/,
    /[^/]*_test\.go|([^/]*_)?tests?\.rs/,
    /[^/]*(Tests?|TestCase|[a-z\d]IT)\.(java|kt|groovy)/,
    /[^/]*\.bats|([^/]*[._-])?tests?\.(ba)?sh|test[_-][^/]*\.(ba)?sh/,
  ].map(({ source }) => source).join("|") + ")$",
);

/** Whether a repository-relative path is a test, or supports tests. */
export function isTestPath(path: string): boolean {
  if (/(^|\/)src\/main\/(java|kotlin|resources)\//.test(path) && !/(^|\/)src\/test\//.test(path)) return false;
  return [TEST_FILE, TEST_FOLDER, GRADLE_TESTS, SPEC_FOLDER].some((pattern) => pattern.test(path));
}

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
