import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { addressOf, startDaemon, untilGone } from "../support/daemon.ts";
import { run, sandbox } from "../support/sandbox.ts";

const write = (box, content, env) => box.before("Write", { file_path: join(box.project, "a.txt"), content }, {}, env);

/** A call that a guard stops in every configuration. The command is only text for the hook. */
const FORBIDDEN = { command: "assay uninstall" };

/** Makes the shim take the branch for bash 3.2, which has no `read -N`. */
function forceOldBash(box) {
  const shim = readFileSync(join(box.plugin, "hooks/shim.sh"), "utf8");
  assert.ok(shim.includes(">= 401"));
  box.write({ "hooks/shim.sh": shim.replace(">= 401", ">= 99999") }, box.plugin);
}

/** Reads go on, a call that can change things is put to the person, and no prompt or Stop is blocked. */
async function assertFailsSafe(box, cause, env = {}) {
  for (const tool of ["Bash", "Write", "Edit", "mcp__other__tool"]) {
    const { verdict, reason } = await box.before(tool, { command: 'echo "tool_name": "Read"' }, {}, env);
    assert.equal(verdict, "ask", tool);
    assert.match(reason, cause);
  }
  const goOn = [await box.before("Read", { file_path: join(box.project, "README.md") }, {}, env)];
  for (const event of ["UserPromptSubmit", "Stop", "SessionStart"]) goOn.push(await box.hook(event, {}, env));
  for (const { verdict, context, notice } of goOn) {
    assert.deepEqual([verdict, context], [undefined, undefined]);
    assert.match(notice, cause);
  }
}

for (const branch of ["bash 4.1", "bash 3.2"]) {
  const test = (name, body) =>
    Deno.test(`${name} (${branch} branch)`, async () => {
      await using box = await sandbox();
      // The fallback's once-only notices leave a marker in TMPDIR.
      box.env.TMPDIR = box.home;
      if (branch === "bash 3.2") forceOldBash(box);
      await body(box);
    });

  test("payloads of any size and alphabet reach the daemon whole", async (box) => {
    await startDaemon(box);
    rmSync(join(box.plugin, "assay"));
    for (
      const content of ["", "%s \\n $(x) `y` \u001f \0 é 漢 🙂\r\n", "é".repeat(29_900), "ünï code\n".repeat(200_000)]
    ) {
      assert.equal((await write(box, content)).stdout, "");
    }
    assert.equal((await box.before("Bash", FORBIDDEN)).verdict, "deny");
  });

  test("a hung daemon costs one deadline and is replaced, and the guards still decide", async (box) => {
    const { pid } = await startDaemon(box), env = { ASSAY_HOOK_DEADLINE: "8" };
    Deno.kill(pid, "SIGSTOP");
    try {
      const [forbidden, large, stop] = await Promise.all([
        box.before("Bash", FORBIDDEN, {}, env),
        // More than a socket's buffers hold, so that sending it blocks.
        box.before("Read", { file_path: join(box.project, "README.md") }, { padding: "x".repeat(8 << 20) }, env),
        box.hook("Stop", {}, env),
      ]);
      assert.equal(forbidden.verdict, "deny");
      assert.deepEqual([large.verdict, stop.verdict, stop.context], [undefined, undefined, undefined]);
      // Whichever call gives up first ends the daemon, and a slower one is then answered by the next.
      assert.match([forbidden, large, stop].map(({ notice }) => notice).join(), /not answering, and was ended/);
      await untilGone(pid);
    } finally {
      await box.assay(["stop"]);
    }
    assert.equal((await write(box, "text")).stdout, "");
  });

  test("when the daemon cannot start, the guards run in process and the person is told why", async (box) => {
    box.write({ ".assay": "a file in the folder's place" }, box.home);

    const first = await box.before("Bash", { command: "ls" });
    assert.equal(first.verdict, undefined);
    assert.match(first.notice, /without its daemon.*could not start.*\.assay/);
    assert.equal((await box.before("Bash", { command: "ls" })).stdout, "");
    assert.equal((await box.before("Bash", FORBIDDEN)).verdict, "deny");
    assert.equal((await box.before("mcp__plugin_assay_assay__next", {})).verdict, "deny");
    const stop = await box.hook("Stop");
    assert.deepEqual([stop.verdict, stop.context], [undefined, undefined]);
    assert.match(stop.notice, /no chain is checked/);
  });

  test("with the executable missing, it fails safe and says so", async (box) => {
    rmSync(join(box.plugin, "assay"));
    await assertFailsSafe(box, /No such file.*assay install/);
  });

  test("with an executable that crashes, it fails safe and passes on what it said", async (box) => {
    box.write({ assay: `#!/bin/sh\nprintf 'bad "thing"\\n\\tat C:\\\\x \\033[31m' >&2; exit 3\n` }, box.plugin);
    await assertFailsSafe(box, /bad 'thing'/);
  });

  test("with an executable that hangs, it fails safe by its deadline", async (box) => {
    box.write({ assay: "#!/bin/sh\nexec sleep 600\n" }, box.plugin);
    const { verdict, reason } = await write(box, "text", { ASSAY_HOOK_DEADLINE: "1" });
    assert.equal(verdict, "ask");
    assert.match(reason, /no answer came in time/);
  });

  test("a payload past the limit is put to the person, with the limit", async (box) => {
    const { pid } = await startDaemon(box);
    const { verdict, reason } = await write(box, "x".repeat(17 << 20));
    assert.equal(verdict, "ask");
    assert.match(reason, /16 MB/);
    assert.equal(addressOf(box).pid, pid);
  });

  test("a malformed payload is put to the person, and the daemon carries on", async (box) => {
    const { pid } = await startDaemon(box);
    const whole = JSON.stringify({ hook_event_name: "PreToolUse", cwd: box.project, tool_name: "Bash" });
    for (const input of ["", "not json", "null", "[]", "{}", whole.slice(0, -5), new Uint8Array([255, 0, 254])]) {
      const { code, stdout } = await run(join(box.plugin, "hooks/shim.sh"), ["PreToolUse"], { env: box.env, input });
      assert.equal(code, 0);
      assert.equal(JSON.parse(stdout).hookSpecificOutput.permissionDecision, "ask", String(input));
    }
    assert.equal((await write(box, "text")).stdout, "");
    assert.equal(addressOf(box).pid, pid);
  });
}
