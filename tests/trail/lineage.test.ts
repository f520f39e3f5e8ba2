import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { call, session } from "../support/client.ts";
import { REPO, sandbox } from "../support/sandbox.ts";
import { ids, text, trail, transcript } from "./support.ts";

const RECORDED = join(REPO, "tests/fixtures/transcripts");

const links = async (box, id, name = (it) => it.slice(0, 4)) =>
  (await trail(box, "lineage", id)).edges.map(({ kind, from, to, source, inferred }) =>
    `${name(from)} ${kind} ${name(to)} ${inferred ? "inferred" : source}`
  ).sort();

async function withRecordings() {
  const box = await sandbox();
  box.write({ "config.json": { trail: { keepDays: 36_500 } } }, box.state);
  for (const name of ["headless", "interactive"]) {
    cpSync(join(RECORDED, name), join(box.home, ".claude/projects/-home-dev-project"), { recursive: true });
  }
  return box;
}

Deno.test("recorded transcripts alone give every edge, and say which are inferred", async () => {
  await using box = await withRecordings();
  assert.deepEqual(await links(box, "b01b"), [
    "b892 fork b01b transcript",
    "b892 resume b892 inferred",
    "b892 subagent a03e transcript",
  ]);
  assert.deepEqual(await links(box, "b952"), ["6dd5 compact 6dd5 transcript", "b952 clear 6dd5 inferred"]);
  for (const id of ["e7cb", "d179", "bb36"]) {
    assert.deepEqual(await links(box, id), ["d179 clear bb36 inferred", "e7cb fork d179 transcript"]);
  }
  assert.match(
    await text(box, "lineage", "d179"),
    /^e7cba834 [^]*\n└─ fork → d17966b4 .*\/branch.*◀[^]*\n {3}└─ clear → bb362e8f .*\[inferred: /,
  );
});

Deno.test("a fork's copied rows are its parent's: its title, tokens and search hits are its own", async () => {
  await using box = await withRecordings();
  const expected = { title: "@@forked branch", parentGoal: "@@first start", tokens: { output: 10 } };
  assert.partialDeepStrictEqual(await trail(box, "show", "b01b"), expected);
  assert.deepEqual(await ids(box, "search", '"Resumed answer"'), ["b8924c71-00cc-4377-9b0e-460f9d52aa83"]);
});

Deno.test("the recorded hook events of /branch and /clear settle what transcripts leave to inference", async () => {
  await using box = await withRecordings();
  for (const line of readFileSync(join(RECORDED, "interactive.hook-events.jsonl"), "utf8").trim().split("\n")) {
    const payload = JSON.parse(line);
    await box.hook(payload.hook_event_name, payload, { CLAUDE_PID: String(Deno.pid) });
  }
  await box.assay(["stop"]);
  assert.deepEqual(await links(box, "e7cb"), ["d179 clear bb36 hook", "e7cb fork d179 hook"]);
});

Deno.test("two clients that clear at the same time are not mixed up", async () => {
  await using box = await sandbox();
  await box.hook("SessionEnd", { session_id: "old1", reason: "clear" }, { CLAUDE_PID: "4194001" });
  await box.hook("SessionEnd", { session_id: "old2", reason: "clear" }, { CLAUDE_PID: "4194002" });
  await box.hook("SessionStart", { session_id: "new1", source: "clear" }, { CLAUDE_PID: "4194001" });
  assert.deepEqual(await links(box, "new1"), ["old1 clear new1 hook"]);
});

Deno.test("an older client's unmarked fork is inferred from the shared first message", async () => {
  await using box = await sandbox();
  const [one, two] = [1, 2].map(() => transcript(box).prompt("Start", { uuid: "shared" }).reply("Done"));
  const { edges, sessions } = await trail(box, "lineage", one.id);
  assert.partialDeepStrictEqual(edges, [{ kind: "fork", inferred: true }]);
  assert.deepEqual(sessions.map(({ id }) => id), [one.id, two.id]);
});

Deno.test("the real client's nested subagents, resume, compact, fork and clear make one right tree", async () => {
  await using box = await sandbox();
  const spawn = (prompt) =>
    call("Agent", { description: prompt, prompt, subagent_type: "general-purpose", run_in_background: false });
  const names = new Map();
  let first, fork;
  {
    await using claude = await session(box, {
      agent: (prompt) => prompt.includes("outer-task") ? [spawn("inner-task")] : [],
    });
    await claude.say("Start the zeppelin", [spawn("outer-task"), "Started."]);
    names.set(first = claude.id, "first");
    assert.partialDeepStrictEqual(await trail(box, "show", first), { state: "idle", live: true, subagents: 2 });
  }
  {
    await using claude = await session(box, { args: ["--resume", first] });
    await claude.say("Go on", ["Went on."]);
    await claude.say("/compact");
  }
  {
    await using claude = await session(box, { args: ["--resume", first, "--fork-session"] });
    await claude.say("Try another way", ["Tried."]);
    names.set(fork = claude.id, "fork");
    await claude.say("/clear");
    await claude.say("Afresh", ["Fresh."]);
    names.set(claude.id, "cleared");
  }
  for (const { to, note } of (await trail(box, "lineage", fork)).edges) if (note) names.set(to, note.split(": ")[1]);
  assert.deepEqual(await links(box, fork, (id) => names.get(id)), [
    "first compact first hook",
    "first fork fork transcript",
    "first resume first hook",
    "first subagent outer-task transcript",
    "fork clear cleared hook",
    "outer-task subagent inner-task transcript",
  ]);
  assert.deepEqual((await trail(box, "list")).sessions.map(({ state }) => state), ["ended", "ended", "ended"]);
});
