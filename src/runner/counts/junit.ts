import { giveWay } from "../../core/turns.ts";
import { XMLParser, XMLValidator } from "fast-xml-parser";
import { SCRIPT_FILE } from "./javascript.ts";
import { nameOf, NOT_LOADED, type Tally, tally } from "./tally.ts";

interface Element {
  $?: Record<string, string>;
  testsuites?: Element[];
  testsuite?: Element[];
  testcase?: Element[];
  failure?: Element[];
  error?: Element[];
  skipped?: Element[];
}

const PIECE_CHARACTERS = 4096;
const TOKEN =
  /<!\[CDATA\[[^]*?(?:\]\]>|$)|<!--[^]*?(?:-->|$)|<(\/?)(testsuites?|testcase)(?=[\s/>])(?:"[^"]*"|'[^']*'|[^<>"'])*>/g;
const NOT_A_TEST =
  /^collection failure$|^(initializationError|TestMain|Test suite failed to run)$|\[(build|setup) failed\]/;

/** Who wrote a report, so that the same run's console output is not counted beside it. */
const WRITERS: [runner: string, sign: RegExp][] = [
  ["pytest", /<testsuites? [^>]*name="pytest/],
  ["jest", /<testsuites [^>]*name="jest tests"/],
  ["vitest", /<testsuites [^>]*name="vitest tests"/],
  ["mocha", /<testsuites? [^>]*name="Mocha Tests"/],
  ["deno", /<testsuites [^>]*name="deno test"/],
  ["node", /<!-- duration_ms /],
  ["go", /name="go\.version"/],
  ["maven", /\/(surefire|failsafe)-reports\//],
  ["gradle", /\/build\/test-results\//],
];

const parser = new XMLParser({
  ignoreAttributes: false,
  attributesGroupName: "$",
  attributeNamePrefix: "",
  parseTagValue: false,
  isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
});

export async function readJUnit(xml: string, path: string): Promise<Tally> {
  const signs = `/${path} ${xml.slice(0, 2000)} ${xml.slice(-200)}`;
  const run = tally(WRITERS.find(([, sign]) => sign.test(signs))?.[0] ?? "junit");
  for (const piece of pieces(xml)) {
    try {
      const verdict = XMLValidator.validate(piece);
      if (verdict !== true) throw new Error(verdict.err.msg);
      const top: Element = parser.parse(piece);
      for (const suite of top.testsuite ?? top.testsuites?.flatMap(unnamed) ?? []) addSuite(run, suite, []);
    } catch {
      return tally(run.runner, { partial: true, error: `The JUnit report ${path} is truncated or malformed.` });
    }
    await giveWay();
  }
  return run;
}

function unnamed(suites: Element): Element {
  return { ...suites, $: { ...suites.$, name: "" } };
}

/** Cuts a report between tests into small documents, each inside its open suites: one parse would block the daemon. */
function* pieces(xml: string): Generator<string> {
  const open: { tag: string; name: string }[] = [];
  let start = 0, reopened = "", afterSibling = false;
  for (const { 0: tag, 1: closes, 2: name, index } of xml.matchAll(TOKEN)) {
    if (!name) continue;
    if (!closes && afterSibling && open.length > 0 && index - start > PIECE_CHARACTERS) {
      yield reopened + xml.slice(start, index) + open.map(({ name }) => `</${name}>`).reverse().join("");
      start = index, reopened = open.map(({ tag }) => tag).join("");
    }
    afterSibling = Boolean(closes) || tag.endsWith("/>");
    if (closes) open.pop();
    else if (!afterSibling) open.push({ tag, name });
  }
  yield reopened + xml.slice(start);
}

function addSuite(run: Tally, { $: suite = {}, testsuite = [], testcase = [] }: Element, outer: string[]): void {
  const path = [...outer, suite.name];
  if (testsuite.length + testcase.length === 0) {
    const [tests, failures, errors, skipped] = ["tests", "failures", "errors", "skipped"].map((key) =>
      Math.max(0, +suite[key] || 0)
    );
    run.failed += failures + errors, run.skipped += skipped;
    run.passed += Math.max(0, tests - failures - errors - skipped);
  }
  for (const inner of testsuite) addSuite(run, inner, path);
  for (const { $: test = {}, failure, error, skipped } of testcase) {
    const problem = (failure ?? error)?.[0];
    if (skipped && !error) run.skipped++;
    else if (problem === undefined) run.passed++;
    else {
      run.failed++;
      const places = [...new Set([test.file, test.classname])].filter((it) => !path.includes(it));
      if (test.name) run.failures.push(nameOf(...path, ...places, test.name));
      const isFile = SCRIPT_FILE.test(test.name);
      if (isFile || NOT_A_TEST.test(test.name) || NOT_A_TEST.test(problem.$?.message ?? "")) run.unnamed = NOT_LOADED;
    }
  }
}
