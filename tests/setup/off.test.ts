import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { openChain, QUICK } from "../support/chain.ts";
import { sandbox } from "../support/sandbox.ts";

const verdictIn = async (box, cwd, command = "git commit --no-verify") =>
  (await box.before("Bash", { command }, { cwd }, { CLAUDE_PROJECT_DIR: cwd })).verdict;

function otherRepository(box) {
  const other = join(box.home, "project 2");
  box.git("clone", "-q", ".", other);
  return other;
}

Deno.test("off switches one repository with its worktrees, whatever its own config says, and on undoes it", async () => {
  await using box = await sandbox({
    files: { "src/a": "", ".assay/config.json": { guards: { skippedChecks: true } } },
  });
  const other = otherRepository(box), linked = join(box.home, "linked"), alias = join(box.home, "alias");
  box.git("worktree", "add", "-q", linked);
  symlinkSync(box.project, alias);
  const verdicts = () => Promise.all([box.project, linked, other].map((cwd) => verdictIn(box, cwd)));

  for (const cwd of [join(alias, "src"), linked]) await box.assay(["off", "--reason", "Rewriting"], { cwd });
  assert.deepEqual(await verdicts(), [undefined, undefined, "ask"]);
  assert.equal(await verdictIn(box, box.project, "assay on"), "deny");
  assert.match((await box.assay(["status"])).stdout, /switched off in this repository/);
  assert.equal(box.git("status", "--porcelain", "--ignored"), "");

  await box.assay(["on"], { cwd: other });
  assert.deepEqual(await verdicts(), [undefined, undefined, "ask"]);
  await box.assay(["on"]);
  assert.deepEqual(await verdicts(), ["ask", "ask", "ask"]);
  assert.deepEqual((await box.json(["ledger"])).map(({ action, subject, reason }) => [action, subject, reason]), [
    ["off", `guards in ${box.project}`, "Rewriting"],
    ["on", `guards in ${box.project}`, ""],
  ]);
});

Deno.test("--everywhere switches all repositories, also those that were switched off one by one", async () => {
  await using box = await sandbox();
  const other = otherRepository(box);
  await box.assay(["off"]);
  await box.assay(["off", "--everywhere"]);
  assert.equal(await verdictIn(box, other), undefined);
  await box.assay(["on", "--everywhere"], { cwd: other });
  assert.deepEqual([await verdictIn(box, box.project), await verdictIn(box, other)], ["ask", "ask"]);
});

Deno.test("a project cannot switch itself off", async () => {
  await using box = await sandbox();
  box.write({ ".assay/config.json": { guards: { offIn: [box.project] } } });
  assert.equal(await verdictIn(box, box.project), "ask");
});

Deno.test("off works when the daemon cannot start, and the ledger hears of it later", async () => {
  await using box = await sandbox();
  const blocker = join(box.state, "run/daemon.lock");
  mkdirSync(blocker, { recursive: true });
  assert.equal((await box.assay(["off"])).code, 0);
  assert.equal(await verdictIn(box, box.project), undefined);
  Deno.removeSync(blocker);
  assert.deepEqual((await box.json(["ledger"])).map(({ subject }) => subject), [`guards in ${box.project}`]);
});

Deno.test("after off, an open chain holds no turn, refuses no edit and adds no text, and on brings it back", async () => {
  await using chain = await openChain({ ...QUICK, work: {}, config: { strictTdd: true, zen: true } });
  const { box } = chain;
  await box.assay(["feature", "add", "Export"]);
  const spoken = async (session_id) => {
    await chain.prompt();
    box.write({ "notes.js": `// ${session_id}\n` });
    const replies = [
      await chain.stop(),
      await box.before("Write", { file_path: join(box.project, "app.js"), content: "run();\n" }),
      await box.before("Bash", { command: "playwright-cli open https://example.com" }),
      await chain.hook("SessionStart", { source: "compact" }),
      await chain.prompt(),
      await box.hook("SessionStart", { session_id, source: "startup" }),
    ];
    return replies.map(({ stdout }) => stdout !== "");
  };

  await box.assay(["off"]);
  assert.deepEqual(await spoken("while-off"), Array(6).fill(false));
  assert.equal((await chain.status()).state, "open");
  await box.assay(["on"]);
  assert.deepEqual(await spoken("while-on"), Array(6).fill(true));
});
