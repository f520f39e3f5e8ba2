import assert from "node:assert/strict";
import { join } from "node:path";
import { call, charactersAdded, session } from "../support/client.ts";
import { sandbox } from "../support/sandbox.ts";

const BUDGET = 8000;

Deno.test("with no chain open, the plugin adds at most 8,000 characters to a request and nothing per prompt", async () => {
  await using box = await sandbox();
  const added = await charactersAdded(box);

  // The tools' schemas alone are longer than this lower bound, so it shows that they were counted.
  assert.ok(added[0] > 2000 && added[0] <= BUDGET, `the plugin adds ${added[0]} characters`);
  assert.deepEqual(added, [added[0], added[0], added[0]]);
});

Deno.test("with no chain open, an editing turn meets no question, hold, notice or stray file", async () => {
  await using box = await sandbox();
  await using claude = await session(box);
  const turn = await claude.say("Add a note", [
    call("Write", { file_path: join(box.project, "note.txt"), content: "Hello\n" }),
    call("Bash", { command: "git status --short" }),
    "Added.",
  ]);

  assert.equal(turn.answer, "Added.");
  assert.equal(turn.notices, "");
  assert.deepEqual(claude.questions, []);
  assert.equal(box.git("status", "--short", "--ignored"), "?? note.txt");
});
