import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isRunning } from "../../src/core/process.ts";
import { openChain, QUICK, session } from "../support/chain.ts";
import { assayCall, call } from "../support/client.ts";
import { following, writing } from "../support/implementer.ts";
import { assertProven, chainOf, project } from "../support/played.ts";
import { sandbox } from "../support/sandbox.ts";
import { lacks } from "../support/tools.ts";

const server = (greeting) =>
  `require("http").createServer((request, response) => {
  console.log("asked for", request.url, "pid", process.pid, process.env.SHOP_TOKEN);
  if (request.url === "/") response.setHeader("content-type", "text/html");
  if (request.url === "/") response.end("<body><script>document.body.append('Tot' + 'al')</script>");
  else if (request.url === "/greeting") response.end(${JSON.stringify(greeting)});
  else if (request.url === "/large") response.end(Buffer.alloc(3e7, "a\\0\\n"));
  else response.writeHead(404).end("no such thing");
}).listen(process.env.PORT, "127.0.0.1");\n`;

const APP = { "server.js": server("Hello"), ".assay/config.json": { app: { start: "node server.js" } } };
const verifying = (checks, app) => ({
  title: "The shop works",
  flow: "verify",
  criteria: checks.map((check, index) => ({ text: `Thing ${index + 1}`, check: `with_app && ${check}` })),
  details: app && { app },
});
const evidenceIn = (text) => [...text.matchAll(/Evidence: (.*)/g)].map(([, folder]) => folder);
const read = (folder, name) => readFileSync(join(folder, name), "utf8");

Deno.test("verify reports what the running app did, keeps the evidence and leaves nothing running", async () => {
  await using played = await project({ files: APP, env: { SHOP_TOKEN: "not-for-the-evidence" } });
  const { box, claude } = played;
  let report;
  await claude.say("/assay:verify the greeting", function* () {
    yield assayCall("plan", verifying(["api GET /greeting | grep -q Hello", "api GET /missing"]));
    assert.match(yield "Both work.", /this turn goes on/);
    assert.match(yield call("Write", { file_path: join(box.project, "fix.js"), content: "" }), /changes nothing/);
    report = yield assayCall("next");
  });

  assert.match(claude.questions[0].reason, /Also runs: node server\.js/);
  assert.match(report, /1\. Holds: Thing 1[^]*2\. Not shown: Thing 2[^]*no such thing/);
  assert.equal((await chainOf(box)).state, "unproven");
  const [first, second] = evidenceIn(report);
  assert.match(read(first, "api.log"), /GET \/greeting: 200\nHello/);
  assert.match(read(second, "api.log"), /GET \/missing: 404/);
  assert.doesNotMatch(read(first, "app.log"), /not-for-the-evidence/);
  assert.equal(isRunning(Number(read(first, "app.log").match(/pid (\d+)/)[1])), false);
  assert.equal(box.git("status", "--short"), "");
});

Deno.test("a check of the running app proves a chain's criterion, and a fresh look at the receipt repeats it", async () => {
  await using played = await project({ files: APP });
  const { box, claude } = played;
  const check = "with_app && api GET /greeting | grep -q Bonjour";
  const turn = await claude.say("Greet in French", function* () {
    const criteria = [{ text: "It says Bonjour", check }];
    yield assayCall("plan", { title: "French", criteria });
    yield* writing(box, { "server.js": server("Bonjour") });
    yield* following();
  });

  await assertProven(box, turn);
  assert.match(
    (await chainOf(box)).obligations.find(({ id }) => id === "criterion-1-can-fail").detail,
    /fails without/,
  );
  box.commit();
  const unconfirmed = await box.assay(["verify", "--command", check]);
  assert.match(unconfirmed.stderr, /confirm its recipe too: `node server\.js`/);
  const { code, stdout, stderr } = await box.assay(["verify", "--command", check, "--command", "node server.js"]);
  assert.equal(code, 0, stdout + stderr);
});

Deno.test("a page is read after its scripts have run", { ignore: lacks("chromium", "--version") }, async () => {
  await using chain = await openChain({ files: APP, plan: verifying(["page / | grep -q Total", "page /missing"]) });
  const report = await chain.next();

  assert.match(report, /1\. Holds[^]*2\. Not shown[^]*answered 404/);
  assert.ok(readdirSync(evidenceIn(report)[0]).includes("page-.png"));
});

Deno.test("a worker, a command line and a custom driver are exercised, and the recipe's stop always runs", async () => {
  const files = {
    "worker.sh": "echo up; until [ -s $APP_TMP/job ]; do sleep 0.1; done; echo done: $(cat $APP_TMP/job)\n",
  };
  const app = { start: "sh worker.sh", ready: "grep -q up $APP_LOG", stop: "touch $EVIDENCE/stopped", driver: "test" };
  const checks = ["echo tea >$APP_TMP/job && logged 'done: tea'", "drive 'a b' = 'a b'", "drive a = b", "logged no 0"];
  await using chain = await openChain({ files, plan: verifying(checks, app) });
  const report = await chain.next();

  assert.deepEqual(report.match(/Holds|Not shown/g), ["Holds", "Holds", "Not shown", "Not shown"]);
  assert.deepEqual(evidenceIn(report).map((folder) => existsSync(join(folder, "stopped"))), [true, true, true, true]);
});

Deno.test("an app that does not come up fails its check with the cause", async () => {
  for (
    const [app, cause] of [
      [{ start: "echo no database; exit 3" }, /`start` ended with exit code 3[^]*no database/],
      [{ start: "sleep 600", readySeconds: 0.2 }, /not ready after 0.2 s/],
      [{ setup: "false" }, /`setup` failed/],
    ]
  ) {
    await using chain = await openChain({ files: QUICK.files, plan: verifying(["true"], app) });
    assert.match(await chain.next(), cause);
  }
});

Deno.test("a check does not hold if the app crashes under it", async () => {
  const app = {
    start: "echo $$ >$APP_TMP/pid; until [ -e $APP_TMP/job ]; do sleep 0.1; done; exit 4",
    ready: "test -s $APP_TMP/pid",
  };
  const check = "touch $APP_TMP/job && while kill -0 $(cat $APP_TMP/pid); do sleep 0.1; done";
  await using chain = await openChain({ files: QUICK.files, plan: verifying([check], app) });
  assert.match(await chain.next(), /Not shown[^]*crashed meanwhile, with exit code 4/);
});

Deno.test("a recipe passes the guards, and a misspelt one is refused", async () => {
  await using box = await sandbox();
  await using self = await session(box);

  assert.match((await self.plan(verifying(["true"], { stop: "assay uninstall" }))).reason, /cannot be pinned/);
  assert.match((await self.plan(verifying(["true"], { strat: "true" }))).reason, /details\.app[^]*strat/);
  const appless = { ...verifying([]), criteria: [{ text: "It is closed", check: "! api GET /admin" }] };
  assert.match((await self.plan(appless)).reason, /has to begin with `with_app &&`/);
});

Deno.test("verifying beside an open chain leaves that chain as it was", async () => {
  await using chain = await openChain();
  const { id } = await chain.status();
  await chain.plan(verifying(["grep -q four app.txt"]));

  assert.match(await chain.next(), /1\. Holds/);
  assert.deepEqual([(await chain.status()).id, (await chain.status()).state], [id, "open"]);
  assert.match(await chain.finish(), /is proven/);
});

Deno.test("a large binary body reaches the check whole, and stays out of the log", async () => {
  const checks = ["test $(api GET /large | wc -c) = 30000000", "api GET /large | grep -qa a", "api HEAD /greeting"];
  await using chain = await openChain({ files: APP, plan: verifying(checks) });
  const report = await chain.next();

  assert.deepEqual(report.match(/Holds|Not shown/g), ["Holds", "Holds", "Holds"]);
  assert.equal(read(evidenceIn(report)[0], "api.log"), "GET /large: 200\n(binary)\n(30000000 bytes in all)\n\n");
});

Deno.test("an app may have a port of its own, but what has that port already is not taken for it", async () => {
  // Below the range from which the system hands out ports, so that no other test gets it meanwhile.
  const port = 20_000 + Deno.pid % 10_000;
  const stale = Deno.serve({ hostname: "127.0.0.1", port, onListen() {} }, () => new Response("Hello"));
  const app = { start: `PORT=${port} node server.js`, ready: `curl -fs http://localhost:${port}/greeting` };
  await using chain = await openChain({ files: APP, plan: verifying(["api GET /greeting | grep -q Hello"], app) });

  assert.match(await chain.next().finally(() => stale.shutdown()), /Port \d+ is in use already/);
  assert.match(await chain.next(), /1\. Holds/);
});

Deno.test("a check that passed under one recipe runs again under another", async () => {
  const plan = (driver) => ({
    ...QUICK.plan,
    criteria: [{ text: "It says four", check: "with_app && drive four app.txt" }],
    details: { app: { driver } },
  });
  await using chain = await openChain({ ...QUICK, plan: plan("grep -q") });
  assert.match(await chain.finish(), /is proven/);
  await chain.plan(plan("false"));
  assert.match(await chain.next(), /drive four app.txt`: failed/);
});
