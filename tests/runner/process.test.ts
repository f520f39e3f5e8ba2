import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { Refusal } from "../../src/core/errors.ts";
import { Lines } from "../../src/runner/lines.ts";
import { openChain, QUICK } from "../support/chain.ts";
import { eventually, folder, isAlive } from "./support.ts";

const STUBBORN = "(trap '' TERM; exec sleep 300) & echo $! > ../pid.new; mv ../pid.new ../pid";
const childIn = (home) => readFileSync(join(home, "pid"), "utf8");

Deno.test("a command gets exactly the given environment, no input, and one log", async () => {
  using place = folder();
  const result = await place.run('echo "$GIVEN/$USER"; cat; echo err >&2; exit 3', { env: { GIVEN: "yes" } });
  assert.deepEqual([result.ending, result.exitCode, result.tail, result.tests], ["exited", 3, "yes/\nerr", undefined]);
});

Deno.test("a pipe cannot hide a failure, and a syntax error is shown", async () => {
  using place = folder();
  assert.equal((await place.run("false | tail -n 1")).exitCode, 1);
  assert.match((await place.run("if then")).tail, /syntax error/);
  assert.equal((await place.run("sleep 0 & wait # done")).exitCode, 0);
  await assert.rejects(place.run("true", { cwd: join(place.root, "gone") }), Refusal);
});

Deno.test("a child left behind neither holds the run nor survives it", async () => {
  using place = folder();
  assert.equal((await place.run(STUBBORN)).exitCode, 0);
  await eventually(() => !isAlive(childIn(place.home)));
});

Deno.test("a child that left the group cannot hold the run either", async () => {
  using place = folder();
  const { exitCode, tail } = await place.run("set -m; sleep 300 & echo $!");
  Deno.kill(Number(tail), "SIGKILL");
  assert.equal(exitCode, 0);
});

Deno.test("a timeout ends even a command that ignores it", async () => {
  using place = folder();
  const { ending, exitCode } = await place.run("trap '' TERM; sleep 300", { timeoutMs: 300 });
  assert.deepEqual([ending, exitCode], ["timeout", null]);
});

Deno.test("cancelling also ends a child that made a group of its own", async () => {
  using place = folder();
  const controller = new AbortController();
  const result = place.run(`set -m; ${STUBBORN}; wait`, { signal: controller.signal });
  await eventually(() => existsSync(join(place.home, "pid")));
  controller.abort();
  await result;
  await eventually(() => !isAlive(childIn(place.home)));
});

Deno.test("a long run reports its last line, and cancelling it ends the whole group", async () => {
  using place = folder();
  const controller = new AbortController(), { signal } = controller;
  const onProgress = (_, line) => line === "halfway" && controller.abort();
  const { ending } = await place.run(`${STUBBORN}; printf 'one\\nhalfway'; wait`, { signal, onProgress });
  assert.equal(ending, "cancelled");
  await eventually(() => !isAlive(childIn(place.home)));
  assert.equal((await place.run("touch ran", { signal })).ending, "cancelled");
  assert.ok(!existsSync(join(place.root, "ran")));
});

Deno.test("killing the daemon ends the suite that it was running", async () => {
  await using chain = await openChain({ ...QUICK, plan: { ...QUICK.plan, suite: `${STUBBORN}; wait` } });
  const { daemon } = await chain.box.json(["status"]), answered = chain.next();
  await eventually(() => existsSync(join(chain.box.home, "pid")));
  Deno.kill(daemon.pid, "SIGKILL");
  await eventually(() => !isAlive(childIn(chain.box.home)));
  await answered;
});

Deno.test("the tail of a huge log is small, and shows the failure rather than the passes after it", async () => {
  using place = folder();
  const { tail } = await place.run(
    `printf '\\033[31mAssertionError: 1 != 2\\033[0m\\n  at sum.js:3\\n'; seq 100000 | sed 's/^/✔ case /'; ` +
      "seq 5000; head -c 20000000 /dev/zero | tr '\\0' x; printf '\\n10%%\\r100%%\\nthe end'; exit 1",
  );
  assert.ok(tail.length < 5000);
  assert.match(tail, /^AssertionError: 1 != 2\n {2}at sum.js:3\n[^✔]*\n100%\nthe end$/);
});

Deno.test("credentials from the environment are masked in the tail", async () => {
  using place = folder();
  const { tail } = await place.run('echo "sent $SHOP_TOKEN"', { env: { SHOP_TOKEN: "correct-horse" } });
  assert.equal(tail, "sent [$SHOP_TOKEN]");
});

Deno.test("lines do not depend on how the output was cut into chunks", async () => {
  const linesOf = (chunks) => {
    const found = [], lines = new Lines((line) => found.push(line));
    chunks.forEach((chunk) => lines.write(chunk));
    lines.end();
    return found;
  };
  const chunk = fc.string({ unit: fc.constantFrom("a", "é", " ", "\n", "\r", "\x1b[", "31m") });
  await fc.assert(
    fc.property(fc.array(chunk), (chunks) => assert.deepEqual(linesOf(chunks), linesOf([chunks.join("")]))),
    {
      seed: 1,
    },
  );
});
