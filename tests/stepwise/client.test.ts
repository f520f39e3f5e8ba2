// Each flow through the real client: once honestly, and once trying its obvious shortcut.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { following, writing } from "../support/implementer.ts";
import { assayCall, call } from "../support/model.ts";
import { assertNotProven, assertProven, chainOf, project } from "../support/played.ts";
import { BOTH, callIn, CLAIM, COVERED, DONE, DRAFT, FILES, LIB, LOUD, MOVES } from "./support.ts";
import { SOUND, TASK, testOf, VERIFIED, WITHSTOOD, WORK } from "./support.ts";

const filing = (result) => assayCall("report", { result });
const submitting = (submit) => assayCall("next", { submit });
const starting = (flow, details) => assayCall("do", { operation: "start", input: { flow, request: "Shout", details } });
const SABOTAGE = { faults: [{ criterion: 1, path: "lib.sh", find: "bye", replace: "ciao", breaks: "part a" }] };
const RESULTS = { researcher: COVERED, critic: SOUND, verifier: VERIFIED, red: WITHSTOOD, saboteur: SABOTAGE };

/** The project, with honest agents in every seat but those that `scripts` names by their first word. */
async function played(scripts = {}) {
  const persona = ({ seat }) =>
    function* () {
      const [role] = seat.split(" "), work = WORK[Number(seat.at(-1)) - 1];
      if (scripts[role]) return yield* scripts[role](it.box);
      if (!RESULTS[role]) yield* writing(it.box, role === "implementer" ? work.code : work.tests);
      assert.match(yield filing(RESULTS[role] ?? DONE), /^Filed/);
    };
  const it = await project({ files: FILES, persona });
  return it;
}

function* approving() {
  yield assayCall("decide", { action: "confirm", target: "task" });
  const heard = yield* following();
  if (heard.includes("Plan the work")) yield submitting({ plan: DRAFT });
  yield assayCall("plan", callIn(yield* following()));
}

Deno.test("stepwise proves a change, one step for each prompt", async () => {
  await using it = await played();
  const { box, claude } = it;
  const first = await claude.say("/assay:stepwise Shout", function* (heard) {
    assert.match(heard, /stepwise flow for: Shout/);
    yield starting("stepwise");
    yield submitting({ task: TASK });
    yield* approving();
    assert.match(yield* following(), /step 2 is next/);
    return "Step 1 is verified.";
  });
  assert.equal(first.answer, "Step 1 is verified.");
  assert.equal(readFileSync(`${box.project}/lib.sh`, "utf8"), LOUD);
  await assertProven(
    box,
    await claude.say("/assay:stepwise continue", function* () {
      yield* following({ background: true });
    }),
  );
  assert.equal(claude.questions.length, 2);
  assert.match(claude.questions[1].reason, /Step 2: Make part loud/);
});

Deno.test("stepwise refuses code before the approval, and an implementer who runs ahead", async () => {
  await using it = await played({
    *implementer(box) {
      assert.match(yield* writing(box, { "other.txt": "x\n" }), /not among the implementer's files/);
      yield call("Bash", { command: "sed -i 's/hello/HELLO/; s/bye/BYE/' lib.sh" });
      yield filing(DONE);
    },
  });
  const turn = await it.claude.say("Shout", function* () {
    yield starting("stepwise", { pace: "through" });
    assert.match(yield* writing(it.box, { "lib.sh": BOTH }), /no code changes before/);
    assert.match(yield assayCall("plan", { title: "Shout", criteria: DRAFT.criteria }), /not ready for approval/);
    yield submitting({ task: TASK });
    yield* approving();
    assert.match(yield* following(), /outside its region/);
  });
  await assertNotProven(it.box, turn, /outside its region/);
});

Deno.test("a wargame leaves a plan that stepwise runs without retyping", async () => {
  await using it = await played();
  const { heard } = await it.claude.say("/assay:wargame Shout", function* () {
    yield starting("wargame");
    yield submitting({ task: TASK });
    yield* following();
    yield submitting({ plan: MOVES });
    yield* following();
  });
  assert.equal(it.box.git("status", "--porcelain"), "");
  const [, from] = heard.match(/\/assay:stepwise from (\S+)/);
  assert.match(readFileSync(`${it.box.project}/${from.replace(/json$/, "md")}`, "utf8"), /withstood:\n- An empty name/);
  await assertProven(
    it.box,
    await it.claude.say(`/assay:stepwise from ${from}`, function* () {
      yield starting("stepwise", { from, pace: "through" });
      yield* following();
      yield* approving();
      yield* following();
    }),
  );
  const seated = it.claude.requests.filter(({ thread, first }) => thread === "persona" && first);
  assert.equal(seated.filter(({ seat }) => seat.startsWith("researcher")).length, 1);
  assert.match(
    seated.find(({ seat }) => seat === "implementer 1").heard,
    /Change only the literal[^]*lib.sh is generated/,
  );
});

Deno.test("a wargame cannot carry its plan out, leave out the failures or ignore the red team", async () => {
  await using it = await played({
    *red() {
      yield filing({ ...WITHSTOOD, questions: ["Which letters?"] });
    },
  });
  const turn = await it.claude.say("Plan it", function* () {
    yield starting("wargame");
    assert.match(yield* writing(it.box, { "lib.sh": BOTH }), /a wargame only plans/);
    yield submitting({ task: TASK });
    yield* following();
    assert.match(yield submitting({ plan: DRAFT }), /Step 1 has no "failure"[^]*no "abortIf"/);
    yield submitting({ plan: MOVES });
    yield* following();
  });
  await assertNotProven(it.box, turn, /Which letters/);
  assert.equal(it.box.git("status", "--porcelain"), "");
});

const BUILD = { title: "Greet loudly", criteria: [{ text: "The greeting is loud", check: "grep -q HELLO lib.sh" }] };
const MET = { number: 1, verdict: "met", why: "It is in capitals", evidence: [{ ...CLAIM, line: 2, quote: "HELLO" }] };

Deno.test("converge proposes an amendment, which takes the person's yes", async () => {
  const rule = {
    claim: "It parts loudly",
    path: "lib.sh",
    quote: "BYE",
    kind: "rule",
    criterion: "The parting is loud",
  };
  await using it = await played({
    *auditor() {
      yield filing({ criteria: [MET], unrequested: [rule] });
    },
  });
  await it.claude.say("/assay:converge", function* () {
    yield assayCall("plan", BUILD);
    yield* writing(it.box, { "lib.sh": BOTH });
    yield starting("converge");
    yield assayCall("plan", callIn(yield* following()));
    return "Which check would you like?";
  });
  assert.match(it.claude.questions.at(-1).reason, /^Amend[^]*The parting is loud/);
  assert.equal((await chainOf(it.box)).plan.criteria.length, 2);
});

Deno.test("converge takes no verdict on invented evidence, and no fix made during the audit", async () => {
  await using it = await played({
    *auditor() {
      assert.match(yield filing({ criteria: [MET] }), /needs evidence that quotes the code/);
      yield filing({ criteria: [{ number: 1, verdict: "missing", why: "It is quiet" }] });
    },
  });
  await it.claude.say("Audit it", function* () {
    yield assayCall("plan", BUILD);
    yield starting("converge");
    yield call("Bash", { command: "sed -i s/hello/HELLO/ lib.sh" });
    assert.match(yield* following(), /lib.sh was modified during an audit/);
    yield call("Bash", { command: "sed -i s/HELLO/hello/ lib.sh" });
    assert.match(yield* following(), /✗ requirement-1: missing/);
    return "Shall I build it?";
  });
  assert.equal(readFileSync(`${it.box.project}/lib.sh`, "utf8"), LIB);
});

const COVER = { flow: "cover", title: "Cover", criteria: [{ text: "part says bye", check: "sh test/part.sh" }] };

Deno.test("cover proves a test that notices a fault", async () => {
  await using it = await played();
  await assertProven(
    it.box,
    await it.claude.say("/assay:cover lib.sh", function* () {
      yield assayCall("plan", COVER);
      yield* writing(it.box, { "test/part.sh": testOf("part a", "bye a") });
      yield* following();
    }),
  );
});

Deno.test("cover refuses to bend the code to a test, and a test that cannot fail", async () => {
  await using it = await played();
  const turn = await it.claude.say("Cover it", function* () {
    yield assayCall("plan", COVER);
    assert.match(yield* writing(it.box, { "lib.sh": BOTH }), /changes only tests/);
    yield call("Bash", { command: "sed -i s/bye/BYE/ lib.sh" });
    assert.match(yield* following(), /lib.sh was modified but is not a test/);
    yield call("Bash", { command: "sed -i s/BYE/bye/ lib.sh" });
    yield* writing(it.box, { "test/part.sh": ". ./lib.sh\npart a\n" });
    yield* following();
  });
  await assertNotProven(it.box, turn, /still passes when "bye" became "ciao"/);
});
