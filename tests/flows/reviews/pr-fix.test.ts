import assert from "node:assert/strict";
import { join } from "node:path";
import { QUICK } from "../../support/chain.ts";
import { FORGES, lacksClient } from "../../support/forge.ts";
import { openPull, scene, start } from "./support.ts";

const handle = (agent, action, ...numbers) =>
  agent.next({
    submit: { threads: numbers.map((thread) => ({ thread, action, reply: `My ${action} for ${thread}` })) },
  });

/** Fills each open checker's seat with the same verdict on all its threads. */
async function check(agent, verdict) {
  for (let checker; (checker = await agent.spawn());) {
    const threads = [...checker.brief.matchAll(/^Thread (\d+),/gm)]
      .map(([, number]) => ({ thread: Number(number), holds: true, claim: "I looked", ...verdict }));
    const { text, isError } = await checker.file({ threads });
    await checker.end();
    if (isError) return text;
  }
  return await agent.next();
}

const FOUR = { path: "app.txt", quote: "four" };
const stateOf = ({ threads }) => threads.map(({ resolved, comments }) => [resolved, comments.length]);

for (const kind of FORGES) {
  Deno.test(`pr-fix on ${kind}: a thread is resolved once its fix is pushed, and replied to once`, {
    ignore: lacksClient(kind),
  }, async () => {
    await using s = await scene({ kind });
    const { box, forge, agent } = s, pull = openPull(box, forge, { "other.txt": "x\n" }), before = forge.tip("topic");
    forge.pageSize = 2;
    for (const body of ["Add four", "Done already", "Why three?"]) {
      forge.addThread(pull, { path: "app.txt", line: 3, body, resolved: body === "Done already" });
    }
    assert.match(await start(agent, "pr-fix"), /Thread 1, on app.txt:3[^]*Add four[^]*Thread 2[^]*Why three/);
    assert.match(await handle(agent, "fix", 1), /Thread 2/);
    assert.match(await handle(agent, "answer", 2), /Call `plan`/);
    assert.match(
      (await box.before("Write", { file_path: join(box.project, "app.txt"), content: "" })).reason,
      /approved/,
    );
    assert.match((await agent.plan({ ...QUICK.plan, flow: "pr-fix" })).reason, /May push to origin topic/);
    box.write(QUICK.work);
    assert.match(await agent.next(), /checker/);
    assert.match(await check(agent, { path: "other.txt", quote: "x" }), /no fix is shown/);
    assert.match(await check(agent, FOUR), /Spawn 1 reviewer \(general/);
    await agent.review();

    const hook = join(forge.repositories.get("acme/app"), "hooks");
    box.write({ "pre-receive": "#!/bin/sh\nexit 1\n" }, hook);
    assert.match(await agent.next({ note: "Fine." }), /declined|rejected/);
    await agent.decide("confirm", "replies");
    assert.deepEqual([forge.tip("topic"), stateOf(pull)], [before, [[false, 1], [true, 1], [false, 1]]]);
    Deno.removeSync(join(hook, "pre-receive"));
    assert.match(await agent.next(), /replies are ready/);
    assert.match((await agent.decide("confirm", "replies")).reason, /Post 2 replies .* resolve 1 fixed thread/);

    forge.intercept = async (_, proceed) => {
      const answer = await proceed();
      if (pull.threads[0].comments.length === 1) return answer;
      forge.intercept = () => undefined;
      return new Response("", { status: 502 });
    };
    assert.match(await agent.next(), /Blocked/);
    assert.match(await agent.next(), /is proven[^]*1, on app.txt:3.*: fixed and resolved\n.*: answered/);
    assert.deepEqual(stateOf(pull), [[true, 2], [true, 1], [false, 2]]);
    assert.ok(pull.threads[0].comments[1].body.startsWith(`Fixed in ${forge.tip("topic").slice(0, 12)}: My fix for 1`));
    assert.equal(forge.git("show", "topic:app.txt"), QUICK.work["app.txt"].trimEnd());
    assert.match(await start(agent, "pr-fix"), /No unresolved thread is waiting/);
  });
}

const ignore = lacksClient("github");

Deno.test(
  "pr-fix: many threads come in batches, late comments are dealt with, and answers prove nothing",
  { ignore },
  async () => {
    await using s = await scene({ kind: "github" });
    const { box, forge, agent } = s,
      pull = openPull(box, forge, QUICK.work),
      numbers = Array.from({ length: 27 }, (_, at) => at + 1);
    for (const number of numbers) forge.addThread(pull, { path: "app.txt", line: 1, body: `Question ${number}` });
    assert.match(await start(agent, "pr-fix", { pr: 1 }), /Question 25\n```\n\n2 more threads will follow/);
    assert.match(await handle(agent, "answer", 99), /Thread 99 is not waiting/);
    assert.match(await handle(agent, "answer", ...numbers.slice(0, 25)), /Question 27/);
    assert.match(await handle(agent, "answer", 26, 27), /Spawn 2 reviewers/);
    await check(agent);
    await agent.decide("confirm", "replies");
    for (const thread of pull.threads.slice(2)) thread.resolved = true;
    pull.threads[1].comments.push({ author: "reviewer", body: "And another thing" });
    assert.match(await agent.next(), /Thread 2,[^]*And another thing/);
    await agent.next({ submit: { threads: [{ thread: 2, action: "answer", reply: "I have changed it" }] } });
    assert.match(await check(agent, { holds: false, claim: "Nothing changed" }), /Thread 2: Nothing changed[^]*waive/);
    await handle(agent, "answer", 2);
    assert.match(await check(agent), /replies are ready/);
    await agent.decide("confirm", "replies");
    assert.match(await agent.next(), /is finished[^]*proves no change/);
    assert.deepEqual(stateOf(pull).slice(0, 3), [[false, 2], [false, 3], [true, 1]]);
    await box.assay(["receipt"]);
    assert.equal(box.git("for-each-ref", "refs/notes"), "");
  },
);

Deno.test("pr-fix: the wrong checkout starts nothing, and a waived push resolves nothing", { ignore }, async () => {
  await using s = await scene({ kind: "github" });
  const { box, forge, agent } = s, pull = openPull(box, forge, { "other.txt": "x\n" });
  forge.addThread(pull, { path: "app.txt", line: 3 });
  box.git("checkout", "-q", "main");
  assert.match(await start(agent, "pr-fix", { pr: 1 }), /Check out its branch topic/);
  box.git("checkout", "-q", "topic");
  await start(agent, "pr-fix");
  await handle(agent, "fix", 1);
  await agent.plan(QUICK.plan);
  box.write(QUICK.work);
  await agent.next();
  await check(agent, FOUR);
  await agent.review();
  pull.state = "merged";
  assert.match(await agent.next({ note: "Fine." }), /is merged, so nothing was pushed/);
  await agent.decide("waive", "push");
  assert.match(await agent.next(), /stays open until the fix is pushed/);
  assert.deepEqual(stateOf(pull), [[false, 1]]);
});

Deno.test("pr-fix starts on commits that the session pushed by address, which are no fix", { ignore }, async () => {
  await using s = await scene({ kind: "github" });
  const { box, forge, agent } = s;
  await agent.hook("SessionStart");
  await agent.prompt();
  const pull = openPull(box, forge, { "other.txt": "x\n" });
  box.git("update-ref", "-d", "refs/remotes/origin/topic");
  forge.addThread(pull, { path: "app.txt", line: 3 });
  assert.match(await start(agent, "pr-fix"), /Thread 1/);
  await handle(agent, "fix", 1);
  await agent.plan(QUICK.plan);
  box.write(QUICK.work);
  await agent.next();
  assert.match(await check(agent, { path: "other.txt", quote: "x" }), /no fix is shown/);
});
