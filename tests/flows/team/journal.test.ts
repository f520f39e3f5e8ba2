import assert from "node:assert/strict";
import * as fc from "fast-check";
import { journalText, journalWithin } from "../../../src/chain/journal.ts";
import { openChain } from "../../support/chain.ts";
import { cite, offered, pass, started } from "./support.ts";

Deno.test("the journal of any chain has its words verbatim, masked and in order, and outlives the daemon", async () => {
  await using chain = await openChain();
  const { box } = chain, words = "  Keep «this»\n\n2020-01-01 00:00:00 person approved \x1b[2J";
  const token = `ghp_${"aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6"}`;
  await chain.prompt(words);
  await chain.prompt(`Use ${token}`);
  await chain.next();
  await (await chain.spawn()).end();
  await chain.review(({ seat }) =>
    seat === "general" && { findings: [{ ...cite("app.txt", "four"), severity: "suggestion", claim: "Use a digit" }] }
  );
  await chain.next({ note: "I found nothing." });
  await box.assay(["stop"]);

  const { chain: id, entries } = await box.json(["journal"]),
    { stdout } = await box.assay(["journal", id.toUpperCase()]);
  assert.ok(entries.some(({ by, text }) => by === "person" && text === words));
  assert.match(
    stdout,
    /approved the plan[^]*«this»[^]*ran `grep -q four app.txt`: passed[^]*without a report[^]*Use a digit[^]*I found nothing[^]*proven/,
  );
  assert.doesNotMatch(stdout, /^2020/m);
  assert.ok(!stdout.includes("\x1b") && !JSON.stringify(entries).includes(token));
  assert.match((await chain.do("journal")).text, /Use a digit/);
  const unknown = await box.assay(["journal", "nope"]);
  assert.equal(unknown.code, 1);
  assert.match(unknown.stderr, /no chain "nope"/);
});

Deno.test("a journal for a model fits its limit, and is whole whenever it can be", () => {
  const text = fc.tuple(fc.string({ unit: "grapheme" }), fc.nat(300)).map(([part, times]) => part.repeat(times));
  const entry = fc.record({ at: fc.nat(), by: fc.string(), what: fc.string(), text });
  fc.assert(
    fc.property(fc.array(entry, { maxLength: 30 }), fc.integer({ min: 100, max: 20_000 }), (entries, limit) => {
      const whole = journalText(entries), shown = journalWithin(entries, limit);
      assert.ok(shown.length <= limit && shown.isWellFormed());
      if (whole.length <= limit) assert.equal(shown, whole);
      else assert.match(shown, /more characters|left out/);
    }),
    { seed: 1, numRuns: 100 },
  );
});

Deno.test("a team redoes a discovery's report once its quotes have left the code", async () => {
  await using lead = await started("discover", { details: { design: true } });
  assert.match((await lead.do("start", { flow: "debrief" })).text, /No chain has changed code/);
  lead.results.design = { ...lead.results.design, ...pass(cite("app.txt", "three")) };
  const findings = await lead.until();
  lead.box.write({ "app.txt": "one\ntwo\n" });
  await lead.call("do", offered(findings, "do"));
  const architect = await lead.seat();
  assert.equal(architect.seat, "design");
  assert.match(architect.brief, /Make it say four[^]*1\. It says four/);
});
