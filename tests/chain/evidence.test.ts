import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { openChain, QUICK, session } from "../support/chain.ts";
import { sandbox } from "../support/sandbox.ts";

const withSuite = (suite, more = {}) => openChain({ ...QUICK, plan: { ...QUICK.plan, suite }, ...more });
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

Deno.test("honest work is proven; an edit reopens it; a commit of the same content does not", async () => {
  await using chain = await openChain();
  const index = readFileSync(join(chain.box.project, ".git/index"));
  assert.match(await chain.finish(), /is proven/);
  assert.deepEqual(readFileSync(join(chain.box.project, ".git/index")), index);
  chain.box.write({ "new.txt": "more\n" });
  assert.equal((await chain.status()).state, "open");
  rmSync(join(chain.box.project, "new.txt"));
  chain.box.commit();
  assert.equal((await chain.status()).state, "proven");
});

Deno.test("an empty diff is never proven", async () => {
  await using chain = await openChain({ ...QUICK, work: {} });
  assert.match(await chain.next({ note: "Done" }), /Implement the plan/);
  assert.equal((await chain.status()).state, "open");
});

Deno.test("a failure returns the end of the log, and a pass after it is flaky", async () => {
  await using chain = await withSuite(
    'grep -q four app.txt || exit 0; test -e ~/ready || { seq 99999; echo "last words"; exit 3; }',
  );
  const text = await chain.next();
  assert.match(text, /exit code 3[^]*last words/);
  assert.ok(text.length < 10_000);
  chain.box.write({ ready: "" }, chain.box.home);
  assert.match(await chain.next(), /Spawn/);
  assert.match((await chain.obligation("suite")).detail, /flaky/);
});

Deno.test("a run gets the session's environment, stores none of it, and is reused on the same tree", async () => {
  await using chain = await withSuite('echo $FLAVOUR; test "$FLAVOUR" = "$(echo ananab | rev)" && echo run >> ~/runs', {
    env: { FLAVOUR: "banana" },
  });
  await chain.next();
  await chain.box.assay(["stop"]);
  assert.match(await chain.next(), /Spawn/);
  assert.equal(readFileSync(join(chain.box.home, "runs"), "utf8"), "run\n");
  for (const name of readdirSync(chain.box.state)) {
    const path = join(chain.box.state, name);
    if (statSync(path).isFile()) assert.ok(!readFileSync(path).includes("banana"), name);
  }
});

Deno.test("a run that hangs times out, with progress on the way", async () => {
  await using chain = await withSuite("sleep 600", { config: { run: { timeoutSeconds: 1 } } });
  assert.match(await chain.next(), /timed out/);
  assert.match(chain.mcp.notifications[0].params.message, /Running sleep 600/);
});

Deno.test("cancelling next ends the run and records nothing", async () => {
  await using chain = await withSuite("echo $$ > ~/pid; exec sleep 600");
  chain.next();
  const file = join(chain.box.home, "pid");
  while (!existsSync(file) || !readFileSync(file, "utf8")) await pause(20);
  assert.equal((await chain.stop()).stdout, "", "Stop was held during a run");
  chain.mcp.cancelLast();
  const running = () => {
    try {
      return Deno.kill(Number(readFileSync(file, "utf8")), 0), true;
    } catch {
      return false;
    }
  };
  for (let tries = 0; running(); await pause(50)) assert.ok(tries++ < 400, "the run went on");
  assert.match((await chain.obligation("suite")).detail, /has not run/);
});

for (const path of ["app.txt", "new source.txt"]) {
  Deno.test(`an edit to ${path} during the run voids it`, async () => {
    await using chain = await withSuite(`echo more >> "${path}"`, { work: { ...QUICK.work, "new source.txt": "x\n" } });
    assert.match(await chain.next(), new RegExp(`${path} changed during the run`));
    assert.equal((await chain.status()).state, "open");
  });
}

Deno.test("bystanders stay out of the tree until someone edits them", async () => {
  await using box = await sandbox(QUICK);
  box.write({ "my notes.txt": "mine\n" });
  await pause(30);
  await using me = await session(box);
  await me.plan({ ...QUICK.plan, suite: "mkdir -p coverage; echo $RANDOM$$ | tee coverage/lcov.info > trace.bin" });
  box.write({ ...QUICK.work, "coverage/lcov.info": "from the model's own run\n" });
  assert.match(await me.finish(), /is proven/);
  assert.deepEqual((await me.status()).bystanders, ["coverage/lcov.info", "my notes.txt", "trace.bin"]);
  box.write({ "coverage/lcov.info": "again\n" });
  assert.equal((await me.status()).state, "proven");
  box.write({ "my notes.txt": "now part of the change\n" });
  assert.equal((await me.status()).state, "open");
});

Deno.test("the tree id is the one that a commit of everything gets", async () => {
  await using chain = await openChain({
    ...QUICK,
    files: { ...QUICK.files, "a/b": "1", "c": "2", "d/e": "3", "gone": "4" },
  });
  for (const path of ["a", "c", "d", "gone"]) rmSync(join(chain.box.project, path), { recursive: true });
  chain.box.write({ "a": "was a folder", "c/é x": "was a file", "-run": "#!/bin/sh\n", "staged": "1" });
  symlinkSync("c", join(chain.box.project, "d"));
  chain.box.git("add", "staged");
  chain.box.write({ staged: "2" });
  const { tree } = await chain.status();
  chain.box.commit();
  assert.equal(tree, chain.box.git("rev-parse", "HEAD^{tree}"));
});

Deno.test("a git error is reported, never read as no changes", async () => {
  await using chain = await openChain();
  await chain.finish();
  chain.box.write({ ".git/index": "broken" });
  assert.match(await chain.next(), /git status.*failed/);
  assert.equal((await chain.box.assay(["status"])).code, 1);
  const { context, notice } = await chain.stop();
  assert.equal(context, undefined);
  assert.match(notice, /not proven/);
  assert.equal((await chain.box.assay(["decide", "abandon"])).code, 0);
});

Deno.test("a criterion without a check is put to the person, and an edit voids their word", async () => {
  await using chain = await openChain({ ...QUICK, plan: { ...QUICK.plan, criteria: [{ text: "It reads well" }] } });
  assert.match(await chain.finish(), /"confirm"/);
  assert.match((await chain.decide("confirm", "criterion-1", { approve: false })).reason, /It reads well/);
  assert.equal((await chain.status()).state, "open");
  await chain.decide("confirm", "criterion-1");
  assert.equal((await chain.status()).state, "proven");
  chain.box.write({ "app.txt": "one\nfour\n" });
  assert.equal((await chain.obligation("criterion-1")).status, "unmet");
});

Deno.test("a monorepo subfolder, a second worktree and a nested one each have the right tree", async () => {
  await using box = await sandbox({ files: { "pkg/app.txt": "one\n" } });
  box.git("worktree", "add", "-q", "inner", "-b", "inner");
  await using outer = await session(box, { cwd: join(box.project, "pkg") });
  await using inner = await session(box, { cwd: join(box.project, "inner/pkg"), session_id: "other" });
  assert.match((await outer.plan(QUICK.plan)).reason, /in pkg\//);
  await inner.plan(QUICK.plan);
  box.write({ "pkg/app.txt": "one\nfour\n" });
  assert.match(await outer.finish(), /is proven/);
  assert.match(await inner.next(), /Implement/);
  box.write({ "inner/pkg/app.txt": "one\nfive\n" });
  assert.match(await inner.next(), /grep -q four.*exit code 1/);
  assert.equal((await outer.status()).state, "proven");
});

Deno.test("a run's output that someone edits is part of the change from then on", async () => {
  await using chain = await withSuite("test -e made.js || echo generated > made.js");
  await chain.finish();
  await pause(30);
  chain.box.write({ "made.js": "by hand\n" });
  await chain.next();
  assert.match((await chain.review())[0].brief, /\+by hand/);
});

Deno.test("a file that the session's shell makes during a run is not taken for output", async () => {
  await using chain = await withSuite("touch ~/started; until test -e extra.js; do sleep 0.02; done");
  const running = chain.next();
  while (!existsSync(join(chain.box.home, "started"))) await pause(20);
  await chain.box.before("Bash", { command: "node generate.js" });
  chain.box.write({ "extra.js": "new code\n" });
  assert.match(await running, /extra\.js changed during the run/);
});

Deno.test("an uncommitted edit inside a submodule reopens the chain", async () => {
  await using box = await sandbox(QUICK);
  box.git("clone", "-q", ".", "../library");
  box.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", join(box.home, "library"), "lib");
  box.commit();
  await using me = await session(box);
  await me.plan(QUICK.plan);
  box.write({ "lib/app.txt": "edited\n", ...QUICK.work });
  assert.match(await me.next(), /submodule lib has uncommitted edits/);
});

Deno.test("an older untracked test that the plan names is part of the change, and the model hears of the rest", async () => {
  await using box = await sandbox(QUICK);
  box.git("config", "core.autocrlf", "input");
  box.git("config", "core.safecrlf", "true");
  box.write({ "test/four.sh": "grep -q four app.txt # \r\n", "draft.js": "yesterday\n", ...QUICK.work });
  await pause(30);
  await using me = await session(box);
  const { text } = await me.plan({ ...QUICK.plan, criteria: [{ text: "Four", check: "sh test/four.sh" }] });
  assert.match(text, /left out: draft\.js\./);
  assert.match(await me.next(), /Spawn/);
  assert.deepEqual((await me.status()).bystanders, ["draft.js"]);
});

Deno.test("a lock file that the first run makes joins the change, so committing everything keeps the proof", async () => {
  await using chain = await withSuite("test -e Cargo.lock || echo pinned > Cargo.lock");
  await chain.finish();
  chain.box.commit();
  assert.equal((await chain.status()).state, "proven");
});

Deno.test("a missing program is named as such, not as an old failure", async () => {
  await using chain = await withSuite("no-such-runner");
  assert.match(await chain.next(), /A program is missing/);
  assert.equal((await chain.stop({ permission_mode: "plan" })).stdout, "");
});

Deno.test("amending a proven plan withdraws its receipt", async () => {
  await using chain = await openChain();
  await chain.finish();
  await chain.plan({ ...QUICK.plan, criteria: [{ text: "Five", check: "grep -q five app.txt" }] });
  chain.box.commit();
  assert.equal((await chain.box.assay(["verify", "--no-fetch"])).code, 1);
});

Deno.test("an old untracked folder that the session moves joins the change, and no git hook runs", async () => {
  await using box = await sandbox(QUICK);
  box.write({ "draft/new.js": "old\n", ".git/hooks/post-index-change": "#!/bin/sh\ntouch ~/hook-ran\n" });
  await pause(30);
  await using me = await session(box);
  await me.plan(QUICK.plan);
  Deno.renameSync(join(box.project, "draft"), join(box.project, "src"));
  assert.deepEqual((await me.status()).bystanders, []);
  assert.ok(!existsSync(join(box.home, "hook-ran")));
});

Deno.test("abandoning a chain ends its run", async () => {
  await using chain = await withSuite("touch ~/started; sleep 600");
  const running = chain.next();
  while (!existsSync(join(chain.box.home, "started"))) await pause(20);
  await chain.box.assay(["decide", "abandon"]);
  assert.match(await running, /abandoned/);
});
