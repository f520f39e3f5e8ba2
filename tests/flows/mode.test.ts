import assert from "node:assert/strict";
import { join } from "node:path";
import { QUICK, session } from "../support/chain.ts";
import { assayCall, call } from "../support/client.ts";
import { following, implementing } from "../support/implementer.ts";
import { assertProven, project } from "../support/played.ts";
import { sandbox } from "../support/sandbox.ts";

const approvePlanMode = (self, more) =>
  self.hook("PostToolUse", { tool_name: "ExitPlanMode", tool_input: {}, ...more });
const edit = (box) => box.before("Write", { file_path: join(box.project, "app.js"), content: "" });

Deno.test("after plan mode the route is asked for, and the answer leads into a proven chain", async () => {
  await using played = await project({ mode: "plan" });
  const { box, claude } = played;
  const turn = await claude.say("Plan double", function* () {
    assert.match(yield call("ExitPlanMode"), /ask the user once how to deliver/);
    const skill = yield assayCall("do", { operation: "route", input: { route: "build" } });
    assert.match(skill, /^Build this under Assay: the plan that the user has just approved/);
    yield* implementing(box);
    yield* following();
  });
  await assertProven(box, turn);
});

Deno.test("the route is asked for once, and not when config or the session has fixed it", async () => {
  await using box = await sandbox();
  await using self = await session(box);

  assert.match((await approvePlanMode(self)).context, /ask the user/);
  assert.equal((await approvePlanMode(self)).stdout, "");
  await self.do("mode", { route: "autopilot" });
  assert.match((await approvePlanMode(self)).context, /goes by the route autopilot/);
  const cleared = await self.hook("UserPromptSubmit", { session_id: "2", prompt: "Implement the following plan:\n…" });
  assert.match(cleared.context, /ask the user/);
  assert.equal((await approvePlanMode(self, { session_id: "3", cwd: box.home })).stdout, "");
  box.write({ ".assay/config.json": { route: "direct" } });
  assert.equal((await approvePlanMode(self, { session_id: "4" })).stdout, "");
});

Deno.test("every route hands the model its skill", async () => {
  await using box = await sandbox();
  await using self = await session(box);
  for (const route of ["autopilot", "stepwise", "team"]) {
    assert.match((await self.do("route", { route })).text, new RegExp(`"flow": ?"${route}"`));
  }
});

Deno.test("zen is off until switched on, and lasts through a restart and /clear, in that session alone", async () => {
  await using box = await sandbox();
  await using self = await session(box);
  const prompt = (session_id) => box.hook("UserPromptSubmit", { session_id, prompt: "Hello" });
  await self.hook("SessionStart", { source: "startup" }, { CLAUDE_PID: String(Deno.pid) });

  assert.equal((await self.prompt()).stdout, "");
  assert.equal((await self.do("mode", { zen: true })).verdict, "allow");
  await box.assay(["stop"]);
  assert.match((await self.prompt()).context, /result first/);
  await box.hook("SessionStart", { session_id: "cleared", source: "clear" }, { CLAUDE_PID: String(Deno.pid) });
  assert.match((await prompt("cleared")).context, /result first/);
  assert.equal((await prompt("other")).stdout, "");
  await self.do("mode", { zen: false });
  assert.equal((await self.prompt()).stdout, "");
});

Deno.test("the model can switch strict TDD on, but only a person's yes switches it off", async () => {
  await using box = await sandbox({ files: QUICK.files });
  await using self = await session(box);

  assert.equal((await self.do("mode", { tdd: true })).verdict, "allow");
  assert.match((await self.plan(QUICK.plan)).reason, /Strict TDD/);
  assert.equal((await edit(box)).verdict, "deny");
  assert.equal((await self.do("mode", { tdd: false }, { approve: false })).verdict, "ask");
  assert.equal((await edit(box)).verdict, "deny");
  await self.do("mode", { tdd: false });
  assert.equal((await edit(box)).verdict, undefined);
  assert.equal((await box.json(["ledger"])).at(-1).action, "tdd-off");
});

Deno.test("switching strict TDD off ahead of time does not get around a strict config", async () => {
  await using box = await sandbox({ files: QUICK.files });
  await using self = await session(box);
  assert.equal((await self.do("mode", { tdd: false })).verdict, "allow");
  box.write({ "config.json": { strictTdd: true } }, box.state);
  await self.plan(QUICK.plan);

  assert.equal((await edit(box)).verdict, "deny");
});

Deno.test("a filling context gets one nudge, and another only after it has been emptied", async () => {
  await using box = await sandbox();
  const row = (tokens, more) =>
    JSON.stringify({
      type: "assistant",
      message: { usage: { input_tokens: 5, cache_read_input_tokens: tokens } },
      ...more,
    });
  const stopAt = async (...rows) => {
    box.write({ "transcript.jsonl": `${rows.join("\n")}\n{"type":"user","half` }, box.home);
    const transcript_path = join(box.home, "transcript.jsonl");
    return (await box.hook("Stop", { transcript_path, context_window: { context_window_size: 200_000 } })).notice;
  };

  assert.equal(await stopAt(row(100_000), row(190_000, { isSidechain: true })), undefined);
  assert.match(await stopAt(row(100_000), row(150_000)), /context is 75% full/);
  assert.equal(await stopAt(row(180_000)), undefined);
  assert.equal(await stopAt(row(20_000)), undefined);
  assert.match(await stopAt(row(160_000)), /80% full/);
});

Deno.test("an operation that is unknown, or a person's alone, is not reached through do", async () => {
  await using box = await sandbox();
  await using self = await session(box);

  for (const name of ["nonsense", "ledger", "decide"]) assert.match((await self.do(name)).reason, /no operation/);
  assert.match((await self.do("mode", { zen: "yes" })).reason, /Wrong input for `mode`/);
  assert.equal((await self.do("mode", {}, { agent_id: "a", agent_type: "Explore" })).verdict, "deny");
});
