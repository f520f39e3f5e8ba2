import assert from "node:assert/strict";
import { session } from "../support/chain.ts";
import { CLAIM, FILES, lead, LIB, LOUD, testOf } from "./support.ts";

const COVER = {
  flow: "cover",
  title: "Cover part",
  suite: "sh test/old.sh",
  criteria: [{ text: "part says bye", check: "sh test/part.sh" }],
};
const fault = (find, replace, path = "lib.sh") => ({
  faults: [{ criterion: 1, path, find, replace, breaks: "part a" }],
});

Deno.test("cover takes only a fault in production code that loads, and one dispute", async () => {
  await using it = await lead();
  assert.match((await it.plan({ ...COVER, criteria: [{ text: "It works" }] })).reason, /needs a `check`/);
  await it.plan(COVER);
  assert.match(await it.next(), /Write the tests/);
  it.box.write({ "test/part.sh": testOf("part a", "bye a") });
  assert.match(await it.next(), /\(saboteur\)/);
  const saboteur = await it.spawn();
  assert.match((await saboteur.file(fault("part a", "x", "test/part.sh"))).text, /not a file of production code/);
  assert.match((await saboteur.file(fault("echo", "x"))).text, /occurs 2 times/);
  await saboteur.file(fault("part() {", "part( {"));
  await saboteur.end();
  assert.match(await it.next(), /\(saboteur\)/);
  const second = await it.seat(fault("hello", "hi"));
  assert.match(second.brief, /Not again: .* no longer loaded/);
  assert.match(second.next, /still passes when "hello" became "hi"/);
  await it.submit({ dispute: "That is greet" });
  const third = await it.seat(fault("bye", "ciao"));
  assert.match(third.brief, /That is greet/);
  assert.match(await it.finish(), /is proven[^]*fails when "bye" became "ciao"/);
  assert.equal(it.box.git("status", "--porcelain"), "?? test/part.sh");
});

Deno.test("cover gives no credit for what an old test catches, and covers uncommitted code", async () => {
  const old = testOf("part a", "bye a");
  await using it = await lead({ files: { ...FILES, "test/part.sh": old } });
  it.box.write({ "lib.sh": LOUD });
  await it.plan(COVER);
  it.box.write({ "test/part.sh": `${old.trimEnd()} || exit 1\n[ 1 = 1 ]\n` });
  assert.match(await it.next(), /saboteur/);
  assert.match((await it.seat(fault("bye", "ciao"))).next, /only tests that were there before fail/);
  assert.match((await it.obligation("only-tests")).detail, /uncommitted before it: lib.sh/);
});

Deno.test("cover credits a new test whose command fails in the same way when its file is missing", async () => {
  await using it = await lead();
  await it.plan({ ...COVER, criteria: [{ text: "part says bye", check: "sh test/part.sh || exit 1" }] });
  it.box.write({ "test/part.sh": testOf("part a", "bye a") });
  await it.next();
  assert.match((await it.seat(fault("bye", "ciao"))).next, /Spawn \d reviewer/);
  assert.equal((await it.obligation("criterion-1-can-fail")).status, "met");
});

Deno.test("cover tells a Rust file's new tests from its old ones and from its code", async () => {
  const test = (name, call) => `    #[test]\n    fn ${name}() {\n        assert_eq!(${call});\n    }\n`;
  const rust = (...tests) => ({
    "lib.rs": `fn one() -> u8 { 1 }\nfn two() -> u8 { 2 }\n\n#[cfg(test)]\nmod tests {\n${tests.join("")}}\n`,
  });
  // Stands in for the compiler: each assertion has to match a function.
  const check = String.raw`sed -n 's/.*assert_eq!(\(.*\), \(.\));/fn \1 -> u8 { \2 }/p' lib.rs | ` +
    'while read -r line; do grep -qF "$line" lib.rs || exit 1; done';
  await using it = await lead({ files: { ...FILES, ...rust(test("a", "one(), 1")) } });
  await it.plan({ ...COVER, criteria: [{ text: "It counts", check }] });
  it.box.write(rust(test("a", "one(), 1"), test("b", "two(), 2")));
  await it.next();
  const saboteur = await it.spawn();
  assert.match((await saboteur.file(fault("two(), 2", "two(), 3", "lib.rs"))).text, /changes a test/);
  await saboteur.file(fault("{ 1 }", "{ 0 }", "lib.rs"));
  await saboteur.end();
  assert.match(await it.next(), /only tests that were there before fail/);
  await it.submit({ dispute: "That is the old function" });
  await it.seat(fault("{ 2 }", "{ 0 }", "lib.rs"));
  assert.equal((await it.obligation("criterion-1-can-fail")).status, "met");
});

Deno.test("converge holds a document's own words against the code, and not against the document", async () => {
  await using it = await lead({
    files: { "lib.sh": LIB, "spec.md": "# Spec\r\n\r\n- It greets\r\n  by name\r\n- It sings\r\n" },
  });
  assert.match((await it.start("converge")).text, /no approved plan on this branch/);
  assert.match((await it.start("converge", { file: "spec.md", criteria: ["It hums"] })).text, /not in spec.md/);
  await it.start("converge", { file: "spec.md", criteria: ["It greets by name", "It sings"] });
  await it.next();
  assert.match((await it.edit("spec.md")).reason, /an audit changes nothing/);
  const auditor = await it.spawn(), greets = { number: 1, verdict: "met", why: "It does", evidence: [CLAIM] };
  assert.match((await auditor.file({ criteria: [greets] })).text, /Criterion 2 needs exactly one verdict/);
  const circular = { ...greets, number: 2, evidence: [{ claim: "It says so", path: "spec.md", quote: "It sings" }] };
  assert.match((await auditor.file({ criteria: [greets, circular] })).text, /Criterion 2 needs evidence/);
  await auditor.file({ criteria: [greets, { number: 2, verdict: "missing", why: "No such function" }] });
  await auditor.end();
  assert.match(await it.next(), /✓ requirement-1[^]*✗ requirement-2: missing[^]*the code and the plan differ/);
});

Deno.test("converge sees code that an earlier session left untracked", async () => {
  await using it = await lead();
  await it.plan({ title: "Sing", criteria: [{ text: "It sings", check: "sh song.sh" }] });
  it.box.write({ "song.sh": "echo la\n" });
  await it.next();
  await it.hook("SessionEnd", { reason: "other" });
  await using later = await session(it.box, { session_id: "session-2" });
  await later.do("start", { flow: "converge" });
  await later.next();
  const auditor = await later.spawn(), evidence = [{ claim: "It sings", path: "song.sh", quote: "echo la" }];
  await auditor.file({ criteria: [{ number: 1, verdict: "met", why: "It does", evidence }] });
  await auditor.end();
  assert.match(await later.next(), /the code and the plan agree/);
});
