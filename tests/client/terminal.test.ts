import assert from "node:assert/strict";
import { PLAN, PROJECT } from "../support/chain.ts";
import { assayCall, call } from "../support/client.ts";
import { following, implementing, reporting, writing } from "../support/implementer.ts";
import { TOOL_PREFIX } from "../support/mcp.ts";
import { chainOf, seatsOf } from "../support/played.ts";
import { sandbox } from "../support/sandbox.ts";
import { terminal } from "../support/terminal.ts";
import { lacks } from "../support/tools.ts";

const ignore = lacks("tmux", "-V");

/** Assay's part of the permission prompt, once it is on the screen. */
async function question(claude) {
  return (await claude.shows(/Do you want to proceed/)).match(/requires confirmation for this tool:(.*)Do you want/)[1];
}

// In auto mode, agents answer through SubagentHandback.
for (const mode of ["acceptEdits", "auto"]) {
  Deno.test(
    `in the terminal's ${mode} mode, a person sees the plan, the hold, the proof and a release`,
    { ignore },
    async () => {
      await using box = await sandbox({ files: PROJECT });
      const reviewer =
        () => [reporting([])[0], mode === "auto" ? call("SubagentHandback", { message: "Filed." }) : "Filed."];
      await using claude = await terminal(box, { mode, reviewer });

      await claude.type("/assay:build double", function* () {
        yield* implementing(box);
        yield "Done.";
        yield* following({ background: true });
      });
      const asked = await question(claude);
      for (const part of [PLAN.title, PLAN.suite, PLAN.criteria[0].check, "sandbox"]) {
        assert.ok(asked.includes(part), asked);
      }
      await claude.approve();

      await claude.shows(/not proven, so this turn goes on.*Backgrounded agent.*"Add double" is proven\./);
      assert.equal((await chainOf(box)).state, "proven");
      assert.deepEqual(seatsOf(claude), ["general", "judge"]);

      await claude.type("One more thing", () => writing(box, { "src/half.js": "export const half = 0.5;\n" }));
      await claude.shows(/Assay let the turn end.*"Add double" is not proven/);
      assert.equal((await chainOf(box)).state, "open");
      assert.equal(claude.requests.some(({ heard }) => heard.includes("<agent-message")), mode === "auto");
    },
  );
}

Deno.test(
  "in a narrow terminal, a long plan and a long list of test changes are on the screen whole",
  { ignore },
  async () => {
    const names = Array.from({ length: 12 }, (_, index) => `a rather long name for case number ${index}`);
    const tests = (skip) =>
      Object.fromEntries(
        names.map((
          name,
          index,
        ) => [`test/${index}.test.js`, `import test from "node:test";\ntest${skip}("${name}", () => {});\n`]),
      );
    await using box = await sandbox({ files: { ...PROJECT, ...tests("") } });
    await using claude = await terminal(box, { columns: 80 });
    const criteria = names.map((text, index) => ({ text, check: `test -e file-${index}` }));
    await claude.type("Build it", function* () {
      yield call(`${TOOL_PREFIX}plan`, { ...PLAN, criteria });
      box.write(tests(".skip"));
      yield call(`${TOOL_PREFIX}next`, {});
      yield call(`${TOOL_PREFIX}decide`, { action: "accept", reason: "They are slow" });
      yield "Is that all right?";
    });
    const plan = await claude.shows(/Do you want to proceed/);
    for (const part of [...criteria.map(({ check }) => check), "cut short", "sandbox"]) {
      assert.ok(
        plan.includes(part),
        plan,
      );
    }
    await claude.approve(/Approve Assay's plan/);
    const list = (await claude.shows(/Accept \d+ changes.*Do you want to proceed/)).replaceAll(" ", "");
    for (const name of names) assert.ok(list.includes(name.replaceAll(" ", "")), list);
    await claude.approve();
    await claude.shows(/waits for your answer/);
    assert.equal((await box.json(["ledger"]))[0].action, "accept");
  },
);

for (const size of [1, 4, 12]) {
  Deno.test(`at 80 columns, a plan of size ${size} shows its warnings and every command`, {
    ignore,
  }, async () => {
    await using box = await sandbox({ files: PROJECT });
    await using claude = await terminal(box, { columns: 80 });
    const criteria = Array.from({ length: size }, (_, index) => ({
      text: `Requests over limit ${index} get a 429 with a Retry-After header`,
      check: `node --test --test-name-pattern='over the limit' test/limit-${index}.test.js`,
      keepsBehaviour: index === size - 1,
    }));
    const title = "Add a rate limiter to the public API, with configurable windows and headers";
    await claude.type("Plan it", [assayCall("plan", { title, suite: "npm run lint && npm test", criteria })]);

    const asked = await question(claude), screen = await claude.shows(/./);
    if (/\+\d+ more lines?/.test(asked)) assert.match(asked, /the rest is in the arguments above/);
    assert.match(asked, /sandbox.*keeps behaviour/);
    for (const { check } of criteria) assert.ok(screen.includes(check), check);
  });
}
