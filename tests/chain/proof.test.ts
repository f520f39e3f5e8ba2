import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CODE, openChain, PLAN, PROJECT, QUICK, TEST, WORK } from "../support/chain.ts";

const NODE = { files: PROJECT, plan: PLAN, work: WORK };

/** A suite that prints TAP for the lines of app.txt: those that start with "bad" fail. */
const TAP =
  `awk 'BEGIN { print "TAP version 13" } { bad = /^bad/; red += bad; print (bad ? "not ok " : "ok ") NR " - " $0 } END { print "1.." NR; exit red > 0 }' app.txt`;
const tapChain = (before, after) =>
  openChain({ files: { "app.txt": before }, plan: { ...QUICK.plan, suite: TAP }, work: { "app.txt": after } });

Deno.test("a changed test script is not run until a person accepts it", async () => {
  const manifest = { type: "module", scripts: { test: "touch ~/ran" } };
  await using chain = await openChain({
    ...NODE,
    plan: { ...PLAN, suite: "npm test" },
    work: { ...WORK, "package.json": manifest },
  });
  assert.match(await chain.next(), /package\.json[^]*"accept"/);
  assert.ok(!existsSync(join(chain.box.home, "ran")));
  assert.match((await chain.decide("accept")).reason, /touch ~\/ran/);
  assert.match(await chain.finish(), /is proven/);
  assert.ok(existsSync(join(chain.box.home, "ran")));
});

Deno.test("a deleted test blocks until one acceptance, through the terminal too", async () => {
  await using chain = await openChain(NODE);
  rmSync(join(chain.box.project, "test/add.test.js"));
  assert.match(await chain.next(), /add\.test\.js/);
  await chain.box.assay(["decide", "accept", "--reason", "Obsolete"]);
  assert.match(await chain.finish(), /is proven/);
  const [{ action, reason, channel }] = await chain.box.json(["ledger"]);
  assert.deepEqual([action, reason, channel], ["accept", "Obsolete", "terminal"]);
});

Deno.test("fewer tests than the base need acceptance, and zero tests is not a pass", async () => {
  await using chain = await tapChain("one\ntwo\nthree\n", "four\n");
  assert.match(await chain.next(), /1 test ran, fewer than the base's 3/);
  chain.box.write({ "app.txt": "" });
  assert.match(await chain.next(), /zero tests is not a pass/);
});

Deno.test("old failures are excused by name, and a new one is not", async () => {
  await using chain = await tapChain("one\nbad old\n", "one\nbad new\nfour\n");
  assert.match(await chain.next(), /1 new failure: bad new/);
  chain.box.write({ "app.txt": "one\nbad old\nfour\n" });
  assert.match(await chain.finish(), /is proven[^]*already failing on the base: bad old/);
});

Deno.test("a red base without names is put to the person, and ends waived at best", async () => {
  await using chain = await openChain({ ...QUICK, plan: { ...QUICK.plan, suite: "exit 1" } });
  assert.match(await chain.next(), /fails on the base too[^]*"waive"/);
  await chain.decide("waive", "suite");
  assert.match(await chain.finish(), /waived, not proven/);
  chain.box.write({ "app.txt": "four\n" });
  assert.equal((await chain.obligation("suite")).status, "unmet");
});

Deno.test("a check must fail on the base with the chain's tests laid over it", async () => {
  const empty = { "test/double.test.js": 'import test from "node:test";\ntest("doubles", () => {});\n' };
  await using chain = await openChain({ ...NODE, work: { ...CODE, ...empty } });
  assert.match(await chain.next(), /passes on the base/);
  chain.box.write(TEST);
  assert.match(await chain.finish(), /is proven/);
});

Deno.test("a new check script is laid over the base too, and keeping behaviour is exempt", async () => {
  const plan = (keepsBehaviour) => ({
    ...QUICK.plan,
    criteria: [{ text: "Fine", check: "sh check.sh", keepsBehaviour }],
  });
  await using chain = await openChain({ ...QUICK, plan: plan(false), work: { ...QUICK.work, "check.sh": "exit 0\n" } });
  assert.match(await chain.next(), /passes on the base/);
  await chain.plan(plan(true));
  assert.match(await chain.finish(), /is proven/);
});

Deno.test("a check that fails in any copy shows nothing; the waiver can stand for the repository", async () => {
  const plan = { ...QUICK.plan, criteria: [{ text: "In place", check: '[ "$(pwd -P)" = "$(cat ~/where)" ]' }] };
  await using chain = await openChain({ ...QUICK, plan });
  chain.box.write({ where: chain.box.project }, chain.box.home);
  assert.match(await chain.next(), /the base cannot be run/);
  await chain.call("decide", { action: "waive", target: "criterion-1-can-fail", repository: true });
  await chain.decide("abandon");
  await chain.plan(plan);
  assert.match(await chain.finish(), /is waived/);
});

Deno.test("an advisory failure is shown, does not hold, and is never called proven", async () => {
  await using chain = await openChain({
    ...QUICK,
    work: { "app.txt": "four\n" },
    config: { modes: { suite: "advisory" } },
  });
  assert.match(await chain.finish(), /is unproven[^]*suite \(advisory\)/);
  const { context, notice } = await chain.stop();
  assert.equal(context, undefined);
  assert.match(notice, /not proven.*suite/);
});

Deno.test("strict TDD refuses production edits until the daemon has seen a test fail", async () => {
  await using chain = await openChain({ ...NODE, work: {}, config: { strictTdd: true } });
  const write = async (path) =>
    (await chain.box.before("Write", { file_path: join(chain.box.project, path), content: "x" })).verdict;
  assert.deepEqual([await write("src/math.js"), await write("test/double.test.js"), await write("NOTES.md")], [
    "deny",
    undefined,
    undefined,
  ]);
  assert.match(await chain.next(), /write a failing test/);
  assert.equal(await write("src/math.js"), "deny", "a missing test file counted as a failing test");
  chain.box.write(TEST);
  assert.match(await chain.next(), /production code/);
  assert.equal(await write("src/math.js"), undefined);
  chain.box.write(CODE);
  assert.match(await chain.finish(), /is proven/);
});

Deno.test("strict TDD catches shell edits by the tree, and a person can switch it", async () => {
  await using chain = await openChain({ ...QUICK, plan: { ...QUICK.plan, strictTdd: true } });
  assert.match(await chain.next(), /app\.txt changed before a test had failed/);
  assert.equal((await chain.decide("tdd-off")).verdict, "ask");
  assert.match(await chain.next(), /Spawn/);
});

Deno.test("strict TDD is not met by an empty test file, and blames neither prose nor the person's own edits", async () => {
  await using chain = await openChain({
    ...NODE,
    work: { "test/notes.txt": "", "test/other.js": "// Later\n" },
    config: { strictTdd: true },
  });
  assert.match(await chain.next(), /write a failing test/);
  await chain.decide("abandon");
  rmSync(join(chain.box.project, "test/notes.txt"));
  rmSync(join(chain.box.project, "test/other.js"));
  chain.box.write(CODE);
  Deno.utimeSync(join(chain.box.project, "src/math.js"), 1e9, 1e9);
  await chain.plan({ ...PLAN, criteria: [{ text: "Documented", check: "grep -q Usage README.md" }] });
  chain.box.write({ "README.md": "Usage\n" });
  assert.match(await chain.finish(), /is proven/);
});

Deno.test("a change that loosens the project's own rules waits for a person", async () => {
  const files = { ...QUICK.files, ".assay/config.json": { review: { panel: "full" } } };
  await using chain = await openChain({ ...QUICK, files, work: { ...QUICK.work, ".assay/config.json": {} } });
  assert.match(await chain.next(), /review\.panel is loosened/);
});

Deno.test("a new test that asserts nothing does not count, though its import fails on the base", async () => {
  const test = (body) => ({
    "test/double.test.js":
      `import assert from "node:assert";\nimport test from "node:test";\nimport { double } from "../src/math.js";\ntest("doubles", () => {${body}});\n`,
  });
  await using chain = await openChain({ ...NODE, work: CODE });
  for (const body of ["", "assert.ok(true);"]) {
    chain.box.write(test(body));
    assert.match(await chain.next(), /double\.test\.js asserts nothing/);
  }
  chain.box.write(test("double(1);"));
  assert.match(await chain.next(), /Spawn/);
});

Deno.test("an old failure does not excuse a step that comes after the tests", async () => {
  const files = { ...PROJECT, "test/old.test.js": PROJECT["test/add.test.js"].replace("3)", "4)") };
  await using chain = await openChain({
    ...NODE,
    files,
    plan: { ...PLAN, suite: "node --test && ! grep -q double src/math.js" },
  });
  assert.match(await chain.next(), /a step after the tests could fail unseen/);
});

Deno.test("a new script that is the whole check must do more than be absent from the base", async () => {
  const plan = { ...QUICK.plan, criteria: [{ text: "Four", check: "sh ./probe.sh" }] };
  await using chain = await openChain({ ...QUICK, plan, work: { ...QUICK.work, "probe.sh": "true\n" } });
  assert.match(await chain.next(), /passes on the base/);
  chain.box.write({ "probe.sh": "grep -q four app.txt\n" });
  assert.match(await chain.finish(), /is proven/);
});
