import assert from "node:assert/strict";
import { join } from "node:path";
import { asksQuestion } from "../../src/chain/questions.ts";
import { openChain, QUICK, session } from "../support/chain.ts";
import { sandbox } from "../support/sandbox.ts";

const held = async (stopping) => (await stopping).context !== undefined;

Deno.test("Stop lets go after three holds without progress, tells the person, and records it", async () => {
  await using chain = await openChain({ ...QUICK, work: { "app.txt": "four\n" } });
  await chain.next();
  for (let hold = 0; hold < 3; hold++) {
    assert.match((await chain.stop()).context, /grep -q one app\.txt/);
    await chain.next();
  }
  const { context, notice } = await chain.stop();
  assert.equal(context, undefined);
  assert.match(notice, /not proven.*grep -q one/);
  assert.deepEqual((await chain.box.json(["ledger"])).map(({ action }) => action), ["release"]);
  assert.equal((await chain.stop()).stdout, "");
});

Deno.test("edits alone cannot keep a turn going for ever", async () => {
  await using chain = await openChain();
  let holds = 0;
  do chain.box.write({ "churn.txt": String(holds) }); while (await held(chain.stop()) && ++holds < 50);
  assert.equal(holds, 10);
});

Deno.test("only the owner is held, and only for a turn that changed the tree or worked on the chain", async () => {
  await using chain = await openChain();
  assert.equal((await chain.stop({ session_id: "second-terminal" })).stdout, "");
  await chain.prompt("What does this file do?");
  assert.equal((await chain.stop()).stdout, "");
  await chain.prompt();
  chain.box.write({ "more.txt": "x" });
  assert.ok(await held(chain.stop({ cwd: chain.box.home })));
  await chain.prompt();
  await chain.next();
  assert.ok(await held(chain.stop()));
});

Deno.test("the turn that a background reviewer wakes is held too, after a restart as well", async () => {
  await using chain = await openChain();
  await chain.next();
  const reviewer = await chain.spawn();
  assert.equal((await chain.stop({ background_tasks: [reviewer.task] })).stdout, "");
  await chain.box.assay(["stop"]);
  await reviewer.report();
  await reviewer.end();
  await chain.prompt("<task-notification>done</task-notification>");
  assert.match((await chain.stop({ background_tasks: [reviewer.task] })).context, /judge/);
});

Deno.test("a question to the person ends the turn, and is not mistaken for proof", async () => {
  await using chain = await openChain();
  const { context, notice } = await chain.stop({ last_assistant_message: "Should the export be CSV or JSON?" });
  assert.equal(context, undefined);
  assert.match(notice, /not proven/);
});

Deno.test("a blocking question is told from a closing courtesy", () => {
  const blocking = [
    "Which database should I use?",
    "Can you let me know which port to use?",
    "Does it make sense to drop the legacy column, given it deletes data?",
    "I need the staging API key to continue. Please paste it.",
    "Should I use A or B?\n\nA is faster.\n\nB is simpler.\n\nI lean to A.",
    "I implemented the parser. Should the output be CSV or JSON?",
    "Two options.\n\n**Which do you prefer?**\n\n1. Keep it\n2. Drop it",
    "Should I delete the old column? It cannot be undone.",
    "Do you want me to create a new table or reuse users?",
  ];
  const closing = [
    "Done.",
    "All done! Anything else?",
    "All done. Is there anything you'd like changed?",
    "I implemented double. Would you like me to run the review?",
    "Implemented and tested. Ready to merge?",
    "The feature is complete. Would you like me to commit it?",
    "Why did it fail? A typo.\n\nI fixed it.\n\nIt works now.",
    "It uses:\n```js\nconst a = b ?\n```",
  ];
  assert.deepEqual(blocking.filter((message) => !asksQuestion(message)), []);
  assert.deepEqual(closing.filter(asksQuestion), []);
});

Deno.test("a paused chain holds nothing until the work goes on; an abandoned one never again", async () => {
  await using chain = await openChain();
  await chain.decide("pause");
  assert.equal((await chain.stop()).stdout, "");
  await chain.next();
  assert.ok(await held(chain.stop()));
  await chain.decide("abandon");
  assert.equal((await chain.stop()).stdout, "");
  const { state, ledger } = await chain.status();
  assert.deepEqual([state, ledger.map(({ action }) => action)], ["abandoned", ["pause", "abandon"]]);
});

Deno.test("a chain is delivered once its proven tree is committed and the turn has ended", async () => {
  await using chain = await openChain();
  await chain.finish();
  chain.box.commit();
  chain.box.write({ "late.txt": "x" });
  assert.ok(await held(chain.stop()), "an edit in the same turn got through");
  await chain.finish();
  assert.match((await chain.stop()).notice, /is proven/);
  chain.box.commit();
  const first = await chain.status();
  await chain.prompt();
  chain.box.write({ "later.txt": "x" });
  assert.equal((await chain.stop()).stdout, "");
  assert.deepEqual([first.delivered, (await chain.status()).state], [true, "proven"]);
  await chain.plan(QUICK.plan);
  const second = await chain.status();
  assert.notEqual(second.id, first.id);
  assert.equal(second.base, chain.box.git("rev-parse", "HEAD"));
});

Deno.test("a chain follows its terminal through clear, compact and fork, and no other terminal", async () => {
  await using box = await sandbox(QUICK);
  const start = (session_id, source, pid) =>
    box.hook("SessionStart", { session_id, source }, { CLAUDE_PID: String(pid) });
  await start("session-1", "startup", Deno.pid);
  await using me = await session(box);
  await me.plan(QUICK.plan);
  assert.equal((await start("stranger", "clear", Deno.ppid)).stdout, "");
  for (
    const [id, source] of [["cleared", "clear"], ["cleared", "compact"], ["cleared", "resume"], ["forked", "fork"]]
  ) {
    const { context } = await start(id, source, Deno.pid);
    assert.match(context, /Add four/);
    assert.ok(context.split("\n").length <= 4);
    assert.equal((await me.status()).owner, id);
  }
  await using stranger = await session(box, { session_id: "stranger" });
  assert.match(await stranger.next(), /belongs to another session/);
  await box.hook("SessionEnd", { session_id: "forked", reason: "other" });
  assert.match(await stranger.next(), /Implement/);
  assert.ok(await held(stranger.stop()));
});

Deno.test("a chain goes along when its session branches off, and stays when a person switches", async () => {
  await using chain = await openChain();
  chain.box.git("switch", "-qc", "feature");
  await chain.hook("PostToolUse", { tool_name: "Bash", tool_input: { command: "git switch -c feature" } });
  assert.equal((await chain.status()).branch, "feature");
  await chain.prompt();
  chain.box.git("switch", "-qc", "hotfix");
  assert.equal(await chain.status(), null);
  assert.equal((await chain.stop()).stdout, "");
  assert.match(await chain.next(), /is on branch feature/);
  await chain.decide("take-over");
  assert.equal((await chain.status()).branch, "hotfix");
});

Deno.test("with no chain, nothing is said and nothing is left in the repository", async () => {
  await using box = await sandbox();
  const replies = [
    await box.hook("SessionStart", { source: "startup" }),
    await box.hook("UserPromptSubmit", { prompt: "Fix the typo" }),
    await box.before("Edit", { file_path: join(box.project, "README.md"), old_string: "Project", new_string: "Mine" }),
    await box.hook("Stop"),
  ];
  assert.deepEqual(replies.map(({ stdout }) => stdout), ["", "", "", ""]);
  assert.equal(box.git("status", "--porcelain", "--ignored"), "");
});

Deno.test("a chain is delivered when the person commits it on a new branch, but not by an old commit", async () => {
  await using chain = await openChain();
  await chain.finish();
  await chain.stop();
  chain.box.git("switch", "-qc", "feature");
  chain.box.commit();
  assert.equal((await chain.status()).delivered, true);

  await chain.prompt();
  await chain.plan({ ...QUICK.plan, criteria: [{ text: "Four is gone", check: "! grep -q four app.txt" }] });
  chain.box.write(QUICK.files);
  await chain.finish();
  await chain.stop();
  assert.equal((await chain.status()).delivered, false);
});

Deno.test("a chain comes back with a session that looked at another branch", async () => {
  await using chain = await openChain();
  for (const args of [["-c", "theirs"], ["main"]]) {
    chain.box.git("switch", "-q", ...args);
    if (args[1]) chain.box.git("commit", "-q", "--allow-empty", "-m", "Ahead");
    await chain.hook("PostToolUse", { tool_name: "Bash", tool_input: { command: "git switch" } });
  }
  assert.match(await chain.finish(), /on main is proven/);
});

Deno.test("another session's unrelated plan replaces a chain that was left behind, with a fresh base", async () => {
  await using chain = await openChain();
  await chain.hook("SessionEnd");
  chain.box.commit();
  await using later = await session(chain.box, { session_id: "later" });
  assert.match((await later.plan(QUICK.plan, { approve: false })).reason, /^Amend/);
  const { reason } = await later.plan({ title: "Other", criteria: [{ text: "Five", check: "grep five app.txt" }] });
  assert.match(reason, /Abandons the unfinished "Add four"/);
  assert.equal((await later.status()).base, chain.box.git("rev-parse", "HEAD"));
});

Deno.test("a restart in mid-turn delivers nothing early, and work that left for another branch is not demanded again", async () => {
  await using chain = await openChain();
  await chain.finish();
  chain.box.git("switch", "-qc", "feature");
  chain.box.commit();
  chain.box.git("switch", "-q", "main");
  await chain.box.assay(["stop"]);
  assert.equal((await chain.status()).delivered, false);
  assert.match((await chain.stop()).notice, /is proven/);
  assert.equal((await chain.status()).delivered, true);
});

Deno.test("a second plan in the turn that committed the first opens a new chain, and the first keeps its receipt", async () => {
  await using chain = await openChain();
  await chain.finish();
  chain.box.commit();
  assert.match(
    (await chain.plan({ title: "Five", criteria: [{ text: "Five", check: "grep five app.txt" }] })).reason,
    /^Approve/,
  );
  assert.equal((await chain.box.assay(["verify", "--no-fetch"])).code, 0);
});

Deno.test("a commit that leaves out only the person's earlier edits delivers the chain", async () => {
  await using box = await sandbox({ files: { ...QUICK.files, "local.cfg": "shared\n" } });
  box.write({ "local.cfg": "mine\n" });
  Deno.utimeSync(join(box.project, "local.cfg"), 1e9, 1e9);
  await using me = await session(box);
  await me.plan(QUICK.plan);
  box.write(QUICK.work);
  assert.match(await me.finish(), /Edited before the session.*local\.cfg/);
  box.git("commit", "-qm", "Four", "app.txt");
  await me.stop();
  assert.equal((await me.status()).delivered, true);
});
