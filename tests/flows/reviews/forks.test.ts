import assert from "node:assert/strict";
import { QUICK } from "../../support/chain.ts";
import { FORGES, lacksClient } from "../../support/forge.ts";
import { finding, panel, scene, start } from "./support.ts";

/** A request from `topic` in a stranger's fork, checked out as `theirs`. */
function forkPull(box, forge, files) {
  forge.addRepository("stranger/app", "fork");
  box.git("checkout", "-q", "-b", "theirs");
  box.write(files);
  box.commit();
  box.git("push", "-q", "-u", "fork", "theirs:topic");
  return forge.addPull({ repository: "stranger/app", branch: "topic" });
}

for (const kind of FORGES) {
  const ignore = lacksClient(kind);

  Deno.test(`pr-review on ${kind} finds a fork's request however it was checked out`, { ignore }, async () => {
    await using s = await scene({ kind });
    const { box, forge, agent } = s, pull = forkPull(box, forge, QUICK.work);
    const follow = (remote, ref) => {
      box.git("config", "branch.theirs.remote", remote);
      box.git("config", "branch.theirs.merge", ref);
    };
    assert.match(await start(agent, "pr-review"), /Spawn/);
    box.git("remote", "remove", "fork");
    follow(`https://${forge.host}/stranger/app.git`, "refs/heads/topic");
    assert.match(await start(agent, "pr-review"), /Spawn/);
    follow("origin", `refs/${kind === "github" ? "pull" : "merge-requests"}/1/head`);
    assert.match(await start(agent, "pr-review"), /Spawn/);
    await panel(agent, [finding("app.txt", "four")]);
    await agent.next();
    await agent.decide("confirm", "publish");
    assert.match(await agent.next(), /published on https/);
    assert.deepEqual(pull.reviews.map(({ comments }) => comments.length), [1]);
  });

  Deno.test(`pr-fix on ${kind} pushes to the fork's branch, and to no other`, { ignore }, async () => {
    await using s = await scene({ kind });
    const { box, forge, agent } = s, pull = forkPull(box, forge, { "other.txt": "x\n" });
    forge.addThread(pull, { path: "app.txt", line: 3 });
    assert.match(await start(agent, "pr-fix", { pr: 1 }), /Thread 1/);
    await agent.next({ submit: { threads: [{ thread: 1, action: "fix", reply: "Added" }] } });
    assert.match((await agent.plan(QUICK.plan)).reason, /May push to fork topic/);
    box.write(QUICK.work);
    await agent.next();
    const checker = await agent.spawn();
    await checker.file({ threads: [{ thread: 1, holds: true, claim: "There", path: "app.txt", quote: "four" }] });
    await checker.end();
    await agent.finish();
    await agent.decide("confirm", "replies");
    assert.match(await agent.next(), /fixed and resolved/);
    assert.deepEqual([forge.tip("topic", "stranger/app"), forge.tip("topic")], [
      box.git("rev-parse", "HEAD"),
      undefined,
    ]);
  });
}
