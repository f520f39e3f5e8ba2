import assert from "node:assert/strict";
import { QUICK } from "../support/chain.ts";
import { FILE, succeeds, tracked, unmet } from "./support.ts";

const versionsIn = async (box) =>
  (await box.json(["goal", "list"])).versions.map(({ number, accepted }) =>
    `${number} ${accepted ? "accepted" : "open"}`
  );

Deno.test("in direct work each new clean commit is one version, and a later one inherits nothing", async () => {
  await using project = await tracked();
  const { box, agent } = project;
  const agreed = await agent.do("goal", { title: "Tidy up", criteria: ["It is tidy"] });
  assert.match(agreed.reason, /agreed goal\? Tidy up\n1\. It is tidy/);
  const { id } = (await box.json(["goal", "list"])).current;
  box.git("switch", "-qc", "tidy");
  box.write(QUICK.work);
  box.commit();
  box.write({ "draft.txt": "x\n" });
  assert.equal((await agent.stop()).notice, undefined);
  box.commit();
  assert.match((await agent.stop()).notice, new RegExp(`assay goal accept ${id} v1.*/features/work/${id}`));

  box.git("commit", "-q", "--amend", "-m", "Reworded");
  await succeeds(box, "feature", "add", "Another");
  box.commit();
  await agent.do("goal", { title: "Tidy up", criteria: ["It is tidy"] });
  assert.equal((await agent.stop()).notice, undefined);
  assert.deepEqual(await versionsIn(box), ["1 open"]);

  await succeeds(box, "goal", "accept", id);
  box.write({ "more.txt": "y\n" });
  box.commit();
  assert.deepEqual(await versionsIn(box), ["1 accepted"]);
  assert.match((await agent.stop()).notice, /version 2/);
  assert.deepEqual(await versionsIn(box), ["1 accepted", "2 open"]);
  assert.equal((await box.assay(["goal", "revoke", id, "2"])).code, 1);
  await succeeds(box, "goal", "revoke", id, "1");
  await succeeds(box, "goal", "close");
  box.write({ "more.txt": "z\n" });
  box.commit();
  await agent.stop();
  assert.deepEqual(await versionsIn(box), ["1 open", "2 open"]);
});

Deno.test("after a chain, only a commit that touches its feature is a new version", async () => {
  await using project = await tracked();
  const { box, agent } = project;
  assert.match(await project.prove(), /version 1 of "Add four"/);
  await succeeds(box, "feature", "accept", "four");
  box.write({ "other.txt": "x\n" });
  box.commit();
  await agent.stop();
  assert.deepEqual(await unmet(box), []);
  box.write({ "app.txt": "one\nfour\n" });
  assert.match((await box.assay(["feature", "accept", "four"])).stderr, /Commit app.txt first/);
  box.commit();
  await succeeds(box, "feature", "accept", "four", "v1");
  assert.deepEqual(await versionsIn(box), ["1 accepted", "2 open"]);
  assert.deepEqual(await unmet(box), ["proof", "acceptance"]);
  assert.equal((await box.assay(["feature", "accept", "four", "v9"])).code, 2);
});

Deno.test("the journal is off until a person says yes, maps sessions to features, and can be deleted", async () => {
  await using project = await tracked("title: Four\nsources: app.txt\n");
  const { box, agent } = project, sessions = async () => (await box.json(["pulse", "--feature", "four"])).sessions;
  await agent.hook("SessionStart");
  assert.equal((await agent.do("pulse", { switch: "on" }, { approve: false })).verdict, "ask");
  box.write(QUICK.work);
  await agent.stop();
  await agent.do("pulse", { switch: "on" });
  assert.deepEqual(await sessions(), []);
  await agent.stop();
  assert.deepEqual((await sessions()).map(({ paths, features }) => [paths, features]), [[["app.txt"], ["four"]]]);
  await succeeds(box, "pulse", "off");
  await succeeds(box, "pulse", "on");
  assert.deepEqual(await sessions(), []);
});

Deno.test("what is merged in during a chain is not linked, and a faulty definition does not cost the proof", async () => {
  await using project = await tracked();
  const { box, agent } = project;
  box.commit();
  box.git("switch", "-qc", "theirs");
  box.write({ "theirs.txt": "x\n" });
  box.commit();
  box.git("switch", "-q", "main");
  await agent.plan({ ...QUICK.plan, feature: "four" });
  box.git("merge", "-q", "--no-ff", "--no-edit", "theirs");
  box.write({ ...QUICK.work, "GUIDE.md": "Four\n", "CHANGELOG.md": "Four\n", [FILE]: "title: [\n" });
  await agent.finish();
  box.write({ [FILE]: "title: Four\n" });
  const { status, files } = await project.show();
  assert.deepEqual([status, files], ["testing", { sources: ["app.txt"], tests: [], docs: ["GUIDE.md"] }]);
});
