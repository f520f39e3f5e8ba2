import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { withRemote } from "../receipt/support.ts";
import { QUICK } from "../support/chain.ts";
import { colleague, succeeds, tracked, unmet } from "./support.ts";

const FIVE = { title: "Add five", criteria: [{ text: "It says five", check: "grep -q five app.txt" }] };
const MORE = { "app.txt": `${QUICK.work["app.txt"]}five\n` };

Deno.test("an acceptance takes its proof to the remote, and nothing about unpushed work", async () => {
  await using project = await tracked();
  const { box } = project, remote = join(box.home, "remote.git");
  const published = () => box.gitIn(remote, "log", "-p", "refs/notes/assay");
  withRemote(box);
  await project.prove();
  box.git("push", "-q", "origin", "main");
  box.git("switch", "-qc", "private");
  await project.prove(MORE, FIVE);
  box.git("switch", "-q", "main");
  assert.match(await succeeds(box, "feature", "accept", "four", "v2"), /Other clones see it after/);

  renameSync(remote, `${remote}.away`);
  assert.match(await succeeds(box, "feature", "accept", "four", "v1"), /could not be pushed/);
  assert.deepEqual(await unmet(box, ["--no-fetch"]), []);
  renameSync(`${remote}.away`, remote);
  assert.match(await succeeds(box, "feature", "accept", "four", "v1"), /Pushed/);
  assert.doesNotMatch(published(), /five/i);
  await using other = colleague(box, remote);
  assert.deepEqual(await unmet(other), []);

  await succeeds(box, "receipt", "--push");
  assert.match(published(), /Add five/);
  assert.equal(box.git("for-each-ref", "--format=%(refname)", "refs/notes", "refs/assay/incoming"), "refs/notes/assay");
});

Deno.test("accept and revoke act on what the other clone said, without a pull and after a squash", async () => {
  await using project = await tracked();
  const { box } = project;
  withRemote(box);
  box.commit();
  box.git("switch", "-qc", "work");
  await project.prove();
  box.git("switch", "-q", "main");
  box.write({ "other.txt": "x\n" });
  box.commit();
  box.git("merge", "-q", "--squash", "work");
  box.commit();
  box.git("push", "-q", "origin", "main");
  await using other = colleague(box, join(box.home, "remote.git"));
  const status = async () => (await other.json(["feature", "list"])).features[0].status;
  assert.equal(await status(), "planned");
  await succeeds(box, "feature", "accept", "four");
  other.git("pull", "-q");
  assert.equal(await status(), "testing");
  assert.deepEqual(await unmet(other), []);

  other.git("commit", "-q", "--allow-empty", "-m", "Not pushed");
  assert.match(await succeeds(other, "feature", "revoke", "four"), /Pushed/);
  await succeeds(box, "feature", "accept", "four");
  assert.deepEqual([await unmet(box), await unmet(other)], [[], []]);
});

Deno.test("a criterion that was proven on another branch, or reverted, is not proven here", async () => {
  await using project = await tracked("title: Four\ncriteria: [It says four, It says five]\n");
  const { box } = project, proof = async () => (await project.show()).checklist[0].detail;
  box.commit();
  box.git("switch", "-qc", "shelved");
  await project.prove({ "app.txt": "one\nfive\n" }, FIVE);
  box.git("switch", "-q", "main");
  await project.prove();
  assert.match(await proof(), /no chain has proven "It says five"/);
  await project.prove(MORE, FIVE);
  await succeeds(box, "feature", "accept", "four");
  assert.deepEqual(await unmet(box), []);
  box.git("revert", "--no-edit", "HEAD");
  assert.deepEqual(await unmet(box), ["proof", "acceptance"]);
  await succeeds(box, "feature", "accept", "four", "v2");
  assert.match(await succeeds(box, "feature", "revoke", "four"), /Revoked version 2/);
  box.git("revert", "--no-edit", "HEAD");
  assert.deepEqual(await unmet(box), []);
});

Deno.test("a renewal follows a renamed file, and its approval names the checks that are new", async () => {
  await using project = await tracked();
  const { box, agent } = project, criteria = [{ text: "It says four", check: "grep -q four *.txt" }];
  const renew = (criteria) => agent.plan({ title: "Again", flow: "verify", feature: "four", criteria });
  await project.prove(QUICK.work, { criteria });
  box.git("mv", "app.txt", "moved é.txt");
  box.commit();
  assert.match((await agent.do("implement", { feature: "four" })).text, /"check":"grep -q four \*\.txt"/);
  const weak = await renew([{ text: "It says four", check: "test -d ." }]);
  assert.match(weak.reason, /proof of four, with no review. No chain has proven it by check 1/);
  assert.match((await renew(criteria)).reason, /Its checks proved it before/);
  await agent.next();
  const { files, health } = await project.show();
  assert.deepEqual([files.sources, health], [["moved é.txt"], "passing"]);
  box.write({ "moved é.txt": "one\n" });
  assert.equal((await project.show()).health, "stale");
});

for (const isDelivered of [false, true]) {
  Deno.test(`a proof that a killed daemon did not write is made up for, ${isDelivered ? "after" : "before"} its commit`, async () => {
    await using project = await tracked();
    const { box, agent } = project;
    await agent.plan({ ...QUICK.plan, feature: "four" });
    box.write(QUICK.work);
    await agent.finish();
    await box.assay(["stop"]);
    box.git("update-ref", "-d", "refs/notes/assay");
    if (isDelivered) {
      box.commit();
      await agent.stop();
      await agent.status();
    }
    assert.equal((await project.show()).status, "testing");
    if (isDelivered) await succeeds(box, "verify");
  });
}
