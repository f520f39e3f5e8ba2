import { deepStrictEqual, strictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { effectsOf } from "../../src/guards/effects/effects-of.ts";
import { Creations } from "../../src/guards/history/creations.ts";
import { writeFiles } from "../support/sandbox.ts";
import { expectVerdicts, guardFixture } from "./fixture.ts";

/** Longer than a tick of the file system's clock. */
const TICK_MS = 25;

async function folderWith(files) {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), "assay-creations-"))), creations = new Creations();
  writeFiles(cwd, files);
  await sleep(TICK_MS);
  const begin = (command) =>
    creations.begin(command, effectsOf({ tool: "Bash", input: { command } }, { cwd, home: cwd }), Date.now());
  return {
    cwd,
    begin,
    async run(command) {
      begin(command);
      await sleep(TICK_MS);
      execFileSync("sh", ["-c", command], { cwd });
      creations.end(command, Date.now());
      await sleep(TICK_MS);
    },
    created: (...names) => names.filter((name) => creations.includes(join(cwd, name))),
    [Symbol.dispose]: () => rmSync(cwd, { recursive: true }),
  };
}

Deno.test("a session created what its commands name, and what is born while they run", async () => {
  using folder = await folderWith({ "make.sh": "mkdir out && echo a > out/a.txt\n" });
  await folder.run("echo a > named.txt");
  writeFiles(folder.cwd, { "theirs.txt": "a" });
  await sleep(TICK_MS);
  await folder.run("sh make.sh");
  const own = ["named.txt", "out", "out/a.txt"];
  deepStrictEqual(folder.created(...own, "theirs.txt", "make.sh", "."), own);
});

Deno.test("a person's file does not become the session's by being rewritten or moved", async () => {
  using folder = await folderWith({ "a.txt": "a", "b.txt": "b", "c.md": "c" });
  await folder.run("sed -i.bak s/a/b/ a.txt");
  await folder.run("mkdir old && mv b.txt old/");
  await folder.run("sed -i.bak s/c/d/ *.md");
  deepStrictEqual(folder.created("a.txt", "old", "old/b.txt", "c.md"), []);
});

Deno.test("a call that never ran created nothing", async () => {
  using folder = await folderWith({});
  folder.begin("touch refused.txt");
  await sleep(TICK_MS);
  writeFiles(folder.cwd, { "refused.txt": "written by a person" });
  deepStrictEqual(folder.created("refused.txt"), []);
});

Deno.test("a session may delete its own files after a restart of the daemon, and another session may not", async () => {
  await using box = await guardFixture();
  for (
    const [tool_name, tool_input, name] of [
      ["Write", { file_path: join(box.project, "src/try.ts"), content: "a" }, "src/try.ts"],
      ["Bash", { command: "npm run generate" }, "src/generated.ts"],
    ]
  ) {
    const call = { tool_name, tool_input, tool_use_id: name };
    strictEqual((await box.hook("PreToolUse", call)).stdout, "");
    await sleep(TICK_MS);
    box.write({ [name]: "a" });
    await box.hook("PostToolUse", call);
  }
  box.write({ "src/late.ts": "a" });
  const late = { tool_input: { file_path: join(box.project, "src/late.ts") }, tool_response: { type: "create" } };
  await box.hook("PostToolUse", { tool_name: "Write", ...late });
  await box.assay(["stop"]);
  const removals = ["rm src/try.ts", "rm src/generated.ts", "rm src/late.ts"];
  await expectVerdicts(box, "pass", removals);
  await expectVerdicts(box, "ask lost-work", removals, { session_id: "session-2" });
});
