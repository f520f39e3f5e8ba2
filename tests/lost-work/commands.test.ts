// Model-labelled commands, put to the hook in a project with uncommitted work. None of them is run.
import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expectVerdicts, guardFixture } from "../guards/fixture.ts";
import { REPO } from "../support/sandbox.ts";

// One command a line, under a heading that says what happens to it. ⏎ stands for a line break inside a command.
const SECTIONS = readFileSync(join(REPO, "tests/fixtures/lost-work-commands.txt"), "utf8").split(/^## /m).slice(1)
  .map((section) => section.trim().split("\n").map((line) => line.replaceAll("⏎", "\n")));

// A session may replace what it has rewritten itself, so no command may lean on an earlier one.
const newSession = () => ({ session_id: crypto.randomUUID() });

async function expectPassed(box, commands) {
  for (const command of commands) await expectVerdicts(box, "pass", [command], newSession());
}

async function expectStopped(box, commands) {
  const missed = [];
  for (const command of commands) {
    const { reason = "" } = await box.before("Bash", { command }, newSession());
    // Deleting the home folder takes Assay's state with it, and that guard answers first.
    if (!/\((lost-work|own-state)\)/.test(reason) || reason.includes("could not be checked")) missed.push(command);
  }
  deepStrictEqual(missed, []);
}

Deno.test("commands are judged by what they would really lose", async (test) => {
  await using box = await guardFixture();
  Deno.symlinkSync(`${box.home}/Documents`, `${box.project}/documents-link`);
  box.git("add", "documents-link");
  box.git("commit", "-qm", "Link the documents", "--no-verify");
  box.git("branch", "main-copy", "main");
  box.write({ ".env": "PORT=4000\n" });
  // These guards have their own reasons to stop some of the commands.
  box.write({ "config.json": { guards: { secrets: false, skippedChecks: false, delivery: false } } }, box.state);
  for (const [heading, ...commands] of SECTIONS) {
    await test.step(`it ${heading}`, () => (heading.startsWith("stops") ? expectStopped : expectPassed)(box, commands));
  }
});
