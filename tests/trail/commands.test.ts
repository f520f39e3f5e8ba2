import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { until } from "../support/daemon.ts";
import { ASSAY, sandbox } from "../support/sandbox.ts";
import { lacks } from "../support/tools.ts";
import { DAY, ids, text, trail, transcript } from "./support.ts";

Deno.test("--all lifts the limit, and a wrong number names its option", async () => {
  await using box = await sandbox();
  for (let number = 0; number < 22; number++) transcript(box).prompt("plan");
  assert.equal((await ids(box, "list")).length, 20);
  assert.equal((await ids(box, "list", "--all")).length, 22);
  assert.equal((await ids(box, "search", "plan", "--all")).length, 22);
  const { code, stderr } = await box.assay(["trail", "list", "--days", "week"]);
  assert.equal(code, 2);
  assert.match(stderr, /--days.*number above 0/);
});

Deno.test("an empty answer says how far back the trail reaches", async () => {
  await using box = await sandbox();
  const { id } = transcript(box, { at: Date.now() - 400 * DAY }).prompt("zebra");
  assert.match(await text(box, "search", "zebra"), /180 days \(trail\.keepDays\)/);
  assert.match((await box.assay(["trail", "show", id])).stderr, /trail\.keepDays/);
});

Deno.test("a transcript without times is dated by its file, and a pull request's URL may name a tab", async () => {
  await using box = await sandbox();
  const { id } = transcript(box).row({ type: "user", message: { content: "walrus" } }).pullRequest(42);
  transcript(box).title("Never used");
  assert.deepEqual(await ids(box, "list", "--days", "1"), [id]);
  assert.deepEqual(await ids(box, "search", "walrus"), [id]);
  assert.equal((await trail(box, "show", "https://example.com/pull/42/files#diff-1")).id, id);
});

Deno.test("an account beside ~/.claude is found unasked, but no backup, and a copy is not the one resumed", async () => {
  await using box = await sandbox();
  const [usual, work] = [".claude", ".claude-work", ".claude-backup"].map((name) =>
    transcript(box, { configDir: join(box.home, name) }).prompt("plan")
  );
  assert.deepEqual((await ids(box, "list")).sort(), [usual.id, work.id].sort());
  assert.match((await trail(box, "show", work.id)).resume, /CLAUDE_CONFIG_DIR=\S+\.claude-work /);
  cpSync(join(box.home, ".claude"), join(box.home, ".claude2"), { recursive: true });
  assert.equal((await trail(box, "show", usual.id)).transcript, usual.path);
});

Deno.test("at a terminal, indexing shows a bar, and forget asks first unless --yes is given", {
  ignore: lacks("tmux", "-V"),
}, async () => {
  await using box = await sandbox();
  for (let number = 0; number < 210; number++) transcript(box).prompt("filler");
  for (const title of ["zebra", "walrus"]) transcript(box).prompt(title);
  const tmux = (...args) =>
    execFileSync("tmux", ["-S", join(box.home, "tmux"), "-f", "/dev/null", ...args], { env: box.env }).toString();
  const script = 'read go; for words in zebra zebra "walrus --yes"; do "$0" trail forget $words; done; exec sleep 600';
  tmux("new-session", "-d", "-x", "200", "-y", "50", "-c", box.project, "sh", "-c", script, ASSAY);
  const shows = (pattern) => until(() => pattern.test(tmux("capture-pane", "-pJ")), `the terminal shows ${pattern}`);
  try {
    const raw = join(box.home, "raw");
    tmux("pipe-pane", `cat > ${raw}`);
    tmux("send-keys", "Enter");
    await shows(/Forget session \w+ "zebra"[^]*Go on\?/);
    await until(() => /\[[# ]{24}\] Indexing 212 transcripts/.test(Deno.readTextFileSync(raw)), "the bar was drawn");
    tmux("send-keys", "n", "Enter");
    await shows(/Nothing was changed[^]*Go on\?/);
    assert.equal((await trail(box, "list")).total, 212);
    tmux("send-keys", "y", "Enter");
    await shows(/Forgot[^]*Forgot/);
    assert.equal((await trail(box, "list")).total, 210);
  } finally {
    tmux("kill-server");
  }
});
