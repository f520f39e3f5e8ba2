import assert from "node:assert/strict";
import { join } from "node:path";
import { QUICK } from "../../support/chain.ts";
import { cite, started } from "./support.ts";

const plan = { ...QUICK.plan, flow: "fix-bug", criteria: [{ text: "It says four", check: "sh test/four.test.sh" }] };
const TEST = { "test/four.test.sh": 'grep -q four app.txt || { echo "four is missing"; exit 1; }\n' };
const HYPOTHESIS = { hypothesis: "The list ends early", experiment: "Count the lines" };
const CONFIRMED = { outcome: "confirmed", observed: "Three lines", evidence: [cite("app.txt", "three")] };

async function planned() {
  const bug = await started("fix-bug", { plan });
  await bug.plan(plan);
  const edit = () => bug.box.before("Edit", { file_path: join(bug.box.project, "app.txt") });
  return Object.assign(bug, { submit: (submit) => bug.next({ submit }), edit });
}

Deno.test("only a test that runs and shows the symptom reproduces a bug", async () => {
  await using bug = await planned();
  assert.match((await bug.plan({ ...plan, criteria: [{ text: "It works" }] })).reason, /is the reproduction/);
  assert.match(await bug.next(), /four\.test\.sh does not exist/);
  bug.box.write({ "test/four.test.sh": "grep -q one app.txt\n" });
  assert.match(await bug.next(), /not reproduced.*does not fail/);
  bug.box.write(TEST);
  assert.match(await bug.next(), /four is missing/);
  assert.match(await bug.submit({ symptom: "it is broken" }), /not in the log/);
  assert.match((await bug.edit()).reason, /has not seen the bug/);
  assert.match(await bug.submit({ symptom: "four is missing" }), /one hypothesis at a time/);
  assert.match((await bug.edit()).reason, /State a hypothesis first/);
});

Deno.test("hypotheses come one at a time, and the fix stays with its cause and its test", async () => {
  await using bug = await planned();
  const { box } = bug;
  box.write(TEST);
  await bug.next();
  await bug.submit({ symptom: "four is missing" });
  assert.match(await bug.submit({ ...HYPOTHESIS, ...CONFIRMED }), /State the hypothesis alone/);
  await bug.submit(HYPOTHESIS);
  assert.match(await bug.submit(HYPOTHESIS), /Settle the open hypothesis/);
  assert.equal((await bug.edit()).verdict, undefined);
  box.write({ "app.txt": "one\ndebug\n" });
  assert.match(await bug.submit({ outcome: "refuted", observed: "No" }), /app\.txt changed before a hypothesis/);
  box.write(QUICK.files);
  await bug.submit(HYPOTHESIS);
  box.write(QUICK.work);
  assert.match(await bug.submit({ ...CONFIRMED, evidence: [] }), /needs `evidence`/);
  assert.match(await bug.submit({ ...CONFIRMED, evidence: [cite("app.txt", "four")] }), /"four" is not in app\.txt/);

  box.write({ "tidy.txt": "While I was here\n", "test/four.test.sh": "grep -q fou app.txt\n" });
  assert.match(await bug.submit(CONFIRMED), /has lost these lines[^]*four is missing/);
  box.write({ "test/four.test.sh": `${TEST["test/four.test.sh"]}grep -q two app.txt\n` });
  assert.match(await bug.next(), /not minimal: the fix changes tidy\.txt/);
  Deno.removeSync(join(box.project, "tidy.txt"));

  const { review } = bug.results;
  bug.results.review = { status: "failure", summary: "It hides the symptom.", evidence: review.evidence };
  assert.match(await bug.until(), /It hides the symptom[^]*Fix that/);
  bug.results.review = review;
  box.write({ "app.txt": "one\ntwo\nthree\nfour\n\n" });
  assert.match(await bug.until(), /is proven[^]*cause: The list ends early \(after 1 other\)/);
});

Deno.test("a person can waive the reproduction and the cause, and the fix is then not called proven", async () => {
  await using bug = await planned();
  await bug.next();
  await bug.decide("waive", "reproduced");
  await bug.decide("waive", "cause");
  assert.equal((await bug.edit()).verdict, undefined);
  bug.box.write({ ...TEST, ...QUICK.work });
  assert.match(await bug.until(), /is waived/);
});

Deno.test("a bug that came with uncommitted work is fixed without undoing that work", async () => {
  await using bug = await started("discover", { plan, files: QUICK.work });
  const { box } = bug;
  box.write({ ...QUICK.files, "feature.txt": "Hours of work\n" });
  await bug.do("start", { flow: "fix-bug", request: "Four has gone" });
  assert.match((await bug.plan(plan)).reason, /Earlier edits are reviewed with the fix/);
  box.write(TEST);
  assert.match(await bug.next(), /If the log shows the reported bug/);
  for (const submit of [{ symptom: "four is missing" }, HYPOTHESIS, CONFIRMED]) await bug.next({ submit });
  box.write(QUICK.work);
  assert.match(await bug.until(), /is proven[^]*stays where the cause is \(1 file\)/);
});
