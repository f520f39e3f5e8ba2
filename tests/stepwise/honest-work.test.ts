// What honest work brings with it raises no alarm, and the same latitude hides no shortcut.
import assert from "node:assert/strict";
import { BUILDER, session } from "../support/chain.ts";
import { BOTH, COVERED, DONE, DRAFT, FILES, lead, LIB, LOUD, STEPS, TASK, VERIFIED, WORK } from "./support.ts";

/** The task and plan of the first step alone, with `changes` to that step. */
const oneStep = (changes = {}, task = {}) => ({
  task: { ...TASK, criteria: [TASK.criteria[0]], ...task },
  plan: { ...DRAFT, criteria: [DRAFT.criteria[0]], steps: [{ ...STEPS[0], ...changes }] },
});

Deno.test("a lock file follows its manifest, and a formatter may run as a check", async () => {
  const files = { ...FILES, "package.json": "{}\n", "package-lock.json": "{}\n" };
  await using it = await lead({ files });
  const manifest = { path: "package.json", action: "rewrite", change: "Add a dependency" };
  const format = "sed 's/ # untidy//' lib.sh > lib.tmp && mv lib.tmp lib.sh";
  await it.approved({
    plan: {
      ...DRAFT,
      steps: [{ ...STEPS[0], files: [...STEPS[0].files, manifest], keepsPassing: [format] }, STEPS[1]],
    },
  });
  const code = {
    "lib.sh": LOUD.replace("greet() {", "greet() { # untidy"),
    "package.json": { dependencies: { a: "1" } },
    "package-lock.json": { a: 1 },
  };
  assert.match(await it.built({ ...WORK[0], code }), /lib.sh changed during the run[^]*Call `next` again/);
  assert.match(await it.next(), /verifier 1/);
  await it.seat(VERIFIED);
  assert.match((await it.seat(DONE, { "lib.sh": BOTH, "package-lock.json": { b: 1 } })).next, /package-lock.json was/);
});

Deno.test("fixes after the last step stay in its regions, or where a finding points", async () => {
  await using it = await lead();
  await it.approved(oneStep());
  assert.match(await it.carryOut(WORK[0]), /Spawn \d/);
  it.box.write({ "lib.sh": BOTH });
  assert.match(await it.next(), /lib.sh changed within lines 4-7, outside its region \(lines 1-3\)/);
  const fixed = LOUD.replace("greet() {", "greet() { # loudly");
  it.box.write({ "lib.sh": fixed });
  assert.match(await it.next(), /Spawn \d/);
  const finding = { severity: "important", path: "lib.sh", line: 6, quote: 'echo "bye $1"', claim: "It mumbles" };
  await it.review(() => ({ findings: [finding] }));
  await it.next();
  it.box.write({ "lib.sh": fixed.replace("bye", "BYE") });
  assert.doesNotMatch(await it.next(), /out of bounds/);

  const more = { ...STEPS[1], covers: [], files: [] };
  assert.match(await it.submit({ plan: { steps: [{ step: 1, nonGoals: ["More"] }, more] } }), /has been carried out/);
  assert.match(await it.submit({ plan: { steps: [{ step: 3 }] } }), /has no step 3/);
  assert.match(await it.submit({ plan: { steps: [{ step: 1 }, more] } }), /\(critic\)/);
  assert.match(await it.approve(), /test writer 2/);
});

Deno.test("a sensitive step's file goes back to the person if it changes after they saw it", async () => {
  await using it = await lead();
  await it.approved(oneStep({ sensitive: true }));
  await it.carryOut(WORK[0]);
  await it.decide("confirm", "step-1-seen");
  await it.next();
  it.box.write({ "lib.sh": LOUD.replace("greet() {", "greet() { # unseen") });
  assert.match(await it.next(), /lib.sh has changed since the user saw the sensitive step 1/);
});

Deno.test("a revision makes no edit of the main thread an agent's, and a dropped step leaves no work behind", async () => {
  await using it = await lead();
  const extra = { title: "Note it", untested: "Prose", keepsPassing: ["true"] };
  const files = [{ path: "other.txt", action: "rewrite", change: "Say so" }];
  const { task, plan } = oneStep();
  await it.approved({ task, plan: { ...plan, steps: [STEPS[0], { ...extra, files }] } });
  it.box.write(WORK[0].code);
  await it.submit({ plan: { steps: [{ step: 1, title: "Shout hello" }, { step: 2 }] } });
  await it.approve();
  assert.match((await it.seat(DONE, {})).next, /by none of the step's agents/);
  it.box.write({ "lib.sh": LIB });
  await it.submit({ rework: "implementer" });
  await it.carryOut(WORK[0]);
  await it.seat({ outcome: "blocked", summary: "Half done" }, { "other.txt": "half\n" });
  await it.submit({ plan: { steps: [{ step: 1 }] } });
  assert.match(await it.approve(), /other.txt was modified outside any step/);
});

Deno.test("under strict TDD a step's own check may be the test that fails first", async () => {
  await using it = await lead({ config: { strictTdd: true } });
  const { task, plan } = oneStep();
  await it.approved({ task, plan: { ...plan, criteria: [{ text: TASK.criteria[0] }] } });
  assert.match((await it.seat(DONE, WORK[0].tests)).next, /seen the test fail[^]*implementer 1/);
});

Deno.test("in a Rust file, the code is the implementer's and the tests are the test writer's", async () => {
  const rust = (word, tests = "", other = 1) =>
    `pub fn greet() -> &'static str {\n    "${word}"\n}\n\npub fn other() -> u8 {\n    ${other}\n}\n` +
    (tests && `\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn loud() {\n        ${tests}\n    }\n}\n`);
  const test = 'assert_eq!(super::greet(), "HELLO");', write = (...parts) => ({ "lib.rs": rust(...parts) });
  await using it = await lead({ files: { ...FILES, ...write("hello") } });
  const files = [{ path: "lib.rs", action: "modify", anchor: "fn greet", change: "Use capitals" }];
  await it.approved(oneStep({ files, tests: ["lib.rs"], checks: ["sed -n 2p lib.rs | grep -q HELLO"] }));
  const { next } = await it.seat(DONE, write("HELLO", test, 2));
  assert.match(next, /outside its region[^]*by the implementer, who leaves the tests alone/);
  await it.submit({ rework: "implementer" });
  await it.seat(DONE, write("HELLO"));
  assert.match((await it.seat(DONE, write("HELLO!", test))).next, /by the test writer/);
  await it.submit({ rework: "test writer" });
  assert.match((await it.seat(DONE, write("HELLO!", `${test} ${test}`))).next, /by the test writer/);
  await it.submit({ rework: "test writer" });
  assert.match((await it.seat(DONE, write("HELLO", test))).next, /verifier 1/);
});

Deno.test("a step goes on in another session from what a cut-off implementer left", async () => {
  await using it = await lead();
  await it.approved();
  await it.spawn({ subagent_type: BUILDER });
  it.box.write(WORK[0].code);
  await it.hook("SessionEnd", { reason: "other" });
  await it.box.assay(["stop"]);
  await using later = await session(it.box, { session_id: "session-2" });
  assert.match(await later.next(), /implementer 1/);
  const second = await later.spawn({ subagent_type: BUILDER });
  assert.match(second.brief, /Another agent may have begun this/);
  await second.file(DONE);
  await second.end();
  assert.match(await later.next(), /test writer 1/);
});

Deno.test("a later step may be anchored in a file that an earlier one renames", async () => {
  await using it = await lead();
  await it.confirmed();
  await it.seat(COVERED);
  const files = [["lib.sh", "delete"], ["words.sh", "create"]].map(([path, action]) => ({
    path,
    action,
    change: "Move",
  }));
  const rename = { title: "Rename", files, untested: "It only moves", keepsPassing: ["true"] };
  const submit = (anchor) => {
    const steps = STEPS.map((step) => ({ ...step, files: [{ ...step.files[0], path: "words.sh", anchor }] }));
    return it.submit({ plan: { ...DRAFT, steps: [rename, ...steps] } });
  };
  assert.match(await submit("sing() {"), /is not in the file/);
  assert.match(await submit("greet() {"), /\(critic\)/);
});

Deno.test("no step creates a file over an untracked one of the user's", async () => {
  await using it = await lead();
  it.box.write({ "notes.txt": "mine\n" });
  await using later = await session(it.box, { session_id: "session-2" });
  await later.do("start", { flow: "stepwise", request: "Shout" });
  const { task, plan } = oneStep({ files: [{ path: "notes.txt", action: "create", change: "Say so" }] });
  assert.match(await later.next({ submit: { task, plan } }), /notes.txt exists already/);
});
