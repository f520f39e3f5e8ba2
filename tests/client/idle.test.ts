import assert from "node:assert/strict";
import { join } from "node:path";
import { call, session } from "../support/client.ts";
import { sandbox } from "../support/sandbox.ts";

const BUDGET = 8000;

Deno.test("with no chain open, the plugin adds at most 8,000 characters to a request and nothing per prompt", async () => {
  await using box = await sandbox();
  const sizes = async (plugin) => {
    await using claude = await session(box, { plugin });
    for (const prompt of ["One", "Two", "Three"]) await claude.say(prompt, ["Fine."]);
    return claude.requests.filter(({ thread }) => thread === "main").map(({ body }) => JSON.stringify(body));
  };
  const bare = await sizes(false), loaded = await sizes(box.plugin);

  for (const part of ["assay:build", "assay:reviewer"]) assert.ok(loaded[0].includes(part), `${part} is not offered`);
  const added = loaded.map((request, index) => request.length - bare[index].length);
  assert.ok(added[0] <= BUDGET, `the plugin adds ${added[0]} characters`);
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
