import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readJUnit } from "../../src/runner/counts/junit.ts";
import { LogReader } from "../../src/runner/counts/log.ts";
import { lacks } from "../support/tools.ts";
import { folder } from "./support.ts";

const REPORT = `<?xml version="1.0"?>
<testsuites><testsuite name="cart">
  <testcase name="adds"><system-out><![CDATA[<testcase name="printed"><failure/>]]></system-out></testcase>
  <testcase name="a &lt; b"><failure/></testcase>
  <testcase name="later"><skipped/></testcase>
</testsuite></testsuites>
`;
const COUNTS = { passed: 1, failed: 1, skipped: 1, failures: ["cart > a < b"] };
const writer = (path) => `#!/bin/sh\nmkdir -p "$(dirname '${path}')"; cp test/sample.xml '${path}'; exit 1\n`;
const NODE_TESTS = { "a.test.js": 'const t = require("node:test");\nt("a", () => {});\nt("b", () => { throw 1; });\n' };

Deno.test("a report is found in the usual places, or where the command says", async () => {
  const usual = ["junit.xml", "reports/unit/a.xml", "packages/a/junit.xml", "core/api/target/surefire-reports/T.xml"];
  for (const path of [...usual, "core/build/test-results/test/T.xml"]) {
    using place = folder({ "test/sample.xml": REPORT, "go": writer(path), "pom.xml": "<project/>" });
    assert.deepEqual((await place.run("./go")).tests, COUNTS, path);
  }
  using place = folder({
    "test/sample.xml": `\uFEFF${REPORT.replaceAll("\n", "\r\n")}`,
    "go": writer("../my é/r.xml"),
  });
  assert.deepEqual((await place.run('./go --to "../my é/r.xml"')).tests, COUNTS);
});

Deno.test("only what this run wrote counts, and a copy counts once", async () => {
  using place = folder({ "junit.xml": REPORT, "test/sample.xml": REPORT, "go": writer("junit.xml") });
  assert.equal((await place.run("true junit.xml test/sample.xml")).tests, undefined);
  assert.equal((await place.run("echo '<coverage/>' > report.xml")).tests, undefined);
  assert.deepEqual((await place.run("cp junit.xml copy.xml; ./go")).tests, COUNTS);
});

Deno.test("a truncated or empty report is an error", async () => {
  using place = folder({ "whole": REPORT });
  for (const length of [0, 10, 30, 200, REPORT.length - 14]) {
    const { reportError, tests } = await place.run(`dd if=whole bs=1 count=${length} > junit.xml || true`);
    assert.equal(reportError, "The JUnit report junit.xml is truncated or malformed.", `${length}`);
    assert.equal(tests, undefined);
  }
});

Deno.test("a run that shows in both the log and a file counts once, and another run adds to it", async () => {
  using place = folder({ ...NODE_TESTS, "whole": REPORT });
  const both = "--test-reporter-destination=stdout --test-reporter-destination=out.xml";
  for (
    const command of [
      `node --test --test-reporter=spec --test-reporter=junit ${both}`,
      "node --test | tee out.log",
      "node --test --test-reporter=tap > out.tap",
      "node --test --test-reporter=junit",
    ]
  ) {
    const { passed, failed, failures } = (await place.run(command)).tests;
    assert.deepEqual([passed, failed, failures.length], [1, 1, 1], command);
  }
  assert.equal((await place.run("cp whole junit.xml; node --test")).tests.failures.length, 2);
});

Deno.test("pytest's report and its summary are one run", { ignore: lacks("pytest", "--version") }, async () => {
  using place = folder({ "test_a.py": "def test_a(): pass\ndef test_b(): assert 0\n" });
  place.write({ "pytest.ini": "[pytest]\naddopts = --junitxml=odd/place.xml\n" });
  const { passed, failed, failures } = (await place.run("pytest")).tests;
  assert.deepEqual([passed, failed, failures], [1, 1, ["pytest > test_a > test_b"]]);
});

Deno.test("TAP that is cut short, overruns its plan or bails out is an error", async () => {
  using place = folder();
  for (
    const [text, error] of [
      ["TAP version 13\nok 1 a\n", /after 1 test with no plan/],
      ["1..3\nok 1 a\nok 2 b\n", /3 tests planned, 2 reported/],
      ["ok 1 a\nok 2 b\n1..1\n", /1 test planned, 2 reported/],
      ["1..2\nnot ok 1 a\nBail out! no database\n", /Bail out! no database/],
      ["1..2\nBail out!\n", /Bail out!/],
    ]
  ) {
    const { reportError, tests } = await place.run(`printf '${text}'`);
    assert.match(reportError ?? "", error);
    assert.equal(tests?.failures, undefined);
  }
});

const outcome = fc.constantFrom("passed", "failed", "skipped");
const { suite } = fc.letrec((tie) => ({
  suite: fc.array(fc.oneof({ maxDepth: 3 }, outcome, tie("suite")), { minLength: 1, maxLength: 8 }),
}));
function assertCounts(run, tree) {
  const [passed, failed, skipped] = ["passed", "failed", "skipped"]
    .map((kind) => tree.flat(Infinity).filter((it) => it === kind).length);
  assert.deepEqual([run.passed, run.failed, run.skipped, run.error], [passed, failed, skipped, undefined]);
  assert.equal(new Set(run.failures).size, failed);
}

Deno.test("any nesting of TAP gives its leaves, whatever the tests print in between", async () => {
  const linesOf = (tree) => [
    ...tree.flatMap((it, at) => [
      ...Array.isArray(it) ? linesOf(it).map((line) => `    ${line}`) : ["ok", "not ok 1", "ok 200"],
      `${[it].flat(Infinity).includes("failed") ? "not " : ""}ok ${at + 1} - t${at}${
        it === "skipped" ? " # SKIP" : ""
      }`,
    ]),
    `1..${tree.length}`,
  ];
  await fc.assert(
    fc.property(suite, (tree) => {
      const log = new LogReader();
      ["TAP version 14", ...linesOf(tree)].forEach((line) => log.line(line));
      assertCounts(log.end()[0], tree);
    }),
    { seed: 1 },
  );
});

Deno.test("any nesting and size of JUnit XML gives its cases, and any cut of it an error", async () => {
  const BODY = { passed: "", failed: `<failure>${"&lt;x".repeat(400)}</failure>`, skipped: "<skipped/>" };
  const xmlOf = (it, at) =>
    Array.isArray(it)
      ? `<testsuite name="s${at}" tests="9">${it.map(xmlOf).join("\n")}</testsuite>`
      : `<testcase name="t${at} />">${BODY[it]}</testcase>`;
  await fc.assert(
    fc.asyncProperty(suite, fc.nat(), async (tree, cut) => {
      const xml = xmlOf(tree, 0);
      assertCounts(await readJUnit(xml, "r.xml"), tree);
      assert.ok((await readJUnit(xml.slice(0, cut % xml.length), "r.xml")).error);
    }),
    { seed: 1, numRuns: 40 },
  );
});
