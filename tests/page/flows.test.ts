import assert from "node:assert/strict";
import { started } from "../flows/team/support.ts";
import { lead, WORK } from "../stepwise/support.ts";
import { QUICK, session } from "../support/chain.ts";
import { autopilotTest } from "../support/forge-chain.ts";
import { sandbox } from "../support/sandbox.ts";
import { buttonIn, everyChoiceOpens, visitor } from "./support.ts";

const TABS = ["", "/diff", "/runs", "/journal", "/ledger"];

Deno.test("a review on its own shows its findings and what it read, also after later edits", async () => {
  await using box = await sandbox({ files: QUICK.files });
  await using agent = await session(box);
  box.write(QUICK.work);
  await agent.do("start", { flow: "review", request: "Review this" });
  await agent.next();
  const { id } = await agent.status(), person = await visitor(box);
  await agent.review(() => ({
    findings: [{ severity: "important", path: "app.txt", line: 4, quote: "four", claim: "Too many" }],
  }));
  await agent.next();
  box.write({ "app.txt": "later\n" });

  assert.match(await person.html(`/chains/${id}`), /Too many.*<mark>four<\/mark>/);
  assert.match(await person.html(`/chains/${id}/diff`), /Under review.*<ins>four<\/ins>/);
  assert.match(await person.html("/chains"), new RegExp(`/chains/${id}.*review.*1 important.*Finished`));
  assert.doesNotMatch(await person.html(`/chains/${id}`), /proven/i);
});

for (const flow of ["team", "discover"]) {
  Deno.test(`the ${flow} flow shows each obligation and its seat at work before there is a plan`, async () => {
    await using chain = await started(flow);
    const seated = await chain.seat(), { id, obligations } = await chain.status(), person = await visitor(chain.box);
    const [proof] = await Promise.all(TABS.map((tab) => person.html(`/chains/${id}${tab}`)));

    for (const { id } of obligations) assert.ok(proof.includes(`id="obligation-${id}"`), id);
    assert.ok(proof.includes(`${seated.seat}: at work`));
  });
}

Deno.test("the pause between two steps is no block, and a question is answered on the page", async () => {
  await using it = await lead();
  await it.approved({ details: {} });
  await it.carryOut(WORK[0]);
  const home = await (await visitor(it.box)).html("/");
  assert.match(home, /Approval.*waits for the user to go on.*Answer in Claude Code/);
  assert.doesNotMatch(home, /Blocked|Waive/);

  await using team = await started("team");
  await team.finish(await team.seat(), { status: "blocked", summary: "Unclear.", question: "Word or digit?" });
  const person = await visitor(team.box), proof = await person.html(`/chains/${(await team.status()).id}`);
  assert.match(proof, /id="need"[^]*Word or digit\?[^]*requirements: asked a question/);
  await everyChoiceOpens(person, proof);
  const answer = await person.form(buttonIn(proof, "Answer"));
  assert.equal((await answer({ reason: " " })).status, 409);
  assert.equal((await answer({ reason: "The word,\r\nplease" })).status, 303);
  assert.match((await team.seat()).brief, /A: The word,\nplease/);
});

autopilotTest("github", "a red CI offers one more fix, and its chain links the pull request", {
  autopilot: { fixes: 0 },
}, async ({ box, forge, me, begin }) => {
  await begin();
  forge.ci = () => [{ name: "e2e", state: "failed", log: "Error" }];
  await me.finish();
  const person = await visitor(box), home = await person.html("/");
  assert.match(await person.html(`/chains/${(await me.status()).id}`), /href="https:[^"]*\/pull\/1">pull request 1/);
  assert.equal((await (await person.form(buttonIn(home, "Confirm")))()).status, 303);
  assert.match(await me.next(), /1 fix left/);
});

Deno.test("a chain whose worktree is deleted keeps its project and its diff, and can be abandoned", async () => {
  await using box = await sandbox({ files: QUICK.files });
  const cwd = `${box.project}/.claude/worktrees/side`;
  box.git("worktree", "add", "-qb", "side", cwd);
  await using agent = await session(box, { cwd });
  await agent.plan(QUICK.plan);
  box.write(QUICK.work, cwd);
  await agent.next();
  const { id } = await agent.status(), person = await visitor(box);
  box.git("worktree", "remove", "--force", cwd);

  const diff = await person.html(`/chains/${id}/diff`);
  assert.match(diff, />project<.*Its worktree is gone.*<ins>four<\/ins>/);
  assert.equal((await (await person.form(buttonIn(diff, "Abandon")))()).status, 303);
  assert.match(await person.html(`/chains/${id}`), /Abandoned.*Not met/);
});
