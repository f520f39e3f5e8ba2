import assert from "node:assert/strict";
import { started } from "../flows/team/support.ts";
import { QUICK, session } from "../support/chain.ts";
import { sandbox } from "../support/sandbox.ts";
import { visitor } from "./support.ts";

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
  assert.match(await person.html("/chains"), new RegExp(`/chains/${id}.*review`));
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
