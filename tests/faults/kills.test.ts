import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { isRunning } from "../../src/core/process.ts";
import { REVIEWER, session } from "../support/chain.ts";
import { addressOf, processes, until } from "../support/daemon.ts";
import { databaseOf, factsOf, faultBox, rows } from "./support.ts";

const KILLS = 200;
const DICE = await fc.sample(fc.noBias(fc.nat(999)), { seed: 20270102, numRuns: 5000 });

/** It always leaves a process behind. When held, it adds one that ignores SIGTERM and one in a group of its own. */
const SUITE = `linger() { exec -a "$HOME/test-process" sleep 900; }
linger &
test -e "$HOME/hold" || exit 0
(trap '' TERM; linger) &
set -m
linger &
touch "$HOME/begun"
wait
`;

/** Runs the steps of a session, and kills the daemon during most of them. The seed picks which, and how far in. */
class Killer {
  kills = 0;
  #dice = [...DICE];
  #durations = new Map();
  #stored = [];

  constructor(private box) {}

  /** `act` returns whether Assay acknowledged the step; if so, a fact that matches `promised` must be stored. */
  async step(name, act, promised) {
    for (let failures = 0;;) {
      const kills = this.kills < KILLS && this.#dice.pop() < 750;
      if (kills) await this.awaken();
      const started = performance.now(), acting = act();
      if (kills) {
        // Shares above 1 mean straight after the answer.
        await Promise.race([acting, this.#pause((this.#durations.get(name) ?? 20) * this.#dice.pop() / 800, acting)]);
        await this.kill();
      }
      const acknowledged = await acting;
      if (!kills) this.#durations.set(name, performance.now() - started);
      const facts = this.#check();
      if (acknowledged === true) {
        return promised && assert.ok(facts.some(promised), `${name} was acknowledged, and lost`);
      }
      assert.ok(kills || ++failures < 2, `${name} fails with no kill: ${acknowledged}`);
    }
  }

  #pause(ms, acting) {
    const done = new AbortController();
    acting.finally(() => done.abort()).catch(() => {});
    return sleep(ms, undefined, { signal: done.signal }).catch(() => {});
  }

  async awaken() {
    if (isRunning(addressOf(this.box)?.pid)) return;
    assert.equal((await this.box.hook("Notification", { session_id: "other" })).stdout, "");
  }

  async kill() {
    const { pid } = addressOf(this.box);
    Deno.kill(pid, "SIGKILL");
    this.kills++;
    for (const end = Date.now() + 60_000; isRunning(pid); await sleep(2)) assert.ok(Date.now() < end);
  }

  /** Nothing that was stored before has gone or changed. Returns the facts of the latest chain. */
  #check() {
    const stored = factsOf(this.box);
    assert.deepEqual(stored.slice(0, this.#stored.length), this.#stored);
    this.#stored = stored;
    return stored.filter(({ chain }) => chain === stored.at(-1).chain).map(({ body }) => JSON.parse(body));
  }
}

const answered = (pattern) => ({ text, reason, isError }) =>
  isError === false && pattern.test(text) || (text ?? reason);
const heard = ({ notice }) => !notice?.includes("without its daemon") || notice;

async function review(self, killer, number) {
  const tool_use_id = `spawn-${number}`, agent = { agent_id: `agent-${number}`, agent_type: REVIEWER };
  const tool = { tool_name: "Agent", tool_input: { subagent_type: REVIEWER, prompt: "Review" }, tool_use_id };
  const finding = { severity: "suggestion", path: "app.txt", line: 1, quote: "one", claim: `Remark ${number}` };
  await killer.step(
    "spawn",
    () => self.hook("PreToolUse", tool).then(({ verdict, stdout }) => verdict === "allow" || stdout),
    (fact) => fact.type === "spawned" && fact.spawn === tool_use_id,
  );
  await killer.step(
    "start",
    () => self.hook("SubagentStart", agent).then(heard),
    (fact) => fact.type === "bound" && fact.agent === agent.agent_id,
  );
  await killer.step(
    "report",
    () => self.call("report", { findings: [finding] }, agent).then(answered(/^Filed 1/)),
    (fact) => fact.type === "reported" && fact.findings[0].claim === finding.claim,
  );
  await killer.step(
    "end",
    () => self.hook("SubagentStop", agent).then(heard),
    (fact) => fact.type === "finished" && fact.spawn === tool_use_id,
  );
}

async function killDuringSuite(box, self, killer) {
  box.write({ hold: "" }, box.home);
  const answer = self.next();
  await until(() => existsSync(join(box.home, "begun")), "the suite runs");
  await killer.kill();
  assert.match(await answer, /did not finish/);
  for (const name of ["hold", "begun"]) rmSync(join(box.home, name));
}

async function playChain(box, self, killer, number) {
  const line = `line-${number}.`, path = `file-${number}.txt`, title = `Add ${line}`;
  const plan = { title, suite: "bash suite.sh", criteria: [{ text: title, check: `grep -q ${line} ${path}` }] };
  await killer.step("plan", () => self.plan(plan).then(answered(/./)), (fact) => fact.plan?.title === title);
  await killer.step(
    "write",
    () => box.before("Write", { file_path: join(box.project, path), content: line }).then(heard),
    (fact) => fact.type === "written" && fact.path === path,
  );
  box.write({ [path]: `${line}\n` });
  if (killer.kills < KILLS) await killDuringSuite(box, self, killer);
  const next = (name, input, pattern, promised) =>
    killer.step(name, () => self.call("next", input).then(answered(pattern)), promised);
  await next("runs", {}, /Spawn \d/, (fact) => fact.type === "ran" && fact.run.where === "scratch");
  const { round } = JSON.parse(factsOf(box).findLast(({ body }) => body.startsWith('{"type":"round"')).body);
  for (const seat of round.seats.keys()) await review(self, killer, `${number}-${seat}`);
  await next(
    "note",
    { note: "Nothing to add." },
    /proven/,
    (fact) => fact.type === "concluded" && fact.state === "proven",
  );
  box.commit(title);
  await killer.step("stop", () => self.stop().then(heard), (fact) => fact.type === "ended" && fact.how === "delivered");
}

Deno.test(`${KILLS} kills at random points of chains lose no acknowledged fact, and orphan no test process`, async () => {
  await using box = await faultBox({ files: { "app.txt": "one\n", "suite.sh": SUITE } });
  await using self = await session(box);
  const killer = new Killer(box);
  let chains = 0;
  while (killer.kills < KILLS) await playChain(box, self, killer, ++chains);

  assert.deepEqual(rows(databaseOf(box), "SELECT count(*) AS chains, sum(live) AS live FROM chains"), [{
    chains,
    live: 0,
  }]);
  assert.deepEqual(rows(databaseOf(box), "PRAGMA integrity_check"), [{ integrity_check: "ok" }]);
  assert.equal((await box.assay(["verify"])).code, 0);
  assert.equal(box.git("status", "--porcelain"), "");
  const left = () => processes().filter(({ command }) => command.startsWith(`${box.home}/test-process`));
  await until(() => left().length === 0, () => `these have ended: ${JSON.stringify(left())}`);
});
