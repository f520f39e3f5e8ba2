import assert from "node:assert/strict";
import { openChain, PROJECT, QUICK } from "../support/chain.ts";
import { fakeSecret } from "../support/secrets.ts";
import { buttonIn, everyChoiceOpens, visitor } from "./support.ts";

const CRITICAL = { severity: "critical", path: "app.txt", line: 4, quote: "four", claim: "It is wrong" };

Deno.test("a waiver applies to the files that the person saw, and to no later ones", async () => {
  await using chain = await openChain({ ...QUICK, work: { "app.txt": "four\n" } });
  await chain.next();
  const person = await visitor(chain.box),
    path = `/chains/${(await chain.status()).id}/decide?action=waive&target=suite`;

  const late = await person.form(path);
  chain.box.write({ "app.txt": "four\nand something else\n" });
  await chain.next();
  const refused = await late({ reason: "Known to fail" });
  assert.equal(refused.status, 409);
  assert.match(refused.html, /changed while you were reading[^]*>Known to fail<\/textarea>/);
  assert.deepEqual((await chain.status()).ledger, []);

  assert.equal((await (await person.form(path))({ reason: "Known to fail" })).status, 303);
  const { ledger, obligations } = await chain.status();
  assert.deepEqual(ledger.map(({ action, reason, channel }) => [action, reason, channel]), [[
    "waive",
    "Known to fail",
    "page",
  ]]);
  assert.equal(obligations.find(({ id }) => id === "suite").status, "waived");
});

Deno.test("a chain out of rounds waits as blocked, and a form sent twice grants one round", async () => {
  await using chain = await openChain({ ...QUICK, config: { review: { rounds: 1 } } });
  const person = await visitor(chain.box), { id } = await chain.status();
  await chain.next();
  await chain.review(({ seat }) => ({ findings: seat === "general" ? [CRITICAL] : [] }));
  chain.box.write({ "app.txt": "one\nfour\n" });
  await chain.next();
  await chain.review(() => ({ verdicts: [{ id: "F1", verdict: "stands", reason: "Still wrong" }] }));
  await chain.next();
  assert.match(await person.html("/"), /Blocked.*rounds are used up.*Grant a round/);

  const send = await person.form(`/chains/${id}/decide?action=extend`);
  assert.deepEqual((await Promise.all([send(), send()])).map(({ status }) => status).sort(), [303, 409]);
  const { state, ledger } = await chain.status();
  assert.deepEqual([state, ledger.filter(({ action }) => action === "extend").length], ["open", 1]);
  assert.match(await person.html("/"), /Nothing waits for you/);
});

Deno.test("a decision reaches the chain that was picked, not the one that is current by then", async () => {
  await using chain = await openChain();
  const { box } = chain, person = await visitor(box), first = (await chain.status()).id;
  const waive = await person.form(`/chains/${first}/decide?action=waive&target=suite`);
  const abandon = await person.form(`/chains/${first}/decide?action=abandon`);
  box.commit();
  box.git("switch", "-qc", "other", "HEAD~");
  await chain.plan({ ...QUICK.plan, title: "Another" });
  assert.notEqual((await chain.status()).id, first);

  assert.match((await waive()).html, /not checked out/);
  assert.match(await person.html(`/chains/${first}`), /is not checked out/);
  assert.equal((await abandon()).status, 303);
  assert.match(await person.html(`/chains/${first}`), /Abandoned/);
  const { state, ledger } = await chain.status();
  assert.deepEqual([state, ledger], ["open", []]);
  assert.equal((await person.send(`/chains/${first}/decide?action=nonsense`)).status, 400);
});

Deno.test("a question waits until its session goes on, and an unchanged page is not sent again", async () => {
  await using chain = await openChain();
  const person = await visitor(chain.box);
  await chain.call("decide", { action: "abandon" }, { approve: false });
  assert.match(await person.html("/"), /Approval.*Abandon &quot;Add four&quot;\?.*Answer in Claude Code/);
  await chain.stop({ last_assistant_message: "Should it say four or 4?" });
  const home = await person.html("/");
  assert.match(home, /Question.*Should it say four or 4\?/);
  assert.doesNotMatch(home, /Abandon/);
  await chain.prompt("Four");
  assert.match(await person.html("/"), /Nothing waits for you/);

  const headers = { "assay-shown": (await person.html("/features")).match(/data-version="(\w+)"/)[1] };
  assert.equal((await person.send("/features", { headers })).status, 204);
  assert.equal((await person.send("/gates", { headers })).status, 200);
});

Deno.test("no page shows a credential from a file, a plan or a definition", async () => {
  const token = fakeSecret("vercel-token");
  await using chain = await openChain({
    files: { ...QUICK.files, ".assay/features/four.yaml": `title: Four ${token}\n` },
    plan: { ...QUICK.plan, title: `Add ${token}` },
    work: { "app.txt": `one\ntwo\ntoken = "${token}"\nfour\n` },
  });
  await chain.next();
  await chain.review(() => ({ findings: [CRITICAL] }));
  const person = await visitor(chain.box), { id } = await chain.status();

  const tabs = ["", "/diff", "/journal", "/decide?action=abandon"].map((tab) => `/chains/${id}${tab}`);
  for (const path of [...tabs, "/", "/chains", "/sessions/session-1", "/features", "/features/four"]) {
    const html = await person.html(path);
    assert.match(html, /\[redacted /, path);
    assert.ok(!html.includes(token), path);
  }
});

Deno.test("a reviewer's reproduction is let run, and weaker tests are accepted, by their buttons", async () => {
  await using chain = await openChain({
    ...QUICK,
    files: { ...QUICK.files, "test/a.test.js": PROJECT["test/add.test.js"] },
  });
  const person = await visitor(chain.box), path = `/chains/${(await chain.status()).id}`;
  await chain.next();
  const findings = [{ ...CRITICAL, reproduction: "grep -q five app.txt" }];
  await chain.review(({ seat }) => ({ findings: seat === "general" ? findings : [] }));
  await chain.next();
  await everyChoiceOpens(person, await person.html(path));
  assert.match(await person.html(path), /Waive: reproduction-F1/);
  const question = buttonIn(await person.html("/"), "Let it run");
  assert.match(await person.html(question), /grep -q five app\.txt/);
  assert.equal((await (await person.form(question))()).status, 303);
  assert.match(await chain.next(), /grep -q five.*exit code 1/);

  chain.box.git("rm", "-q", "test/a.test.js");
  await chain.next();
  assert.equal((await (await person.form(buttonIn(await person.html(path), "Accept")))()).status, 303);
  assert.match((await chain.obligation("test-changes")).detail, /a person accepted 1 change/);
});
