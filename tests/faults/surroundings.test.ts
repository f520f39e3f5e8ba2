import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { session } from "../support/chain.ts";
import { addressOf, processes, startDaemon, until, untilGone } from "../support/daemon.ts";
import { run } from "../support/sandbox.ts";
import { lacks } from "../support/tools.ts";
import * as faults from "./support.ts";

const { assertFinishes, assertUsable, faultBox, HELD, holdNext, working } = faults;

Deno.test("a worktree deleted during a run locks nobody out, and its chain is still there when it comes back", async () => {
  await using box = await faultBox();
  await using self = await working(box, HELD);
  const { pid } = addressOf(box), { id } = await self.status(), copy = join(box.home, "copy");
  execFileSync("cp", ["-a", box.project, copy]);
  const { answer, release } = await holdNext(box, self);
  rmSync(box.project, { recursive: true, maxRetries: 5 });
  release();

  assert.match(await answer, new RegExp(`${box.project}.*(is gone|No such)`));
  assert.match((await self.stop()).notice, /not proven\. Its worktree is gone/);
  await assertUsable(box, "session-1");
  assert.equal((await box.json(["status"], { cwd: box.home })).daemon.pid, pid);

  execFileSync("mv", [copy, box.project]);
  await assertFinishes(self);
  assert.equal((await self.status()).id, id);
});

Deno.test("a state folder deleted during a run ends the run, and the next daemon's records are safe from the old one", async () => {
  await using box = await faultBox();
  const mark = `: ${box.home}/mark`;
  await using self = await working(box, { ...HELD, suite: `${mark}; ${HELD.suite}` });
  const { pid } = addressOf(box), { answer } = await holdNext(box, self);
  // Stopped, the old daemon is sure to close its database only after the new one has written.
  Deno.kill(pid, "SIGSTOP");
  let next;
  try {
    await until(
      () => Promise.try(() => rmSync(box.state, { recursive: true })).then(() => true, () => false),
      "deleted",
    );
    assert.equal(await assertUsable(box), "");
    next = await working(box);
  } finally {
    Deno.kill(pid, "SIGCONT");
  }
  await using again = next;
  await untilGone(pid);
  assert.match(await answer, /did not finish/);
  await until(() => !processes().some(({ command }) => command.includes(mark)), "the suite has ended");

  Deno.kill(addressOf(box).pid, "SIGKILL");
  await untilGone(addressOf(box).pid);
  await assertFinishes(again);
});

Deno.test("a client that hangs up during a run ends the run, and the next call makes it again", async () => {
  await using box = await faultBox();
  const mark = `: ${box.home}/mark`, first = await working(box, { ...HELD, suite: `${mark}; ${HELD.suite}` });
  const { pid } = addressOf(box), { release } = await holdNext(box, first);
  await first[Symbol.asyncDispose]();
  await until(() => !processes().some(({ command }) => command.includes(mark)), "the suite has ended");

  release();
  await using second = await session(box);
  await assertFinishes(second);
  assert.equal(addressOf(box).pid, pid);
});

Deno.test("requests that are cut off at any point, or never finished, hold nobody up", async () => {
  await using box = await faultBox();
  const { pid, port, token } = await startDaemon(box);
  const payload = { hook_event_name: "PreToolUse", cwd: box.project, tool_name: "Bash", tool_input: { command: "ls" } };
  const body = "\x1f".repeat(7) + JSON.stringify(payload);
  const request =
    `POST /hook HTTP/1.0\r\nAuthorization: Bearer ${token}\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
  using stalled = new DisposableStack();
  for (let length = request.length; length > 0; length -= 7) {
    const connection = await Deno.connect({ hostname: "127.0.0.1", port });
    await connection.write(new TextEncoder().encode(request.slice(0, length)));
    if (length % 2) stalled.use(connection);
    else connection.close();
  }

  assert.equal(await assertUsable(box), "");
  assert.deepEqual(await box.json(["stop"]), { stopped: pid });
  await untilGone(pid);
});

Deno.test("a tool call does not wait for ever on a hung daemon, and the chain goes on", async () => {
  await using box = await faultBox();
  await using self = await working(box, HELD);
  const { pid } = addressOf(box), { answer, release } = await holdNext(box, self);
  Deno.kill(pid, "SIGSTOP");

  assert.match(await answer, /it hung, and was ended\)\. Try again/);
  await untilGone(pid);
  release();
  await assertFinishes(self);
});

Deno.test("a process id in the address file that is not the daemon's is never signalled", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  await using box = await faultBox();
  const { pid, port, token, builtAt } = await startDaemon(box), stranger = spawn("cat");
  // This is how a daemon on the host looks from a container that shares the state folder.
  box.write({ "run/address": `${stranger.pid} ${port} ${token} ${builtAt}\n` }, box.state);
  const { code, stderr } = await box.assay(["stop"]);
  box.write({ "run/address": `${pid} ${port} ${token} ${builtAt}\n` }, box.state);
  stranger.stdin.end();

  assert.deepEqual(await once(stranger, "close"), [0, null]);
  assert.equal(code, 1);
  assert.match(stderr, /another container/);
});

Deno.test("a chain whose owner's process id has gone to another program is free to adopt", async () => {
  await using box = await faultBox({ env: { CLAUDE_PID: String(Deno.pid) } });
  await using _owner = await working(box);
  await using other = await session(box, { session_id: "session-2" });
  assert.match(await other.next(), /belongs to another session/);

  await box.assay(["stop"]);
  using database = new DatabaseSync(faults.databaseOf(box));
  database.exec("UPDATE facts SET body = json_replace(body, '$.owner.started', 'earlier')");
  await assertFinishes(other);
});

Deno.test("a whole chain works in a home with spaces, accents and quotes", async () => {
  await using outer = await faultBox();
  await using box = await faultBox({ parent: join(outer.home, "Zoë's dossier $(d'été) [1] 100% ?#") });
  await using self = await working(box);
  await assertFinishes(self);
  assert.equal(await assertUsable(box), "");
});

const NOBODY = 65534;

// Anyone else runs every test as a user without privileges.
Deno.test("a user who is not root can do a whole chain, and is guarded when the state folder is not theirs", {
  ignore: Deno.uid() !== 0 || lacks("setpriv", "--version"),
}, async () => {
  await using box = await faultBox();
  // This checkout's runtime may be in a folder that only root can enter.
  const runtime = join(box.home, "deno"), executable = join(box.plugin, "assay");
  if (readFileSync(executable).subarray(0, 2).toString() === "#!") {
    await run("cp", [Deno.execPath(), runtime], { env: box.env });
    box.env.PATH = `${box.home}:${box.env.PATH}`;
  }
  faults.startBehind(box, ["setpriv", `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"]);
  execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, box.home]);

  await using self = await working(box);
  await assertFinishes(self);
  assert.equal(statSync(faults.databaseOf(box)).uid, NOBODY);

  // A run under sudo leaves this behind.
  await box.assay(["stop"]);
  execFileSync("chown", ["-R", "0:0", box.state]);
  assert.match(await assertUsable(box), /without its daemon.*\.assay/);
});
