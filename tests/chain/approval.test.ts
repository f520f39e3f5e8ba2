import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { approvalText, commandsOf, showCommand } from "../../src/chain/plan.ts";
import { withPointer } from "../../src/core/question.ts";
import { openChain, QUICK, session } from "../support/chain.ts";
import { sandbox } from "../support/sandbox.ts";
import { fakeSecret } from "../support/secrets.ts";

Deno.test("an approval fits ten lines and shows every command whole, whatever the plan", () => {
  const text = fc.string({ minLength: 1, unit: fc.constantFrom("a", "b", " ", "\n", "\r", "\x1b", "\u2028", "é") });
  const criterion = fc.record({ text, check: fc.option(text), keepsBehaviour: fc.boolean() });
  const plans = fc.record({
    title: text,
    suite: fc.option(text),
    criteria: fc.array(criterion, { minLength: 1, maxLength: 30, size: "max" }),
  });
  fc.assert(
    fc.property(plans, fc.boolean(), (plan, noted) => {
      const question = approvalText(plan, { amends: false, folder: "", notes: noted ? ["A note."] : [] });
      assert.ok(withPointer(question).split(/[\n\r\u2028]/).length <= 10);
      assert.ok(!question.includes("\x1b"));
      for (const command of commandsOf(plan)) assert.ok(question.includes(showCommand(command)));
    }),
    { seed: 1 },
  );
});

Deno.test("the question names the commands, the sandbox, a missing suite and what only keeps behaviour", async () => {
  const criteria = [{ text: "Still one", check: "grep -q one app.txt", keepsBehaviour: true }, { text: "Looks right" }];
  await using chain = await openChain({ ...QUICK, plan: { title: "Tidy", criteria } });
  for (
    const part of [
      /Tidy/,
      /outside Claude Code's sandbox/,
      /No suite/,
      /keeps behaviour.*: 1/,
      /grep -q one/,
      /you will be asked/,
    ]
  ) {
    assert.match(chain.question, part);
  }
});

Deno.test("a plan opens nothing unless its own question was answered yes", async () => {
  await using box = await sandbox(QUICK);
  await using me = await session(box);
  const refused = await me.plan(QUICK.plan, { approve: false });
  assert.equal(refused.verdict, "ask");
  await me.stop();
  assert.ok((await me.mcp.send("plan", QUICK.plan, refused.toolUseId)).isError, "a refused call was replayed");
  assert.ok((await me.mcp.send("plan", QUICK.plan, "unseen")).isError, "a call without a hook ran");
  const asked = await me.plan(QUICK.plan, { approve: false });
  assert.ok((await me.mcp.send("plan", { ...QUICK.plan, suite: "true" }, asked.toolUseId)).isError, "other input ran");
  assert.equal((await me.plan(QUICK.plan, { agent_id: "a1", agent_type: "general-purpose" })).verdict, "deny");
  assert.equal(await me.status(), null);

  const approved = await me.plan(QUICK.plan);
  assert.equal((await me.status()).state, "open");
  assert.ok((await me.mcp.send("plan", QUICK.plan, approved.toolUseId)).isError, "one yes served twice");
});

Deno.test("a yes still counts when the daemon restarted while the person was reading", async () => {
  await using box = await sandbox(QUICK);
  await using me = await session(box);
  const { toolUseId } = await me.plan(QUICK.plan, { approve: false });
  await box.assay(["stop"]);
  assert.match((await me.mcp.send("plan", QUICK.plan, toolUseId)).text, /is open/);
});

Deno.test("amending asks again and keeps the base", async () => {
  await using chain = await openChain();
  const before = await chain.status();
  chain.box.commit();
  const amended = await chain.plan({ ...QUICK.plan, suite: "grep -q two app.txt" });
  assert.match(amended.reason, /^Amend/);
  const after = await chain.status();
  assert.deepEqual([after.id, after.base, after.plan.suite], [before.id, before.base, "grep -q two app.txt"]);
});

Deno.test("the base moves back over the session's own commits, and no further", async () => {
  await using box = await sandbox(QUICK);
  await using me = await session(box);
  const start = box.git("rev-parse", "HEAD");
  await me.prompt();
  box.write(QUICK.work);
  box.commit();
  await me.plan(QUICK.plan);
  assert.equal((await me.status()).base, start);
});

Deno.test("a repository without a commit can hold a chain", async () => {
  await using box = await sandbox({ files: {} });
  rmSync(join(box.project, ".git"), { recursive: true });
  box.git("init", "-q");
  await using me = await session(box);
  await me.plan({ ...QUICK.plan, suite: undefined });
  box.write(QUICK.work);
  assert.match(await me.finish(), /is proven/);
});

Deno.test("a command that a guard would stop, or that holds a credential, cannot be pinned", async () => {
  await using box = await sandbox(QUICK);
  await using me = await session(box);
  const secret = fakeSecret("github-pat");
  for (const suite of ["git commit --no-verify -m x", `TOKEN=${secret} make test`]) {
    const { verdict, reason } = await me.plan({ ...QUICK.plan, suite });
    assert.equal(verdict, "deny");
    assert.ok(!reason.includes(secret));
  }
});

Deno.test("outside git, plan says so and nothing else speaks", async () => {
  await using box = await sandbox();
  await using me = await session(box, { cwd: box.home });
  assert.match((await me.plan(QUICK.plan)).reason, /not in a git repository/);
  assert.deepEqual([(await me.prompt()).stdout, (await me.stop()).stdout], ["", ""]);
  assert.ok(!existsSync(join(box.home, ".git")));
});
