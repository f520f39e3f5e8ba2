import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { renderReceipt } from "../../src/chain/receipt/markdown.ts";
import { openChain, PLAN, PROJECT, QUICK, WORK } from "../support/chain.ts";
import { sandbox } from "../support/sandbox.ts";
import { fakeSecret } from "../support/secrets.ts";
import { assertFails } from "./support.ts";

Deno.test("a receipt shows the plan, runs, evidence and test changes, and is stored without a git identity", async () => {
  const files = {
    ...PROJECT,
    "test/old.test.js": PROJECT["test/add.test.js"].replace("adds", "old").replace("1, 2", "3, 0"),
  };
  await using chain = await openChain({ files, plan: PLAN, work: WORK });
  const { box } = chain;
  box.write({ ".gitconfig": "[user]\nuseConfigOnly = true\n" }, box.home);
  rmSync(join(box.project, "test/old.test.js"));
  assert.match(await chain.next(), /test\/old.test.js: deleted/);
  assert.match((await box.assay(["receipt"])).stdout, /Open, not proven[^]*Not accepted/);
  assert.equal(box.git("for-each-ref", "refs/notes"), "");
  await chain.decide("accept");
  await chain.finish();

  const { tree } = await chain.status(), stored = JSON.parse(box.git("notes", "--ref=assay", "show", tree));
  assert.deepEqual(await box.json(["receipt"]), stored);
  assert.deepEqual([stored.version, stored.state, stored.tree], [1, "proven", tree]);
  const { stdout } = await box.assay(["receipt"]);
  for (
    const part of [
      /^## Assay receipt: Add double/,
      new RegExp(`Proven.* ${"`"}${tree}`),
      /Suite `node --test`: passed \(exit 0; 2 passed, 0 failed, 0 skipped\)/,
      /double\(n\) is twice n\n.*passed.*\n.*fails without the change/,
      /Accepted by a person\*\* `test\/old.test.js`.*"old"/,
    ]
  ) assert.match(stdout, part);
});

Deno.test("a receipt holds no home path and no secret, and its commands run elsewhere", async () => {
  await using chain = await openChain();
  const { box } = chain, secret = fakeSecret("github-pat"), line = `four in ${box.home}/notes`;
  await chain.plan({ ...QUICK.plan, title: `Fix ${box.project}/app.txt`, suite: `grep -q one ${box.project}/app.txt` });
  box.write({ "app.txt": `one\n${line}\n` });
  await chain.next();
  const findings = [{
    severity: "suggestion",
    path: `${box.project}/app.txt`,
    line: 2,
    quote: line,
    claim: `See /Users/ada/x and ${secret}`,
  }];
  await chain.review(({ seat }) => seat === "general" ? { findings } : {});
  await chain.next({ note: "Done." });
  box.commit();
  const published = box.git("log", "-p", "refs/notes/assay") + (await box.assay(["receipt"])).stdout;
  for (const hidden of [box.home, secret, "/Users/ada"]) assert.ok(!published.includes(hidden), hidden);
  const verified = await box.json(["verify", "--command", "grep -q one ./app.txt"]);
  assert.deepEqual([verified.differences, verified.reruns.length], [[], 1]);
});

Deno.test("with no chain and no note, there is no receipt", async () => {
  await using box = await sandbox();
  assertFails(await box.assay(["receipt"]), /no chain, and commit \w+ has no receipt/);
  assertFails(await box.assay(["verify"], { cwd: box.home }), /no git repository/, 2);
});

Deno.test("a model's text cannot add structure, markup, links or mentions to the Markdown", () => {
  const pieces = [
    "\n",
    "## ",
    "<b>",
    "<!--",
    "![a](b)",
    "@all",
    "closes #1",
    "https://x.y",
    "`",
    "``",
    "*",
    "\\",
    "|",
    "a",
    " ",
  ];
  const render = (text) =>
    renderReceipt({
      state: "proven",
      tree: "1",
      base: {},
      plan: { title: text, suite: text, folder: "" },
      commands: [{ command: text, result: "failed", exitCode: 1, durationMs: 1, failures: [text] }],
      criteria: [{ text, evidence: [{ id: "criterion-1", status: "met", detail: text }] }],
      obligations: [],
      findings: [{
        id: "F1",
        severity: "critical",
        fate: "fixed",
        source: "tree",
        path: text,
        quote: text,
        claim: text,
        ruling: text,
      }],
      testChanges: [{ kind: "deleted", path: text, detail: text }],
      waivers: [{ target: "suite", reason: text }],
      sensitive: [text],
      bystanders: [text],
    }).split("\n");
  // What is left outside escapes and code spans, read from left to right as CommonMark does.
  const markup = (line) =>
    line.replace(/\\[^\w\s]|&#96;|(`+)(?!`).*?(?<!`)\1(?!`)/g, "").replace(
      /[^<[@#*`|]|:\/\//g,
      (text) => text === "://" ? text : "",
    );
  const plain = render("a").map(markup);
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces)), (parts) => {
      const lines = render(`a${parts.join("")}`);
      assert.deepEqual(
        lines.map((line) => markup(line).replace(/#/g, "")),
        plain.map((line) => line.replace(/#/g, "")),
      );
      assert.ok(lines.every((line) => !/#1|https:/.test(line.replace(/\\[^\w\s]|(`+)(?!`).*?(?<!`)\1(?!`)/g, ""))));
    }),
    { seed: 8, numRuns: 500 },
  );
});
