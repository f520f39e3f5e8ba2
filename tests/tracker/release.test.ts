import assert from "node:assert/strict";
import { join } from "node:path";
import { withRemote } from "../receipt/support.ts";
import { QUICK } from "../support/chain.ts";
import { colleague, FILE, succeeds, tracked, unmet } from "./support.ts";

const MORE = { "app.txt": `${QUICK.work["app.txt"]}five\n` };

Deno.test("status follows the chain, the proof and the tags, and neither a tag nor a merge is acceptance", async () => {
  await using project = await tracked();
  const { box, agent } = project, status = async () => (await project.show()).status;
  assert.equal(await status(), "planned");
  assert.match((await agent.plan({ ...QUICK.plan, feature: "five" })).reason, /There is no feature "five"/);
  box.git("switch", "-qc", "work");
  await agent.plan({ ...QUICK.plan, feature: "Four" });
  box.write({ "app.txt": "one\n" });
  await agent.next();
  assert.deepEqual([await status(), (await project.show()).health], ["in progress", "failing"]);
  await project.prove();
  assert.equal(await status(), "testing");
  box.git("switch", "-q", "main");
  box.write({ "other.txt": "x\n" });
  box.commit();
  box.git("merge", "-q", "--squash", "work");
  box.commit();
  box.git("tag", "nightly");
  assert.equal(await status(), "testing");
  box.git("tag", "v1.0");
  assert.equal((await project.show()).releasedIn, "v1.0");
  assert.deepEqual(await unmet(box), ["acceptance"]);
  await succeeds(box, "feature", "accept", "four");
  assert.deepEqual(await unmet(box), []);
  await succeeds(box, "feature", "revise", "four", "Count further");
  assert.equal(await status(), "in progress");
  assert.deepEqual(await unmet(box), ["proof", "acceptance"]);
});

Deno.test("tracker writes stale no proof, are no change to prove, and leave the commit its receipt", async () => {
  await using project = await tracked("title: Four\n", { "lib/old.txt": "old\n" });
  const { box, agent } = project;
  await agent.plan({ ...QUICK.plan, feature: "four" });
  await succeeds(box, "feature", "add", "Later", "--backlog");
  assert.doesNotMatch(await agent.next(), /Spawn|is proven/);
  box.write(QUICK.work);
  await agent.finish();
  await succeeds(box, "feature", "edit", "four", "--priority", "low", "--source", "lib");
  assert.equal((await agent.status()).state, "proven");
  box.commit();
  await agent.stop();
  await succeeds(box, "verify");
  assert.deepEqual(await unmet(box), ["acceptance"]);
  box.write({ "lib/new.txt": "new\n" });
  box.commit();
  assert.equal((await agent.status()).state, "proven");
  assert.equal((await box.assay(["verify"])).code, 1);
  assert.match((await box.assay(["release", "check"])).stdout, /lib\/new.txt changed after its proof/);
});

Deno.test("a proof needs the feature's criteria, its receipt and no waiver; checks alone can renew or fail it", async () => {
  await using project = await tracked("title: Four\ncriteria: [It says FOUR., It says five]\n");
  const { box, agent } = project, proof = async () => (await project.show()).checklist[0].detail;
  assert.match((await agent.plan({ ...QUICK.plan, feature: "four" })).reason, /Leaves out 1 criterion/);
  await project.prove();
  assert.match(await proof(), /no chain has proven "It says five"/);
  await project.prove(MORE, { title: "Five", criteria: [{ text: "It says five", check: "grep -q five app.txt" }] });
  assert.match(await proof(), /^proven by chain/);
  box.git("notes", "--ref=assay", "remove", (await box.json(["receipt"])).content);
  assert.match(await proof(), /changed after its proof/);
  async function recheck(...checks) {
    const criteria = checks.map((word, at) => ({
      text: `It says ${["five", "four"][at]}`,
      check: `grep -q ${word} app.txt`,
    }));
    await agent.plan({ title: "Again", flow: "verify", feature: "four", criteria });
    await agent.next();
    return await proof();
  }
  assert.match(await recheck("five"), /no chain has proven "It says FOUR."/);
  assert.match(await recheck("five", "four"), /^checked again/);
  assert.match(await recheck("six"), /six.* failed/);
  await agent.plan({
    ...QUICK.plan,
    feature: "four",
    title: "Six",
    criteria: [{ text: "Six", check: "grep -q six app.txt" }],
  });
  box.write({ "app.txt": "one\nsix\n" });
  await agent.next();
  await agent.decide("waive", "review");
  await agent.next({ note: "Nothing to add." });
  assert.match(await proof(), /rests on waivers/);
});

Deno.test("docs are stale when a source changed later, by history and not by the clock", async () => {
  await using project = await tracked("title: Four\nsources: ['*.txt']\ndocs: [guide é.md]\n", {
    "guide é.md": "Guide\n",
  });
  const { box } = project, isStale = async () => (await unmet(box)).includes("docs");
  assert.equal(await isStale(), false);
  box.write(QUICK.work);
  assert.equal(await isStale(), true);
  box.commit();
  assert.deepEqual((await project.show()).staleDocs, ["guide é.md"]);
  box.write({ "guide é.md": "Guide to four\n" });
  box.commit();
  await box.assay(["stop"]);
  assert.equal(await isStale(), false);
  box.git("reset", "-q", "--hard", "HEAD~1");
  assert.equal(await isStale(), true);
  await using shallow = colleague(box, box.project, "--depth=1");
  assert.match((await shallow.assay(["release", "check"])).stdout, /too shallow/);
  await succeeds(box, "feature", "confirm-docs", "four");
  assert.equal(await isStale(), false);
  box.write(MORE);
  assert.equal(await isStale(), true);
});

Deno.test("a parent waits for its parts, and a critical journey for its weakest step", async () => {
  await using project = await tracked("title: Four\nparent: numbers\n");
  const { box } = project;
  box.write({
    ".assay/features/numbers.yaml": "title: Numbers\n",
    ".assay/features/five.yml": "title: Five\nparent: numbers\n",
    ".assay/journeys/count.yaml": "title: Count\ntype: Critical\nsteps: [four, five]\n",
  });
  await project.prove();
  await succeeds(box, "feature", "accept", "four");
  assert.equal((await project.show("numbers")).status, "in progress");
  assert.equal((await box.json(["journey", "show", "count"])).weakest, "five");
  assert.deepEqual(await unmet(box, ["four"]), ["journey"]);
  await succeeds(box, "journey", "edit", "count", "--remove-step", "five");
  assert.deepEqual(await unmet(box, ["four"]), []);
  assert.deepEqual(await unmet(box, ["numbers"]), ["proof", "acceptance"]);
  await succeeds(box, "feature", "edit", "five", "--backlog");
  assert.deepEqual(await unmet(box), []);
  assert.equal((await project.show("numbers")).status, "testing");
});

Deno.test("an acceptance and its revocation cross between clones, in either direction", async () => {
  await using project = await tracked();
  const { box } = project;
  withRemote(box);
  await project.prove();
  box.git("push", "-q", "origin", "main");
  await succeeds(box, "receipt", "--push");
  await using other = colleague(box, join(box.home, "remote.git"));
  assert.equal((await other.json(["feature", "list"])).features[0].status, "testing");
  await succeeds(other, "feature", "accept", "four", "v1");
  assert.deepEqual(await unmet(box, ["--no-fetch"]), ["acceptance"]);
  assert.deepEqual(await unmet(box), []);
  assert.equal((await project.show()).versions[0].accepted.by, "Colleague");
  await succeeds(box, "feature", "revoke", "four", "--reason", "Too soon");
  assert.deepEqual(await unmet(other), ["acceptance"]);
  await succeeds(other, "feature", "accept", "four");
  assert.deepEqual(await unmet(box), []);
  box.write({ [FILE]: "title: Four\ncriteria: It says four\n" });
  assert.deepEqual(await unmet(box), ["acceptance"]);
});
