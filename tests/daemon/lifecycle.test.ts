import assert from "node:assert/strict";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { addressOf, processes, startDaemon, untilGone } from "../support/daemon.ts";
import { ASSAY, run, sandbox } from "../support/sandbox.ts";

const daemonsOf = (box) => processes().filter(({ command }) => command.endsWith(`${box.plugin}/assay daemon`));

/** A copy of the executable that claims to have been built `seconds` later. */
function otherBuild(box, seconds) {
  const code = readFileSync(ASSAY, "utf8").replace(/(?<=^globalThis.assayBuiltAt=)\d+/m, (at) => Number(at) + seconds);
  box.write({ "other/assay": code }, box.home);
  return (...args) => run(join(box.home, "other/assay"), args, { cwd: box.project, env: box.env });
}

Deno.test("30 simultaneous first calls give one daemon, which answers them all", async () => {
  await using box = await sandbox();
  // The deadline is not what is tested here, and 30 runtimes take long to start on a busy machine.
  const first = (_, n) => box.before("Bash", { command: "ls" }, { session_id: `s${n}` }, { ASSAY_HOOK_DEADLINE: "60" });
  const replies = await Promise.all(Array.from({ length: 30 }, first));

  assert.deepEqual(replies.map(({ stdout }) => stdout).filter(Boolean), []);
  assert.deepEqual(daemonsOf(box).map(({ pid }) => pid), [addressOf(box).pid]);
});

Deno.test("one daemon serves every project and session", async () => {
  await using box = await sandbox();
  const { pid } = await startDaemon(box), other = join(box.home, "other");
  box.gitIn(box.home, "init", "-q", other);

  assert.equal((await box.before("Bash", { command: "ls" }, { cwd: other, session_id: "two" })).stdout, "");
  assert.deepEqual(daemonsOf(box).map(({ pid }) => pid), [pid]);
});

Deno.test("an idle daemon exits, and the next call starts another", async () => {
  await using box = await sandbox();
  const { pid } = await startDaemon(box);
  box.write({ "config.json": { daemon: { idleMinutes: 0.02 } } }, box.state);
  await untilGone(pid);
  assert.equal(addressOf(box), undefined);

  rmSync(join(box.state, "config.json"));
  assert.equal((await box.before("Bash", { command: "ls" })).stdout, "");
  assert.notEqual(addressOf(box).pid, pid);
});

Deno.test("a daemon whose state folder is deleted exits", async () => {
  await using box = await sandbox();
  const { pid } = await startDaemon(box);
  rmSync(box.state, { recursive: true, maxRetries: 3 });
  await untilGone(pid);
});

Deno.test("stop ends the daemon, and is harmless when there is none", async () => {
  await using box = await sandbox();
  const { pid } = await startDaemon(box);

  assert.deepEqual(await box.json(["stop"]), { stopped: pid });
  await untilGone(pid);
  assert.deepEqual(await box.json(["stop"]), { stopped: null });
});

Deno.test("a newer build replaces an older daemon, and an older one does not", async () => {
  await using box = await sandbox();
  const old = await startDaemon(box);

  assert.equal((await otherBuild(box, -100)("status")).code, 0);
  assert.equal(addressOf(box).pid, old.pid);

  assert.equal((await otherBuild(box, 100)("status")).code, 0);
  const newer = addressOf(box);
  assert.equal(newer.builtAt, old.builtAt + 100);
  await untilGone(old.pid);
  assert.equal((await box.before("Bash", { command: "ls" })).stdout, "");
  assert.equal(addressOf(box).pid, newer.pid);
});

Deno.test("the state folder is private, even if it was there before with wider rights", async () => {
  await using box = await sandbox();
  mkdirSync(box.state, { recursive: true });
  chmodSync(box.state, 0o755);
  await startDaemon(box);

  assert.equal(statSync(box.state).mode & 0o777, 0o700);
  assert.equal(statSync(join(box.state, "run/address")).mode & 0o777, 0o600);
});

Deno.test("the first caller's keys reach neither the daemon's environment nor its files", {
  ignore: !existsSync("/proc/self"),
}, async () => {
  await using box = await sandbox({ env: { SERVICE_KEY: "only-for-this-session" } });
  const { pid } = await startDaemon(box);
  await box.assay(["status"]);

  const files = readdirSync(box.state, { recursive: true }).map((name) => join(box.state, name));
  for (const file of [`/proc/${pid}/environ`, ...files.filter((file) => statSync(file).isFile())]) {
    assert.ok(!readFileSync(file).includes("only-for-this-session"), file);
  }
});

Deno.test("spaces, accents and quotes in the home, plugin and project paths change nothing", async () => {
  await using outer = await sandbox();
  await using box = await sandbox({ parent: join(outer.home, "Zoë's dossier $(d'été) [1]") });
  const { pid } = await startDaemon(box);
  // With the executable gone, only the shim's direct path can answer.
  rmSync(join(box.plugin, "assay"));

  assert.equal((await box.before("Write", { file_path: join(box.project, "é è.txt"), content: "ünï" })).stdout, "");
  assert.equal((await box.json(["status"])).daemon.pid, pid);
});

Deno.test("ASSAY_HOME moves the state folder", async () => {
  await using outer = await sandbox();
  const state = join(outer.home, "état");
  await using box = await sandbox({ env: { ASSAY_HOME: state } });

  assert.equal((await box.before("Bash", { command: "ls" })).stdout, "");
  assert.ok(addressOf({ state }).pid);
  assert.ok(!existsSync(box.state));
});
