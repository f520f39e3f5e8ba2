import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { isRunning } from "../../src/core/process.ts";
import { visitor } from "../page/support.ts";
import { PLAN, PROJECT, WORK } from "../support/chain.ts";
import { assayCall, call, clientEnv } from "../support/client.ts";
import { addressOf, until, untilGone } from "../support/daemon.ts";
import { lacksClient, serveForge } from "../support/forge.ts";
import { following, writing } from "../support/implementer.ts";
import { serveModel } from "../support/model.ts";
import { sandbox } from "../support/sandbox.ts";
import { pinnedTool } from "../support/tools.ts";

const TERMS = ["--suite", PLAN.suite, "--check", PLAN.criteria[0].check];
const test = (name, body) => Deno.test(name, { ignore: lacksClient("github") }, body);

/** A project with a forge, the real client on PATH, and a scripted model for it. */
async function workshop(config = {}, kind = "github") {
  const stack = new AsyncDisposableStack();
  const box = await sandbox({ files: PROJECT }), model = serveModel(), forge = serveForge(box, kind);
  for (const part of [model, forge, box]) stack.use(part);
  mkdirSync(join(box.home, "bin"));
  symlinkSync(await pinnedTool("claude"), join(box.home, "bin/claude"));
  box.write({ "config.json": { autopilot: { quietSeconds: 0 }, ...config } }, box.state);
  forge.ci = () => [{ name: "test", state: "passed" }];
  const env = { ...clientEnv(box, model), PATH: `${box.home}/bin:${box.env.PATH}` };
  const work = (...args) => box.json(["work", ...args], { env });
  return {
    box,
    model,
    forge,
    env,
    work,
    add: async (title) => (await box.json(["feature", "add", title, "--criterion", PLAN.criteria[0].text])).key,
    /** Where the latest order's worker writes. */
    place: async () => ({ project: (await work("list")).at(-1).worktree }),
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  };
}

/** A worker that goes no further until the test lets it. */
function stalled() {
  const [reached, release] = [Promise.withResolvers(), Promise.withResolvers()];
  return {
    reached: reached.promise,
    here: () => (reached.resolve(), release.promise),
    [Symbol.dispose]: release.resolve,
  };
}

function workerPid(box, { session }) {
  const folder = join(box.home, ".claude/sessions");
  return [...Deno.readDirSync(folder)].filter(({ name }) => /^\d+\.json$/.test(name))
    .map(({ name }) => JSON.parse(readFileSync(join(folder, name), "utf8")))
    .find(({ sessionId }) => sessionId === session).pid;
}

test("a work order goes from one approval to a pull request, within its tool list", async () => {
  await using shop = await workshop();
  const { box, model, forge } = shop, key = await shop.add("Add double");
  const unapproved = await box.assay(["work", key, ...TERMS], { env: shop.env });
  assert.equal(unapproved.code, 2);
  assert.match(
    unapproved.stderr,
    /Suite: node --test[^]*pushes to origin work-[^]*may use: Bash\(node --test\)[^]*--yes/,
  );
  assert.deepEqual(await shop.work("list"), []);

  model.follow(async function* (prompt) {
    assert.match(prompt, /double\(n\) is twice n/);
    assert.match(yield call("Bash", { command: "node -e 'console.log(6 * 7)'" }), /approval|permission/i);
    assert.match(yield call("Write", { file_path: join(box.project, "stray.txt"), content: "" }), /permission/i);
    assert.match(yield assayCall("plan", { ...PLAN, suite: "true" }), /Amend/);
    yield assayCall("next");
    yield* writing(await shop.place(), WORK);
    assert.match(yield call("Bash", { command: "node --test" }), /pass 2/);
    yield* following();
  });
  const order = await shop.work(key, ...TERMS, "--yes");
  model.throwFaults();

  assert.equal(order.state, "ready", order.question);
  assert.deepEqual(forge.pulls.map(({ branch, state }) => [branch, state]), [[order.branch, "open"]]);
  assert.match(forge.git("show", `${order.branch}:src/math.js`), /double/);
  assert.ok(order.stages.some(({ stage }) => stage === "reviewing"));
  assert.equal((await box.json(["receipt", order.branch])).plan.suite, PLAN.suite);
  assert.equal(box.git("status", "--short", "--", "src", "test", "stray.txt"), "");
  assert.equal(existsSync(order.worktree), false);
});

Deno.test("on GitLab, with Assay installed, an order gets its dependencies and its uncommitted feature", {
  ignore: lacksClient("gitlab"),
}, async () => {
  await using shop = await workshop({ zen: true }, "gitlab");
  const { box, model, forge, env } = shop, library = "node_modules/two/index.js";
  await shop.add("Something else");
  box.write({ ".gitignore": "node_modules\n", [library]: "module.exports = 2;\n" });
  box.commit();
  box.git("push", "-q", "origin", "main");
  assert.equal((await box.assay(["install"], { env })).code, 0);
  const key = await shop.add("Add double");
  assert.match((await box.assay(["work", key, ...TERMS], { env })).stderr, /will lack node_modules.*--setup/);
  assert.match((await shop.work(key, ...TERMS, "--setup", "false", "--yes")).question, /setup command failed/);
  assert.match((await box.assay(["uninstall"], { env })).stdout, /Worktrees of work orders stay in \S+\.assay-work/);
  assert.equal((await box.assay(["install"], { env })).code, 0);

  model.follow(async function* (prompt) {
    assert.equal(prompt.match(/Zen replies are on/g).length, 1, "each hook fires once");
    const code = `import two from "two";\n${WORK["src/math.js"].replace("* 2", "* two")}`;
    yield* writing(await shop.place(), { ...WORK, "src/math.js": code });
    yield* following();
  });
  const order = await shop.work("retry", key, "--setup", `cp -R '${box.project}/node_modules' .`);
  model.throwFaults();

  assert.equal(order.state, "ready", order.question);
  assert.deepEqual(forge.git("diff", "--name-only", "main", order.branch).split("\n"), [
    `.assay/features/${key}.yaml`,
    ...Object.keys(WORK),
  ]);
  assert.match(forge.git("grep", "-h", '"type":"proof"', "refs/notes/assay"), new RegExp(key));
  assert.equal(existsSync(order.worktree), false);
});

test("a worker's word does not make an order ready, and its question gets the person's answer", async () => {
  await using shop = await workshop();
  const { model, forge } = shop, key = await shop.add("Add double");
  model.follow([assayCall("next"), "It is ready for merge.", "Should a string be doubled too?"]);
  const blocked = await shop.work(key, ...TERMS, "--yes");

  assert.equal(blocked.state, "blocked");
  assert.match(blocked.question, /Should a string be doubled too\?\nUnmet: change/);
  assert.deepEqual(forge.pulls, []);
  assert.match(
    await (await visitor(shop.box)).html("/"),
    new RegExp(`Blocked.*?/chains/${blocked.chain}[^]*?Should a string be doubled too[^]*assay work retry ${key}`),
  );
  assert.match((await shop.box.assay(["work", key, ...TERMS, "--yes"])).stderr, /assay work retry/);

  model.follow(async function* (prompt) {
    assert.match(prompt, /Numbers only/);
    yield* writing(await shop.place(), WORK);
    yield* following();
  });
  assert.equal((await shop.work("retry", key, "--answer", "Numbers only")).state, "ready");
  model.throwFaults();
});

for (const victim of ["worker", "daemon"]) {
  test(`an order whose ${victim} is killed midway goes on with the same branch and chain`, async () => {
    await using shop = await workshop();
    using stall = stalled();
    const { box, model, forge } = shop, key = await shop.add("Add double");
    model.follow(async function* () {
      yield* writing(await shop.place(), WORK);
      await stall.here();
    });
    await shop.work(key, ...TERMS, "--yes", "--detach");
    await stall.reached;
    const running = await shop.work("show", key), worker = workerPid(box, running);
    Deno.kill(victim === "worker" ? worker : addressOf(box).pid, "SIGKILL");
    await untilGone(worker);

    assert.equal((await shop.work("show", key, "--follow")).state, "blocked");
    model.follow(following);
    const order = await shop.work("retry", key);
    assert.equal(order.state, "ready", order.question);
    assert.deepEqual([order.branch, order.chain, order.attempts], [running.branch, running.chain, 2]);
    assert.equal(forge.pulls.length, 1);
  });
}

test("the queue keeps to its limit, and a cancel ends the worker and lets the next one start", async () => {
  await using shop = await workshop({ work: { concurrency: 1 } });
  using stall = stalled();
  const { box, model } = shop, keys = [await shop.add("One"), await shop.add("Two")];
  model.follow([stall.here]);
  for (const key of keys) await shop.work(key, ...TERMS, "--yes", "--detach");
  await stall.reached;
  const orders = await shop.work("list"), worker = workerPid(box, orders[0]);
  assert.deepEqual(orders.map(({ state }) => state), ["running", "queued"]);
  assert.match(await (await visitor(box)).html("/"), /Work orders.*>One<.*>(preparing|building)<.*>Two<.*>queued</);

  model.follow(["Which one?"]);
  assert.equal((await shop.work("cancel", keys[0])).state, "cancelled");
  await until(() => !isRunning(worker));
  assert.match((await shop.work("show", keys[1], "--follow")).question, /Which one\?/);
  assert.ok(existsSync(orders[0].worktree));
});

test("an order ends when its turns, its time or its lease run out", async () => {
  await using shop = await workshop();
  using stall = stalled();
  const order = async (title, ...budget) =>
    (await shop.work(await shop.add(title), ...TERMS, "--yes", ...budget)).question;
  shop.model.follow(function* () {
    for (let turn = 0; turn < 50; turn++) yield call("Bash", { command: "git status" });
  });
  assert.match(await order("Chatty", "--turns", "2"), /budget of 2 turns is used up/);
  shop.model.follow([stall.here]);
  assert.match(await order("Slow", "--minutes", "0.02"), /budget of 0.02 minutes is used up/);
  shop.box.write({ "config.json": { work: { leaseMinutes: 0.02 } } }, shop.box.state);
  assert.match(await order("Silent"), /lease ran out/);
});

test("ordering is a person's command, and a pinned command passes the guards", async () => {
  await using shop = await workshop();
  const key = await shop.add("Add double");

  assert.equal((await shop.box.before("Bash", { command: `assay work ${key} --yes` })).verdict, "deny");
  assert.match(
    (await shop.box.assay(["work", key, ...TERMS, "--setup", "assay uninstall"])).stderr,
    /cannot be pinned/,
  );
  assert.match((await shop.box.assay(["work", key])).stderr, /--suite/);
});
