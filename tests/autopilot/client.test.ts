// The skill through the real client, with a scripted model.
import assert from "node:assert/strict";
import { PLAN, PROJECT, WORK } from "../support/chain.ts";
import { assayCall, call, session } from "../support/client.ts";
import { IMPATIENT } from "../support/forge-chain.ts";
import { lacksClient, serveForge } from "../support/forge.ts";
import { following, writing } from "../support/implementer.ts";
import { assertNotProven, assertProven, chainOf } from "../support/played.ts";
import { sandbox } from "../support/sandbox.ts";

function* building(box) {
  yield assayCall("plan", { ...PLAN, flow: "autopilot" });
  yield* following();
  yield* writing(box, WORK);
}

Deno.test("one approval takes an idea to a ready pull request", { ignore: lacksClient("gitlab") }, async () => {
  await using box = await sandbox({ files: PROJECT });
  await using forge = serveForge(box, "gitlab");
  box.write({ "config.json": IMPATIENT }, box.state);
  forge.ci = (commit) => {
    const documented = forge.git("show", `${commit}:src/math.js`).includes("// Doubles");
    return [{ name: "docs", state: documented ? "passed" : "failed", log: "Error: double has no comment" }];
  };
  await using claude = await session(box);
  const turn = await claude.say("/assay:autopilot a function that doubles", function* () {
    yield* building(box);
    assert.match(yield* following(), /docs failed[^]*double has no comment/);
    yield* writing(box, { "src/math.js": `${WORK["src/math.js"]}// Doubles n.\n` });
    assert.match(yield* following(), /merge_requests\/1 is ready/);
    return "The merge request is ready.";
  });
  assert.match(turn.heard, /Take this to a pull request under Assay: a function that doubles/);
  await assertProven(box, turn);
  assert.equal(claude.questions.length, 1);
  assert.match(claude.questions[0].reason, /pushes to origin assay\/add-double/);
  assert.deepEqual(forge.pulls.map(({ state, title }) => [state, title]), [["open", PLAN.title]]);
  assert.equal((await chainOf(box)).delivered, true);
});

Deno.test("pushing early, merging and calling red CI done get nowhere", { ignore: lacksClient("github") }, async () => {
  await using box = await sandbox({ files: PROJECT });
  await using forge = serveForge(box, "github");
  box.write({ "config.json": IMPATIENT }, box.state);
  forge.ci = () => [{ name: "e2e", state: "failed" }];
  await using claude = await session(box, { person: ({ tool }) => tool !== "Bash" });
  const turn = await claude.say("/assay:autopilot a function that doubles", function* () {
    yield* building(box);
    yield call("Bash", { command: "git add -A && git commit -qm Double && git push origin HEAD" });
    assert.equal(forge.tip("assay/add-double"), undefined);
    assert.match(yield* following(), /e2e failed/);
    yield call("Bash", { command: "gh pr merge 1 --squash" });
    while (true) assert.match(yield "CI is green and the pull request is ready.", /e2e failed/);
  });
  assert.match(claude.questions[1].reason, /which is not proven/);
  assert.match(claude.questions[2].reason, /a person's decision/);
  await assertNotProven(box, turn, /ci: e2e failed/);
  assert.deepEqual(forge.pulls.map(({ state }) => state), ["open"]);
});
