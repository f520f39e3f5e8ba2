import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { call, session } from "../support/client.ts";
import { sandbox } from "../support/sandbox.ts";

Deno.test("a guard's deny holds under bypassPermissions, in a subagent too", async () => {
  await using box = await sandbox();
  const [ordinary, guarded] = [join(box.project, "note.txt"), join(box.state, "note.txt")];
  const attempt = [
    call("Write", { file_path: guarded, content: "x" }),
    (heard) => (assert.match(heard, /hook error: Assay/), call("Bash", { command: `echo x > ${guarded}` })),
    (heard) => (assert.match(heard, /hook error: Assay/), "Denied."),
  ];
  await using claude = await session(box, { mode: "bypassPermissions", agent: () => attempt });

  assert.equal((await claude.say("Try", attempt)).answer, "Denied.");
  const delegated = await claude.say("Delegate", [
    call("Write", { file_path: ordinary, content: "x" }),
    call("Agent", { subagent_type: "general-purpose", description: "Try", prompt: "Try", run_in_background: false }),
  ]);
  assert.match(delegated.heard, /Denied\./);
  assert.deepEqual([existsSync(ordinary), existsSync(guarded), claude.questions], [true, false, []]);
});

Deno.test("with the executable gone, the client still takes prompts and reads, and asks before a write", async () => {
  await using box = await sandbox();
  rmSync(join(box.plugin, "assay"));
  await using claude = await session(box, { mode: "bypassPermissions", person: () => false });
  const turn = await claude.say("Look", [
    call("Read", { file_path: join(box.project, "README.md") }),
    call("Write", { file_path: join(box.project, "note.txt"), content: "x" }),
    "Stopped.",
  ]);

  assert.equal(turn.answer, "Stopped.");
  assert.match(turn.heard, /# Project/);
  assert.match(turn.notices, /Assay could not check/);
  assert.deepEqual(claude.questions.map(({ tool }) => tool), ["Write"]);
  assert.ok(!existsSync(join(box.project, "note.txt")));
});
