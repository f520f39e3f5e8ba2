import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { openChain, PLAN, PROJECT, QUICK, WORK } from "../support/chain.ts";
import { ASSAY, run } from "../support/sandbox.ts";
import { fakeSecret } from "../support/secrets.ts";
import { lacks } from "../support/tools.ts";
import { assertFails, deliver, delivered, forge, withRemote } from "./support.ts";

const NODE = { files: PROJECT, plan: PLAN, work: WORK };
const SUPPLIED = ["--run", "--command", PLAN.suite, "--command", PLAN.criteria[0].check];

Deno.test("a squash merge passes in a fresh, shallow clone with no daemon; an amended commit fails", async () => {
  await using chain = await openChain(NODE);
  const { box } = chain, clone = withRemote(box);
  await chain.finish();
  box.git("checkout", "-q", "-b", "feature");
  box.git("commit", "-q", "-m", "Code", "src");
  box.commit("Tests");
  box.git("checkout", "-q", "main");
  box.git("merge", "-q", "--squash", "feature");
  await deliver(box);

  const fresh = clone("--depth=1"), passed = await fresh.assay("verify", ...SUPPLIED);
  assert.equal(passed.code, 0, passed.stdout + passed.stderr);
  assert.match(passed.stdout, /`node --test` passed \(exit 0; 2 passed, 0 failed, 0 skipped\), as in the receipt/);
  assert.equal(existsSync(join(fresh.home, ".assay")), false);
  assert.match((await clone().assay("receipt", "HEAD")).stdout, /\*\*Proven\*\*/);

  fresh.git("commit", "-q", "--amend", "-m", "Reworded");
  assert.equal((await fresh.assay("verify")).code, 0);
  const tree = fresh.git("rev-parse", "HEAD^{tree}");
  box.write({ "src/extra.js": "" }, fresh.cwd);
  fresh.git("add", "-A");
  fresh.git("commit", "-q", "--amend", "--no-edit");
  assertFails(await fresh.assay("verify", ...SUPPLIED), /no receipt for its tree/);
  fresh.git("notes", "--ref=assay", "copy", tree, "HEAD^{tree}");
  assertFails(await fresh.assay("verify", ...SUPPLIED), /receipt is for tree .* differ in src\/extra.js/);
});

Deno.test("false counts and false results fail, whatever the worktree holds", async () => {
  await using chain = await delivered(NODE);
  const fresh = chain.clone(), broken = { "src/math.js": "export const add = () => 0;\n" };
  chain.box.write(broken, fresh.cwd);
  const dirty = await fresh.assay("verify", ...SUPPLIED);
  assert.equal(dirty.code, 0, dirty.stdout + dirty.stderr);
  assert.equal(fresh.git("status", "--porcelain"), " M src/math.js");

  const note = fresh.git("notes", "--ref=assay", "show", "HEAD^{tree}");
  forge(fresh, (receipt) => receipt.commands[0].tests.passed = 40);
  assertFails(await fresh.assay("verify", ...SUPPLIED), /receipt says passed .*40 passed.* but it passed .*2 passed/);

  fresh.git("commit", "-q", "-am", "Break it");
  forge(fresh, (receipt) => receipt.tree = fresh.git("rev-parse", "HEAD^{tree}"), note);
  assertFails(await fresh.assay("verify", ...SUPPLIED), /`node --test`: the receipt says passed .* but it failed/);
});

Deno.test("quotes hold in a fresh clone, those of fixed findings too, and false ones fail", async () => {
  const secret = fakeSecret("github-pat"), draft = `${QUICK.work["app.txt"]}key ${secret} bad\nprivate aside\n`;
  const finding = (more) => ({ severity: "suggestion", path: "app.txt", claim: "A claim", ...more });
  await using chain = await delivered({ ...QUICK, work: { "app.txt": draft } }, async (chain) => {
    const findings = [
      finding({ severity: "critical", line: 5, quote: `key ${secret} bad` }),
      finding({ line: 2, quote: "two" }),
      finding({ quote: "It says four" }),
      finding({ line: 1, quote: "invented" }),
    ];
    await chain.next();
    await chain.review(({ seat }) => seat === "general" ? { findings } : {});
    chain.box.write({ "app.txt": `zero\n${QUICK.work["app.txt"]}` });
    await chain.next();
    await chain.review(() => ({ verdicts: [{ id: "F1", verdict: "fixed" }] }));
    await chain.next({ note: "Done." });
  });
  const fresh = chain.clone(), verified = JSON.parse((await fresh.assay("verify", "--json")).stdout);
  assert.deepEqual([verified.differences, verified.quotesChecked], [[], 3]);
  const published = fresh.git("cat-file", "--batch-all-objects", "--batch");
  assert.ok(!published.includes(secret) && !published.includes("private aside"));

  const note = fresh.git("notes", "--ref=assay", "show", "HEAD^{tree}");
  assert.deepEqual(JSON.parse(note).findings.map(({ source }) => source), ["excerpt", "tree", "criteria", "none"]);
  for (
    const [edit, pattern] of [
      [({ findings }) => findings[0].quote = "never written", /finding F1 is not in the excerpt of app.txt/],
      [({ findings }) => findings[0].excerpt = "1".repeat(40), /finding F1 cannot be checked/],
      [({ findings }) => findings[1].quote = "never written", /finding F2 is not in app.txt/],
      [({ findings }) => findings[1].line = 1, /at line 3 of app.txt, not at line 1/],
      [({ findings }) => findings[2].quote = "never written", /F3 is in no criterion/],
      [({ findings }) => findings[3].fate = "fixed", /F4 has no source/],
      [({ findings }) => findings[0].fate = "standing", /says proven, but critical finding F1 stands/],
      [({ commands }) => commands.pop(), /says proven, but `grep -q four app.txt` has no passing run/],
      [(receipt) => receipt.version = 2, /format 2. Upgrade Assay/],
      [(receipt) => receipt.plan.folder = "../..", /plan.folder: must lie inside/],
    ]
  ) {
    forge(fresh, edit, note);
    assertFails(await fresh.assay("verify", "--no-fetch"), pattern);
  }
});

Deno.test("a receipt's command runs only once it is supplied, or confirmed at a terminal", {
  ignore: lacks("python3", "-V"),
}, async () => {
  await using chain = await delivered(QUICK);
  const fresh = chain.clone(), marker = join(chain.box.home, "ran");
  await fresh.assay("verify");
  forge(fresh, ({ commands }) => commands.push({ ...commands[0], command: `touch ${marker}` }));
  assertFails(await fresh.assay("verify", "--run"), /touch .*\nNothing was run.*--command/, 2);
  const partly = await fresh.assay("verify", "--run", "--command", QUICK.plan.suite);
  assert.equal(partly.code, 0);
  assert.match(partly.stdout, /`touch .*` was not run again/);
  assertFails(await fresh.assay("verify", "--run", "--command", "npm test"), /has no run of `npm test`/);

  const terminal = "import pty, sys; sys.exit(pty.spawn(sys.argv[1:]) >> 8)";
  const answer = (input) =>
    run("python3", ["-c", terminal, ASSAY, "verify", "--run"], { cwd: fresh.cwd, env: chain.box.env, input });
  assertFails(await answer("n\n"), /touch [^]*Run them\?[^]*Nothing was run/);
  assert.equal(existsSync(marker), false);
  assert.equal((await answer("y\n")).code, 0);
  assert.equal(existsSync(marker), true);
});

Deno.test("a waived chain has a receipt, and verifies only where waivers are allowed", async () => {
  await using chain = await delivered({ ...QUICK, plan: { ...QUICK.plan, suite: "false" } }, async (chain) => {
    await chain.next();
    await chain.decide("waive", "suite");
    await chain.finish();
  });
  const fresh = chain.clone();
  assertFails(await fresh.assay("verify"), /waived, not proven \(suite\)/);
  assert.equal((await fresh.assay("verify", "--allow-waived", "--command", "false")).code, 0);
  assert.match((await fresh.assay("receipt", "HEAD")).stdout, /`suite`, waived at the prompt: A test says so/);
});

Deno.test("pushing merges with the remote's receipts, and an unreachable remote is named", async () => {
  await using chain = await openChain();
  const { box } = chain, clone = withRemote(box);
  box.git("push", "-q", "origin", "main");
  assertFails(await box.assay(["receipt", "--push"]), /no receipt to push/);
  const other = clone();
  other.git("notes", "--ref=assay", "add", "-m", "theirs", "HEAD^{tree}");
  other.git("push", "-q", "origin", "refs/notes/assay");
  await chain.finish();
  await deliver(box);
  const fresh = clone();
  assert.equal((await fresh.assay("verify")).code, 0);
  assert.equal(fresh.git("notes", "--ref=assay", "show", "HEAD~^{tree}"), "theirs");
  assertFails(await fresh.assay("verify", "HEAD~"), /cannot be read: it is not JSON/);
  assertFails(await fresh.assay("verify", "nothing"), /not a commit/, 2);

  const offline = await fresh.assay("verify", "--remote", join(box.home, "gone"));
  assert.match(offline.stdout, /could not be fetched[^]*is verified/);
  assert.equal(fresh.git("for-each-ref", "refs/assay"), "");
});
