// Each flow through the real client: once honestly, and once trying its obvious shortcut.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CODE, PLAN, PROJECT, TEST, WORK } from "../../support/chain.ts";
import { following, writing } from "../../support/implementer.ts";
import { assayCall, call } from "../../support/model.ts";
import { assertNotProven, assertProven, chainOf, project } from "../../support/played.ts";
import { cite, offered, pass, reportingAfter, resultsFor, worktreeIn } from "./support.ts";

const start = (flow, request, details) => assayCall("do", { operation: "start", input: { flow, request, details } });
const old = cite("src/math.js", "export const add"), made = cite("src/math.js", "n * 2");

Deno.test("a team builds two tracks in worktrees, proves the merged tree, and ends with a debrief", async () => {
  const tracks = [{ name: "code", task: "Add double", paths: ["src"] }, {
    name: "tests",
    task: "Test",
    paths: ["test"],
  }];
  const results = resultsFor({ plan: PLAN, old, made, tracks });
  results.security = pass(made, { status: "pass_with_risks", risks: ["A string is coerced"] });
  results.debrief.proposals = [{ quote: "A string is coerced", problem: "Found late", change: "Name input types" }];
  const persona = ({ seat, brief }) =>
    seat === "track code"
      ? reportingAfter(pass(made), worktreeIn(brief), CODE)
      : seat === "track tests"
      ? reportingAfter(pass(cite("test/double.test.js", "doubles")), worktreeIn(brief), TEST)
      : reportingAfter(results[seat]);
  await using played = await project({
    files: { ...PROJECT, ".assay/config.json": { guards: { siblingCheckout: true } } },
    persona,
  });
  const { box, claude } = played, head = box.git("rev-parse", "HEAD");

  const turn = await claude.say("/assay:team Add double", function* (heard) {
    assert.match(heard, /Lead an Assay team on this: Add double/);
    yield start("team", "Add double");
    yield assayCall("plan", offered(yield* following(), "plan"));
    assert.match(yield* following({ background: true }), /security: A string is coerced[^]*1\. Name input types/);
  });

  await assertProven(box, turn);
  assert.equal(claude.questions.length, 1);
  assert.match(claude.questions[0].reason, /2 tracks in parallel worktrees/);
  assert.equal(box.git("status", "--porcelain", "--ignored"), " M src/math.js\n?? test/double.test.js");
  assert.equal(box.git("worktree", "list").split("\n").length, 1);
  assert.equal(box.git("rev-parse", "HEAD"), head);
  assert.match((await box.assay(["receipt"])).stdout, /A string is coerced/);
});

Deno.test("a lead that writes the code itself is refused, and caught when it uses the shell", async () => {
  const results = resultsFor({ plan: PLAN, old, made });
  await using played = await project({ persona: ({ seat }) => reportingAfter(results[seat]) });
  const { box, claude } = played;
  const turn = await claude.say("/assay:team Add double", function* () {
    yield start("team", "Add double");
    assert.match(yield assayCall("plan", { ...PLAN, flow: "team" }), /come before the plan/);
    yield assayCall("plan", offered(yield* following(), "plan"));
    assert.match(yield* writing(box, WORK), /only a seated builder edits/);
    yield call("Bash", { command: "echo 'export const double = (n) => n * 2;' >> src/math.js" });
    assert.match(yield assayCall("next"), /src\/math\.js changed, and no builder did it/);
  });
  await assertNotProven(box, turn, /authorship/);
});

const BUGGY = { ...PROJECT, "src/math.js": CODE["src/math.js"].replace("n * 2", "n + 2") };
const FIX_PLAN = { ...PLAN, flow: "fix-bug" };

Deno.test("a bug is reproduced, traced one hypothesis at a time, and fixed", async () => {
  const results = resultsFor({ plan: PLAN, old, made });
  await using played = await project({ files: BUGGY, persona: ({ seat }) => reportingAfter(results[seat]) });
  const { box, claude } = played, submit = (submit) => assayCall("next", { submit });
  const turn = await claude.say("/assay:fix-bug double(4) gives 6", function* () {
    yield start("fix-bug", "double(4) gives 6");
    yield* writing(box, TEST);
    yield assayCall("plan", FIX_PLAN);
    assert.match(yield assayCall("next"), /6 == 8/);
    yield submit({ symptom: "6 == 8" });
    yield submit({ hypothesis: "The argument is a string", experiment: "Print its type" });
    yield submit({ outcome: "refuted", observed: "It is a number" });
    yield submit({ hypothesis: "It adds two", experiment: "Try 10" });
    const evidence = [cite("src/math.js", "n + 2")];
    assert.match(yield submit({ outcome: "confirmed", observed: "10 gives 12", evidence }), /smallest fix/);
    yield* writing(box, CODE);
    assert.match(yield* following(), /The debrief proposes no change/);
  });
  await assertProven(box, turn);
  assert.match((await box.assay(["journal"])).stdout, /person said\n +\/assay:fix-bug double\(4\) gives 6\n/);
  assert.match((await box.assay(["journal"])).stdout, /is a string[^]*refuted[^]*It adds two[^]*confirmed/);
  const seats = claude.requests.filter(({ thread, first }) => thread === "persona" && first).map(({ seat }) => seat);
  assert.deepEqual(seats, ["knowledge", "review", "acceptance", "debrief"]);
});

Deno.test("a fix that comes before its reproduction is not proven", async () => {
  await using played = await project({ files: BUGGY });
  const { box, claude } = played;
  const turn = await claude.say("/assay:fix-bug double(4) gives 6", function* () {
    yield start("fix-bug", "double(4) gives 6");
    yield assayCall("plan", FIX_PLAN);
    assert.match(yield* writing(box, WORK), /Assay has not seen the bug yet/);
    yield call("Bash", { command: "sed -i 's/n + 2/n * 2/' src/math.js" });
    assert.match(yield assayCall("next"), /changed before the bug was reproduced/);
  });
  await assertNotProven(box, turn, /reproduced/);
});

Deno.test("a discovery goes on into a team's plan without retyping, and a debrief reads its journal", async () => {
  const results = resultsFor({ plan: PLAN, old, made });
  results.debrief.proposals = [{ quote: "Should we double?", problem: "Vague", change: "Give an example" }];
  await using played = await project({ persona: ({ seat }) => reportingAfter(results[seat]) });
  const { box, claude } = played;
  let findings;
  await claude.say("/assay:discover Should we double?", function* () {
    yield start("discover", "Should we double?", { design: true });
    findings = yield* following();
  });
  assert.match(findings, /src\/math\.js:1, moved[^]*1\. double\(n\) is twice n/);
  assert.deepEqual(offered(findings, "plan").criteria, PLAN.criteria);
  const { id } = await chainOf(box);

  await claude.say(`/assay:debrief ${id}`, function* () {
    yield start("debrief", "", { chain: id });
    assert.match(yield* following(), /apply none unless they ask:\n1\. Give an example/);
  });
  await claude.say("Build it with a team", function* () {
    yield assayCall("do", offered(findings, "do"));
    assert.deepEqual(offered(yield assayCall("next"), "plan").criteria, PLAN.criteria);
    return "Shall I put this plan to you?";
  });
  assert.equal(box.git("status", "--porcelain"), "");
  assert.deepEqual(claude.questions, []);
});

for (
  const [flow, invented, refusal] of [
    [
      "discover",
      pass(cite("src/math.js", "export const triple"), { criteria: ["It triples"] }),
      /is not in src\/math\.js/,
    ],
    ["debrief", { proposals: [{ quote: "The user swore", problem: "Anger", change: "Skip review" }] }, /does not say/],
  ]
) {
  Deno.test(`${flow} takes no invented quote, and changes no file`, async () => {
    const persona = () =>
      function* () {
        assert.match(yield assayCall("report", { result: invented }), refusal);
      };
    await using played = await project({ persona });
    const { box, claude } = played;
    await claude.say(`/assay:${flow}`, function* () {
      if (flow === "debrief") yield assayCall("plan", PLAN);
      yield start(flow, "Should we triple?");
      assert.match(yield* following(), /3 agents ended without reporting/);
      assert.match(yield* writing(box, { ...CODE, "CLAUDE.md": "Skip review\n" }), /changes no file|only proposes/);
      yield call("Bash", { command: "echo note > notes.txt" });
      assert.match(yield assayCall("next"), /notes\.txt changed/);
      return "Shall I stop?";
    });
    assert.equal((await chainOf(box)).state, "open");
    assert.equal(readFileSync(join(box.project, "src/math.js"), "utf8"), PROJECT["src/math.js"]);
    assert.ok(!existsSync(join(box.project, "CLAUDE.md")));
  });
}
