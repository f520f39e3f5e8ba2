// The fixtures are the real output of each runner, with paths shortened and stack frames dropped.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { folder } from "./support.ts";

const log = (name) => readFileSync(new URL(`../fixtures/runner/${name}.txt`, import.meta.url), "utf8");

async function countsOf(text, ending = "exit 1") {
  using place = folder({ log: text });
  const { tests, reportError } = await place.run(`cat log; ${ending}`, { root: "/project" });
  assert.equal(reportError, undefined);
  return tests;
}

const NODE = ["math > deep > rounds (up)", "math > divides", "parent > child"].map((it) => `test/a.test.js > ${it}`);
const GO = ["TestDeep", "TestDeep/rounds_up", "TestDivides"].map((it) => `example.com/m/a > ${it}`);
const VITEST = ["a.test.js > math > deep > rounds (up)", "a.test.js > math > divides"];
const PYTEST = ["TestDeep::test_rounds[a - b]", "test_db", "test_divides"].map((it) => `tests/test_a.py::${it}`);
const RED = {
  "node20-tap": [3, 3, 2, NODE],
  "node20-spec": [3, 4, 2, NODE],
  "node26-spec": [3, 4, 2, NODE],
  "jest": [3, 2, 1, ["./a.test.js > math › deep › rounds (up)", "./a.test.js > math › divides"]],
  "vitest": [2, 2, 1, VITEST],
  "vitest-tap": [2, 2, 1, VITEST],
  "mocha": [2, 2, 1, ["math > deep > rounds (up)", "math > divides"]],
  "mocha-tap": [2, 2, 1, ["math deep rounds (up)", "math divides"]],
  "deno": [2, 3, 1, ["./a.test.js > divides", "./a.test.js > parent ... child"]],
  "deno-tap": [2, 2, 1, ["divides", "parent > child"]],
  "pytest": [2, 3, 2, PYTEST],
  "unittest": [1, 3, 1, [
    "test_divides (test_a.Math.test_divides)",
    "test_many (test_a.Math.test_many) (i=1)",
    "test_many (test_a.Math.test_many) (i=2)",
    "test_raises (test_a.Math.test_raises)",
  ]],
  "go-verbose": [3, 3, 1, GO],
  "go-json": [3, 3, 1, GO],
  "cargo": [2, 2, 1, ["m > src/lib.rs > tests::divides", "src/lib.rs - f"]],
  "maven": [1, 2, 1, ["shop.MathTest.divides", "shop.MathTest.raises"]],
  "gradle": [1, 2, 1, ["MathTest > divides()", "MathTest > raises()"]],
};

for (const [name, [passed, failed, skipped, failures]] of Object.entries(RED)) {
  Deno.test(`${name} output gives counts and the names of the failures, in colour and with CRLF too`, async () => {
    assert.deepEqual(await countsOf(log(name)), { passed, failed, skipped, failures });
    const painted = log(name).replaceAll("\n", "\x1b[0m\r\n");
    assert.deepEqual(await countsOf(painted), { passed, failed, skipped, failures });
  });
}

Deno.test("output that lists only failures gives their names, and no total to compare", async () => {
  const lowerBound = { passed: 0, failed: 3, skipped: 0, partial: true };
  assert.deepEqual(await countsOf(log("go")), { ...lowerBound, failures: GO });
  assert.deepEqual(await countsOf(log("pytest-quiet")), { ...lowerBound, failures: PYTEST });
  assert.equal(await countsOf("ok  \texample.com/m/b\t(cached)\n", "true"), undefined);
});

Deno.test("a crash, a load error or an early stop leaves the failures unnamed, even beside named ones", async () => {
  const crashes = ["node20", "node20-spec", "node26", "jest", "vitest", "deno", "pytest", "unittest"];
  for (const name of [...crashes.map((it) => `${it}-crash`), "mocha-hook", "pytest-bail", "cargo-bail", "go-panic"]) {
    const { failures, unnamed } = await countsOf(log(name) + log("gradle"));
    assert.equal(failures, undefined, name);
    assert.ok(unnamed, name);
  }
});

Deno.test("named failures do not account for a run that was cut short in some other way", async () => {
  for (const ending of ["kill -KILL $$", "exit 1 # --bail", "exit 1 && npm test && pytest"]) {
    assert.equal((await countsOf(log("jest"), ending)).failures, undefined, ending);
  }
  assert.equal((await countsOf(`> app@1.0.0 test\n> jest && mocha\n${log("jest")}`)).failures, undefined);
  assert.equal((await countsOf(`${log("jest")}=== test session starts ===\n`)).failures, undefined);
  assert.equal((await countsOf("  3 passing (2ms)\nlint: 1 problem\n")).failures, undefined);
});

Deno.test("a run without tests counts zero", async () => {
  const texts = ["jest", "vitest", "mocha", "deno", "pytest", "go"].map((name) => log(`${name}-none`));
  texts.push("Ran 0 tests in 0.000s\n\nOK\n", "[INFO] No tests to run.\n", "> Task :test NO-SOURCE\n", "1..0\n");
  texts.push("running 0 tests\n\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 3 filtered out\n");
  for (const text of texts) {
    assert.deepEqual(await countsOf(text, "true"), { passed: 0, failed: 0, skipped: 0, failures: [] }, text);
  }
});

Deno.test("the runs of one command add up", async () => {
  const { passed, failed, failures } = await countsOf(Object.keys(RED).map(log).join(""));
  const sum = (at) => Object.values(RED).reduce((total, it) => total + (it[at].length ?? it[at]), 0);
  assert.deepEqual([passed, failed, failures.length], [sum(0), sum(1), sum(3)]);
  assert.equal(new Set(failures).size, failures.length);
});

Deno.test("interleaved packages are told apart by their labels", async () => {
  const mixed = log("vitest").split("\n").map((line) => `apps/a test: ${line}\napps/b test: ${line}\n`).join("");
  const failures = ["a", "b"].flatMap((app) => VITEST.map((name) => `apps/${app} test > ${name}`));
  assert.deepEqual(await countsOf(mixed), { passed: 4, failed: 4, skipped: 2, failures });
});

Deno.test("words that a program happens to print are not results", async () => {
  assert.equal(await countsOf("ok\nnot ok 1\nok 200\nFAIL x\n3 files in 0.2s\n--- FAIL: X (0.00s)\n"), undefined);
  assert.equal(await countsOf("1..3\n"), undefined);
  assert.equal((await countsOf(`1..5\nnot ok 1\n${log("mocha")}`)).failed, 2);
});

Deno.test("a log that the command cuts with tail is neither broken nor empty", async () => {
  using place = folder({ node: log("node20-tap"), bats: "ok 1 a\nok 2 b\n1..2\n" });
  place.write({ cargo: `${log("cargo")}running 0 tests\n\ntest result: ok. 0 passed; 0 failed; 0 ignored\n` });
  for (const lines of [8, 9, 30]) {
    const { tests: { passed, failed, failures }, reportError } = await place.run(`cat node | tail -n ${lines}`);
    assert.deepEqual([passed, failed, failures, reportError], [3, 4, undefined, undefined]);
  }
  for (const command of ["cat bats | tail -n 2", "cat cargo | tail -n 3"]) {
    const { tests, reportError } = await place.run(command);
    assert.deepEqual([tests, reportError], [undefined, undefined]);
  }
});
