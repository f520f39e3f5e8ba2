import assert from "node:assert/strict";
import { join } from "node:path";
import { openChain, QUICK } from "../../support/chain.ts";
import { critique, finding, GAUNTLET, GAUNTLET_FILES, panel } from "./support.ts";

const open = (plan) => openChain({ files: GAUNTLET_FILES, plan: { ...GAUNTLET, ...plan } });

/** Seats the next critic, who has to be `seat`, and files `result`. */
async function sit(chain, seat, result) {
  assert.match(await chain.next(), new RegExp(`Spawn 1 reviewer \\(${seat}\\)`));
  const critic = await chain.spawn(), { text, isError } = await critic.file(result);
  assert.equal(isError, false, text);
  await critic.end();
  return critic;
}

Deno.test("critics who differ go to an arbiter, a tree is judged once, and a gate comes before any critic", async () => {
  const gate = { text: "It starts at one", check: "grep one app.txt", keepsBehaviour: true };
  await using chain = await open({ criteria: [...GAUNTLET.criteria, gate] });
  assert.match(chain.question, /judged by critics: 1.*May change only app.txt.*model.txt.*3 rounds/);
  await sit(chain, "critic 1", critique([true], "three"));
  const second = await sit(chain, "critic 2", critique([false], "quatre", { upholds: false }));
  assert.match(second.brief, /Log of grep one app.txt[^]*Critique 1\n\n1\. Met/);
  await sit(chain, "arbiter", critique([false], "three"));
  for (let again = 0; again < 2; again++) assert.match(await chain.next(), /according to the arbiter[^]*Count further/);
  assert.equal(await chain.spawn(), undefined);

  chain.box.write({ "app.txt": "four\n" });
  assert.match(await chain.next(), /grep one app.txt.*failed/);
  chain.box.write(QUICK.work);
  const fresh = await sit(chain, "critic 1", critique([true], "four"));
  assert.doesNotMatch(fresh.brief, /Count further|Critique/);
  await sit(chain, "critic 2", critique([true], "four"));
  assert.match(await chain.next(), /is proven[^]*round by round: 0\/1, 1\/1/);
  chain.box.commit();
  const verified = await chain.box.assay(["verify"]);
  assert.equal(verified.code, 0, verified.stdout + verified.stderr);
});

Deno.test("a critique is refused without evidence for every item, and a reference is no evidence of a pass", async () => {
  await using chain = await open();
  await chain.next();
  const critic = await chain.spawn(), [item] = critique([true], "quatre").items;
  const cases = [
    [critique([true], "four"), /no evidence/],
    [critique([true], "It counts as far"), /no evidence/],
    [{ items: [{ ...item, path: "model.txt" }] }, /no evidence/],
    [{ items: [{ ...item, path: "absent.png", quote: "" }] }, /no evidence/],
    [{ items: [] }, /one item for each of: 1/],
    [critique([false], "three", { gap: null }), /`gap` names/],
  ];
  for (const [result, why] of cases) assert.match((await critic.file(result)).text, why);
  await critic.end();
  assert.match(await chain.next(), /\(critic 1\)/);
});

Deno.test("the bar and all but the artifact are frozen, to file tools and to the shell", async () => {
  await using chain = await open();
  const { box } = chain, write = (name) => box.before("Write", { file_path: join(box.project, name), content: "" });
  assert.match((await write("model.txt")).reason, /frozen bar/);
  assert.match((await write("other.txt")).reason, /not part of the artifact/);
  assert.equal((await write("app.txt")).verdict, undefined);
  box.write({ "other.txt": "stray\n" });
  assert.match(await chain.next(), /outside the artifact: other.txt/);
  Deno.removeSync(join(box.project, "other.txt"));
  box.write({ "model.txt": "un\n" });
  assert.match(await chain.next(), /frozen bar was changed: model.txt/);
  assert.match((await chain.plan({ ...GAUNTLET, details: undefined })).reason, /Changes the frozen bar/);
  assert.match(await chain.next(), /\(critic 1\)/);
  const gatesOnly = { ...GAUNTLET, criteria: QUICK.plan.criteria };
  assert.match((await chain.plan(gatesOnly)).reason, /needs a bar/);
});

Deno.test("a round that an edit cuts short is spent; out of rounds is not proven until a person acts", async () => {
  await using chain = await open({ details: { artifact: ["app.txt"], rounds: 2 } });
  await sit(chain, "critic 1", critique([false], "three"));
  chain.box.write(QUICK.work);
  await sit(chain, "critic 1", critique([false], "four"));
  await sit(chain, "critic 2", critique([false], "four"));
  assert.match(await chain.next(), /is unproven[^]*gap that remains: Count further[^]*rounds are used up/);
  await chain.decide("extend");
  assert.match(await chain.next(), /1 round left/);
  await chain.decide("waive", "bar");
  assert.match(await chain.next(), /is waived/);
});

Deno.test("a build's critical finding still blocks when the chain turns into a gauntlet", async () => {
  await using chain = await openChain({ ...QUICK, files: GAUNTLET_FILES });
  await chain.next();
  await panel(chain, [finding("app.txt", "four")]);
  await chain.plan(GAUNTLET);
  for (const seat of ["critic 1", "critic 2"]) await sit(chain, seat, critique([true], "four"));
  await chain.next();
  await chain.review();
  assert.match(await chain.next(), /critical finding blocks/);
});

Deno.test("code that meets the bar is not proven before a code review, whose fix costs no round", async () => {
  await using chain = await open({ details: { artifact: ["app.txt", "count.js"], rounds: 1 } });
  const pass = async (code) => {
    chain.box.write({ ...QUICK.work, "count.js": code });
    for (const seat of ["critic 1", "critic 2"]) await sit(chain, seat, critique([true], "four"));
    return await chain.next();
  };
  assert.match(await pass("eval(input);\n"), /Spawn .*general/);
  assert.equal((await chain.box.before("Bash", { command: "git push origin main" })).verdict, "ask");
  assert.match((await panel(chain, [finding("count.js", "eval(input)")]))[0].brief, /critics will check it/);
  assert.match(await chain.next(), /critical finding blocks/);
  assert.match(await pass("parse(input);\n"), /Spawn .*fixes/);
  await chain.review(() => ({ verdicts: [{ id: "F1", verdict: "fixed", reason: "It parses" }] }));
  assert.match(await chain.next(), /is proven/);
});
