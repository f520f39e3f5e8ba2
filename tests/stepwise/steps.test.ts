import assert from "node:assert/strict";
import { BUILDER } from "../support/chain.ts";
import { BOTH, DONE, DRAFT, lead, LIB, LOUD, STEPS, TASK, VERIFIED, WORK } from "./support.ts";

Deno.test("each agent is held to its own files and regions, whatever tool it uses", async () => {
  await using it = await lead();
  const write = async (agent, path) =>
    (await agent.before("Write", { file_path: `${it.box.project}/${path}`, content: "x" })).reason;
  await it.approved();
  assert.match((await it.edit("lib.sh")).reason, /only a step's own agents edit/);

  const implementer = await it.spawn({ subagent_type: BUILDER });
  assert.equal(await write(implementer, "lib.sh"), undefined);
  assert.match(await write(implementer, "test/greet.sh"), /not among the implementer's files/);
  it.box.write({ "lib.sh": BOTH, "other.txt": "changed\n" });
  assert.match((await implementer.file(DONE)).text, /other.txt was modified[^]*outside its region \(lines 1-3\)/);
  await implementer.end();
  assert.match(await it.next(), /out of bounds[^]*other.txt[^]*"rework"/);
  await it.submit({ rework: "implementer", hint: "Leave part alone" });
  const again = await it.seat(DONE, { "lib.sh": LOUD, "other.txt": "other\n" });
  assert.match(again.brief, /sent back to you\n\nother.txt was modified[^]*Leave part alone/);

  const writer = await it.spawn({ subagent_type: BUILDER });
  assert.match(await write(writer, "lib.sh"), /not among the test writer's files/);
  it.box.write(WORK[0].tests);
  await writer.file(DONE);
  it.box.write({ "lib.sh": LOUD.replace("greet() {", "greet() { # eased") });
  await writer.end();
  assert.match(await it.next(), /lib.sh was modified by the test writer, who touches only tests/);
  await it.submit({ rework: "test writer" });
  assert.match((await it.seat(DONE, {})).next, /by the test writer/, "a second writer does not clear it");
  await it.submit({ rework: "test writer" });
  assert.match((await it.seat(DONE, { "lib.sh": LOUD })).next, /Spawn 1 reviewer \(verifier 1\)/);
  assert.equal(await it.spawn({ subagent_type: BUILDER }), undefined);
  assert.equal((await implementer.file(VERIFIED)).isError, true);

  const verifier = await it.spawn();
  assert.doesNotMatch(verifier.brief, /own words/);
  assert.match((await verifier.file({ ...VERIFIED, trace: [] })).text, /give a `trace`/);
  await verifier.file({ ...VERIFIED, behaviour: { holds: false, why: "No empty name" } });
  await verifier.end();
  assert.match(await it.next(), /verifier rejected it:\n- behaviour: No empty name/);
  assert.match(await it.submit({ rework: "test writer" }), /sent back 4 times/);
  await it.decide("confirm", "step-1-retry");
  await it.next();
  assert.match((await it.seat(DONE, {})).next, /verifier rejected it/, "the same tree gets no second verifier");
});

Deno.test("a check that cannot fail holds its step, and a waiver follows the chain to its end", async () => {
  await using it = await lead();
  await it.approved();
  assert.match(await it.built({ ...WORK[0], tests: { "test/greet.sh": "true\n" } }), /passes without the step too/);
  await it.decide("waive", "step-1-check-1-can-fail");
  await it.next();
  assert.match((await it.seat(VERIFIED)).next, /implementer 2/);
  assert.match(
    (await it.seat({ outcome: "blocked", summary: "It needs a flag" }, {})).next,
    /blocked: It needs a flag/,
  );
  await it.decide("waive", "step-2");
  assert.match(await it.next(), /The check of criterion 1/);
  assert.equal((await it.edit("lib.sh")).verdict, undefined);
  assert.match((await it.edit("other.txt")).reason, /in no step of the plan/);
  it.box.write({ ...WORK[0].tests, ...WORK[1].tests, ...WORK[1].code, "other.txt": "the user's\n" });
  assert.match(await it.next(), /other.txt was modified outside any step/);
  await it.decide("confirm", "untouched");
  assert.match(await it.finish(), /is waived[^]*~ step-1-check-1-can-fail[^]*~ step-2/);
  assert.match((await it.box.assay(["stepwise", "summary"])).stdout, /1\. verified: Make greet[^]*2\. skipped/);
});

Deno.test("a sensitive step needs a person, and the next one waits for their next prompt", async () => {
  await using it = await lead();
  await it.prompt();
  await it.approved({ details: {}, task: { ...TASK, sensitive: ["lib.*"] } });
  assert.match(await it.carryOut(WORK[0]), /sensitive. Show the user its diff/);
  assert.match((await it.decide("confirm", "step-1-seen")).reason, /as it changes lib.sh/);
  for (const _ of [1, 2]) assert.match(await it.next(), /then end your turn/);
  assert.equal((await it.do("stepwise", { action: "pace", pace: "through" }, { approve: false })).verdict, "ask");
  assert.match((await it.stop()).notice, /waits for your answer/);
  await it.prompt();
  assert.match(await it.next(), /implementer 2/);
});

Deno.test("an anchor that an earlier step removed is caught, and a revision keeps the verified steps", async () => {
  await using it = await lead();
  const stale = { ...STEPS[1], files: [{ ...STEPS[1].files[0], anchor: "hello" }] };
  await it.approved({ plan: { ...DRAFT, steps: [STEPS[0], stale] } });
  assert.match(await it.carryOut(WORK[0]), /no longer fits the code:\n- lib.sh: the anchor "hello" is not/);
  assert.match(await it.submit({ plan: { steps: STEPS } }), /\(critic\)/);
  assert.match(await it.approve(), /implementer 2/);
  await it.carryOut(WORK[1]);
  assert.match(await it.finish(), /is proven/);
  const { criteria } = await it.box.json(["stepwise", "status"]);
  assert.deepEqual(criteria.map(({ status, steps }) => [status, steps]), [["met", [1]], ["met", [2]]]);
  it.box.commit();
  await it.stop();
  const verified = await it.box.assay(["verify"]);
  assert.equal(verified.code, 0, verified.stdout + verified.stderr);
});

Deno.test("under strict TDD the test writer goes first", async () => {
  await using it = await lead({ config: { strictTdd: true } });
  assert.match(await it.approved(), /test writer 1/);
  assert.match((await it.seat(DONE, WORK[0].tests)).next, /seen the test fail[^]*implementer 1/);
  assert.match((await it.seat(DONE, { "lib.sh": LIB })).next, /lib.sh is in the plan, but has not changed/);
});

Deno.test("the main thread cannot do a step's work through the shell", async () => {
  await using it = await lead();
  await it.approved();
  it.box.write(WORK[0].code);
  assert.match((await it.seat(DONE, {})).next, /lib.sh was modified by none of the step's agents/);
  it.box.write({ "lib.sh": LIB });
  await it.submit({ rework: "implementer" });
  assert.match(await it.built(WORK[0]), /verifier 1/);
});

Deno.test("a step creates and deletes files, and a revision in mid-step keeps its work", async () => {
  await using it = await lead();
  const files = [
    { path: "./my dïr/new.txt", action: "create", change: "Say more" },
    { path: `${it.box.project}/other.txt`, action: "delete", change: "It has moved" },
  ];
  const move = { title: "Move it", untested: "It is prose", files, checks: ["test ! -e other.txt"] };
  await it.approved({ plan: { ...DRAFT, steps: [move, ...STEPS] } });
  assert.match((await it.seat(DONE, { "my dïr/new.txt": "a\n", "other.txt": "" })).next, /the plan says "delete"/);
  await it.submit({ plan: { steps: [{ ...move, title: "Move the text" }, ...STEPS] } });
  await it.approve();
  const implementer = await it.spawn({ subagent_type: BUILDER });
  it.box.git("rm", "-qf", "other.txt");
  await implementer.file(DONE);
  await implementer.end();
  assert.match(await it.next(), /verifier 1/);
  assert.match((await it.seat(VERIFIED)).next, /implementer 2/);
  assert.deepEqual((await it.box.json(["stepwise", "status"])).steps[0].changed, ["my dïr/new.txt", "other.txt"]);
});
