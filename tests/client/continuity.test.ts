import assert from "node:assert/strict";
import { PLAN, PROJECT } from "../support/chain.ts";
import { session } from "../support/client.ts";
import { following, implementing } from "../support/implementer.ts";
import { assertProven, chainOf, project } from "../support/played.ts";
import { sandbox } from "../support/sandbox.ts";

/** Leaves the chain open, by way of a question to the person. */
const halfway = (claude, box) =>
  claude.say("Build it", function* () {
    yield* implementing(box);
    return "Should double accept strings too?";
  });

/** The session is reminded of the chain, owns it, and proves it without a further question. */
async function assertContinues(claude, box) {
  const { id } = await chainOf(box), asked = claude.questions.length;
  const turn = await claude.say("No. Go on", function* (heard) {
    assert.match(heard, new RegExp(`Assay chain ${id} is open here.*${PLAN.title}`));
    yield* following();
  });
  await assertProven(box, turn);
  const chain = await chainOf(box);
  assert.deepEqual([chain.id, chain.owner], [id, claude.id]);
  assert.equal(claude.questions.length, asked);
}

for (const command of ["/clear", "/compact"]) {
  Deno.test(`the chain continues after ${command}`, async () => {
    await using played = await project();
    const { box, claude } = played;
    assert.match((await halfway(claude, box)).notices, /waits for your answer/);

    await claude.say(command);
    await assertContinues(claude, box);
  });
}

for (const [name, flags] of [["a resume", []], ["a fork", ["--fork-session"]]]) {
  Deno.test(`the chain continues after ${name}, with a new daemon too`, async () => {
    await using box = await sandbox({ files: PROJECT });
    let id;
    {
      await using first = await session(box);
      await halfway(first, box);
      id = first.id;
    }
    await box.assay(["stop"]);

    await using second = await session(box, { args: ["--resume", id, ...flags] });
    await assertContinues(second, box);
    assert.equal(second.id === id, flags.length === 0);
  });
}

Deno.test("another session in the same worktree is neither reminded nor held", async () => {
  await using played = await project();
  const { box, claude } = played;
  await halfway(claude, box);

  await using other = await session(box);
  const turn = await other.say("What is this?", ["A small library."]);
  assert.deepEqual([turn.answer, turn.notices], ["A small library.", ""]);
  assert.ok(!turn.heard.includes(PLAN.title));
});
