import assert from "node:assert/strict";
import { readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { connect } from "../support/mcp.ts";
import { sandbox } from "../support/sandbox.ts";
import { fillTemplate } from "../support/secrets.ts";
import { DAY, ids, stored, text, trail, transcript } from "./support.ts";

Deno.test("secrets are masked before anything is stored, and transcripts are only read", async () => {
  await using box = await sandbox();
  const secret = fillTemplate("ghp_<a36>"), said = `deploy with ${secret}`;
  const log = transcript(box, { branch: `fix-${secret}` }).prompt(said).reply(said).title(said).prompt(said, {
    isCompactSummary: true,
  })
    .tool("ExitPlanMode", { plan: said }).tool("TodoWrite", { todos: [{ content: said, status: "pending" }] });
  transcript(box, { write: (row) => box.write({ ".claude/.credentials.json": row }, box.home) }).prompt(
    "behind a link",
  );
  symlinkSync(join(box.home, ".claude/.credentials.json"), join(dirname(log.path), "link.jsonl"));
  const before = [readFileSync(log.path, "utf8"), statSync(log.path).mtimeMs];
  await box.hook("UserPromptSubmit", { session_id: log.id, prompt: said });
  await trail(box, "label", log.id, said);

  assert.deepEqual(await ids(box, "list"), [log.id]);
  assert.match(await text(box, "handoff", log.id), /deploy with \[redacted/);
  assert.ok(!stored(box).toLowerCase().includes(secret.slice(4, 24).toLowerCase()));
  assert.deepEqual([readFileSync(log.path, "utf8"), statSync(log.path).mtimeMs], before);
});

Deno.test("forget leaves no trace on disk, and nothing brings the session back", async () => {
  await using box = await sandbox();
  await using tools = await connect(box);
  const log = transcript(box).prompt("the xylophonic plan").tool("Write", { file_path: "xylophonic.js" });
  const kept = transcript(box).prompt("another plan");
  transcript(box, { id: log.id, agent: "a1" }).prompt("xylophonic help");
  await box.hook("UserPromptSubmit", { session_id: log.id, prompt: "the xylophonic plan" });
  await trail(box, "label", log.id, "xylophonic label");
  log.reply("more xylophonic talk");
  await trail(box, "handoff", log.id);

  const refused = await tools.call("trail", { action: "forget", session: log.id }, { approve: false });
  assert.equal(refused.verdict, "ask");
  assert.ok(stored(box).includes("xylophon"));
  assert.equal((await trail(box, "forget", log.id)).forgotten, log.id);
  assert.ok(!stored(box).includes("ylophon"));

  log.prompt("xylophonic again");
  await box.hook("UserPromptSubmit", { session_id: log.id, prompt: "xylophonic again" });
  await box.assay(["stop"]);
  for (const suffix of ["", "-wal", "-shm"]) {
    await Deno.remove(join(box.state, `trail-index.db${suffix}`)).catch(() => {});
  }
  assert.deepEqual(await ids(box, "search", "plan"), [kept.id]);
  assert.ok(!(await ids(box, "list")).includes(log.id));
  assert.ok(!stored(box).includes("ylophon"));
});

Deno.test("sessions past the retention period are dropped, and return if it is raised", async () => {
  await using box = await sandbox();
  const [recent, old] = [10, 200].map((days) => transcript(box, { at: Date.now() - days * DAY }).prompt("plan").id);
  const withDays = (
    keepDays,
  ) => (box.write({ "config.json": { trail: { keepDays } } }, box.state), ids(box, "search", "plan"));
  assert.deepEqual(await ids(box, "list"), [recent]);
  assert.deepEqual((await withDays(300)).sort(), [recent, old].sort());
  assert.deepEqual(await withDays(5), []);
});

Deno.test("the size cap drops the oldest text, and search says so", async () => {
  await using box = await sandbox();
  box.write({ "config.json": { trail: { maxMegabytes: 1 } } }, box.state);
  const noise = () => Array.from({ length: 1500 }, () => crypto.randomUUID().slice(0, 8)).join(" ");
  const logs = Array.from(
    { length: 60 },
    (_, age) => transcript(box, { at: Date.now() - (age + 1) * DAY }).prompt(`marker${age}x`).reply(noise()),
  );

  assert.deepEqual(await ids(box, "search", "marker0x"), [logs[0].id]);
  assert.match(await text(box, "search", "marker59x"), /No session matches[^]*trail\.maxMegabytes/);
  assert.equal((await trail(box, "list")).total, 60);
  assert.ok(statSync(join(box.state, "trail-index.db")).size <= 2 ** 20);
});
