import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../support/mcp.ts";
import { sandbox } from "../support/sandbox.ts";
import { ids, text, trail, transcript } from "./support.ts";

Deno.test("search ranks sessions by prompts and replies, with snippets, and leaves tool output out", async () => {
  await using box = await sandbox();
  const filler = "Nothing of note happens in this sentence. ".repeat(30);
  const about = transcript(box).prompt("The webhook retries forever").reply("The webhook now backs off.");
  const aside = transcript(box).prompt("Tidy up").reply(`${filler}I also saw a Webhook there. ${filler}`);
  transcript(box).prompt("List files").tool("Bash", { command: "ls webhook" }, "webhook.js")
    .prompt("<task-notification>webhook</task-notification>").attachment({ type: "file", content: "webhook" });
  for (let other = 0; other < 5; other++) transcript(box).prompt("Something else");

  const { sessions } = await trail(box, "search", "webhooks");
  assert.deepEqual(sessions.map(({ id, role }) => [id, role]), [[about.id, "prompt"], [aside.id, "reply"]]);
  assert.match(sessions[1].snippet, /^….{1,60}I also saw a Webhook there.{1,160}…$/);
  assert.deepEqual(await ids(box, "search", '"retries forever"'), [about.id]);
  assert.deepEqual(await ids(box, "search", '"forever retries"'), []);
  assert.deepEqual(await ids(box, "search", "forev"), [about.id]);
});

Deno.test("any text is a query: quotes, dashes, operators, paths, accents, CJK", async () => {
  await using box = await sandbox();
  const cases = [
    ["run it with --force-with-lease", "--force-with-lease"],
    ["see src/auth/login.test.ts:12", "auth/login.test.ts"],
    ["it said \"don't panic", "\"don't"],
    ["cats AND NOT dogs", "NOT dogs AND"],
    ["Le résumé de Zoë", "resume ZOE"],
    ["a nai\u0308ve plan", "naïve"],
    ["请修复数据库连接的问题", "数据"],
    ["ログイン画面を直して", "ログイン"],
    ["데이터베이스를 고쳐줘", "데이터베이스"],
    ["Исправь ОШИБКУ", "ошибку"],
    ["डेटाबेस ठीक करो", "डेटाबेस"],
    ["ship🚀now", "🚀"],
    ["\x1b[31m red alert", "alert"],
  ].map(([said, query]) => ({
    said,
    query,
    id: transcript(box).prompt(`${"Some words first. ".repeat(9)}${said}`).id,
  }));
  for (const { said, query, id } of cases) {
    const { sessions } = await trail(box, "search", query);
    assert.deepEqual(sessions.map((session) => session.id), [id], query);
    assert.ok(sessions[0].snippet.includes(said.slice(-5)), sessions[0].snippet);
  }
  for (const query of ["-", '"', "* ^ (", "prompts:x NEAR(", ""]) assert.deepEqual(await ids(box, "search", query), []);
  assert.ok(!(await text(box, "search", "alert")).includes("\x1b"));
});

Deno.test("words far apart in a long session still find it", async () => {
  await using box = await sandbox();
  const long = transcript(box).prompt("aardvark").reply("filler ".repeat(20_000)).prompt("zebra");
  transcript(box).prompt("aardvark alone");
  assert.deepEqual(await ids(box, "search", "aardvark zebra"), [long.id]);
});

Deno.test("half-written, unknown, broken, huge and rewritten rows are all fine", async () => {
  await using box = await sandbox();
  const log = transcript(box).raw("\ufeff").prompt("alpha").raw("not json\r\n\nnull\n").row({ type: "from-the-future" })
    .row({ type: "user", message: 5 }).prompt("x".repeat(40 << 20)).reply("bravo");
  let last = "";
  transcript(box, { id: log.id, write: (row) => last = row }).prompt("charlie");
  log.raw(last.slice(0, -40));
  assert.deepEqual(await ids(box, "search", "alpha bravo"), [log.id]);
  assert.deepEqual(await ids(box, "search", "charlie"), []);
  log.raw(last.slice(-40));
  assert.deepEqual((await trail(box, "show", log.id)).prompts, ["alpha", "charlie"]);

  writeFileSync(log.path, "");
  log.prompt("delta");
  assert.deepEqual([await ids(box, "search", "alpha"), await ids(box, "search", "delta")], [[], [log.id]]);
});

Deno.test("an update reads only what is new", async () => {
  await using box = await sandbox();
  const log = transcript(box).prompt("original").reply("filler ".repeat(500));
  await trail(box, "list");
  // A change to the part that was read shows whether it is read again.
  writeFileSync(log.path, readFileSync(log.path, "utf8").replace("original", "replaced"));
  log.prompt("appended");
  assert.deepEqual((await trail(box, "show", log.id)).prompts, ["original", "appended"]);
  assert.equal((await trail(box, "show", log.id)).tokens.output, 10);
});

Deno.test("with many transcripts, commands wait for the whole index and miss nothing written a moment ago", async () => {
  await using box = await sandbox();
  await using tools = await connect(box);
  const logs = Array.from({ length: 500 }, (_, number) => transcript(box).prompt(`Task ${number}`));
  await box.hook("SessionStart");
  const [called, listed] = await Promise.all([tools.call("trail", { action: "list" }), trail(box, "list")]);
  assert.equal(listed.total, 501);
  assert.match(called.text, /and 481 more/);

  for (let round = 0; round < 3; round++) {
    const fresh = transcript(box, { cwd: join(box.home, `new-${round}`) }).prompt(`needle${round}`);
    logs[round].reply(`needle${round}`);
    transcript(box, { id: logs[round + 10].id, agent: "a1" }).reply(`needle${round}`);
    assert.deepEqual(
      (await ids(box, "search", `needle${round}`)).sort(),
      [fresh.id, logs[round].id, logs[round + 10].id].sort(),
    );
  }
  for (const log of logs) log.reply("flood");
  const heard = tools.notifications.length;
  await tools.call("trail", { action: "list" });
  assert.match(tools.notifications[heard].params.message, /Indexing 500 transcripts/);
  assert.equal((await ids(box, "search", "flood", "--limit", "600")).length, 500);
});
