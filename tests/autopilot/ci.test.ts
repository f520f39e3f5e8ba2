// From the pull request to its being ready.
import assert from "node:assert/strict";
import { until } from "../support/daemon.ts";
import { autopilotTest as test, BRANCH } from "../support/forge-chain.ts";
import { FORGES } from "../support/forge.ts";

const READY = /is proven[^]*is ready for a person to review and merge/;
const WORKFLOW = ".github/workflows/ci.yml";

for (const kind of FORGES) {
  const options = { autopilot: { fixes: 1 } };
  test(kind, "failing checks are fixed within the budget", options, async ({ forge, me, begin, revise }) => {
    await begin();
    forge.pageSize = 1;
    let looks = 0;
    forge.ci = (commit) => {
      // The failing job has no entry until the one before it is done.
      if (looks++ < 4) return [{ name: "lint", state: "passed" }, { name: "CI", group: true, state: "pending" }];
      const state = forge.git("show", `${commit}:app.txt`).includes("right") ? "passed" : "failed";
      return [{ name: "lint", state: "passed" }, { name: "e2e", state, log: "\x1b[31mError: wrong word\x1b[0m" }];
    };
    assert.match(await me.finish(), /CI: e2e failed on \w+\. Fix.*1 fix left[^]*\nError: wrong word/);
    assert.match((await me.stop()).context, /e2e failed/);
    assert.match(await revise("wrong"), /budget for fixes is used up/);
    const pushed = forge.tip(BRANCH);
    await assert.rejects(revise("right"), /budget for fixes is used up/);
    assert.equal(forge.tip(BRANCH), pushed);
    assert.match((await me.decide("confirm", "ci-budget")).reason, /one more fix/);
    assert.match(await me.finish(), READY);
    assert.equal(forge.pulls.length, 1);
    assert.match(forge.pulls[0].body, new RegExp(`2 checks passed on ${forge.tip(BRANCH).slice(0, 12)}: lint, e2e`));
  });

  test(kind, "a suite left to CI counts only as passed on that commit", {}, async (scene) => {
    const { box, forge, me, begin, revise } = scene;
    assert.match(await begin({ suiteInCi: ["test"] }, { suite: "exit 7" }), /suite runs only in CI, as: test/);
    forge.ci = () => [{ name: "lint", state: "passed" }, { name: "test", state: "skipped" }];
    assert.match(await me.finish(), /Blocked.*test has to pass, but did not run \(passed: lint\)/);
    assert.match(forge.pulls[0].body, /Open, not proven[^]*left to CI, as `test`/);
    assert.equal((await box.assay(["verify"])).code, 1);

    const first = forge.tip(BRANCH);
    forge.ci = (commit) => commit === first ? [{ name: "test", state: "passed" }] : [];
    assert.match(await me.next(), READY);
    assert.match((await box.assay(["verify"])).stdout, /is verified/);
    assert.match(await revise("five"), /test has to pass, but did not run/);
    assert.equal((await me.obligation("suite")).status, "unmet");
  });
}

test("github", "CI that fails is not fixed by removing it", { files: { [WORKFLOW]: "on: push\n" } }, async (scene) => {
  const { forge, me, begin, revise } = scene;
  await begin();
  forge.ci = () => [{ name: "outside", status: true, state: "failed", log: "Too slow" }];
  assert.match(await me.finish(), /outside failed[^]*Too slow/);
  forge.ci = () => [];
  assert.match(await revise("five"), /outside has to pass, but did not run/);
  const pushed = forge.tip(BRANCH);
  assert.match(await revise("five", { [WORKFLOW]: "on: release\n" }), /rewrites the CI that judges it/);
  assert.equal(forge.tip(BRANCH), pushed);
  assert.match((await me.decide("confirm", "ci-setup")).reason, /workflows\/ci.yml/);
  assert.match(await me.next(), READY);
});

const PATIENT = { autopilot: { quietSeconds: 3600 } };
test("github", "green is not believed at first sight, and the wait can be cancelled", PATIENT, async (scene) => {
  const { forge, me, begin } = scene;
  await begin();
  forge.ci = () => [{ name: "quick", state: "passed" }];
  me.finish();
  await until(() => JSON.stringify(me.mcp.notifications).includes("watching for late checks"), "it has seen green");
  me.mcp.cancelLast();
  forge.ci = () => [{ name: "quick", state: "passed" }, { name: "late", state: "failed" }];
  assert.match(await me.next(), /late failed[^]*log cannot be read/);
});

test(
  "gitlab",
  "slow, held and conflicting requests say what they need",
  { autopilot: { waitSeconds: 0.001 } },
  async (scene) => {
    const { forge, me, begin } = scene;
    await begin();
    forge.ci = () => [{ name: "test", state: "pending" }];
    assert.match(await me.finish(), /Blocked. CI has no result.*still running: test/);
    forge.ci = () => [{ name: "test", state: "held" }];
    assert.match(await me.next(), /a person has to start or approve test/);
    forge.pulls[0].conflicts = true;
    assert.match(await me.next(), /conflicts with main. Run `git pull --no-rebase --no-edit origin main`/);
    forge.pulls[0].conflicts = false;
    forge.ci = () => [{ name: "test", state: "failed" }];
    assert.match(await me.next(), /test failed/);
    await me.decide("waive", "ci");
    assert.match(await me.next(), /is waived/);
    assert.match(forge.pulls[0].body, /Waived, not proven[^]*ci \(waived\): test failed/);
  },
);

test("github", "a commit that tells CI to skip it is not ready", {}, async ({ box, forge, me, begin }) => {
  await begin();
  box.commit("Add four [skip ci]");
  assert.match(await me.finish(), /No check ran, as the message of \w+ says \[skip ci\]/);
  box.commit("Run CI");
  forge.ci = () => [{ name: "test", state: "passed" }];
  assert.match(await me.next(), READY);
  assert.equal(forge.tip(BRANCH), box.git("rev-parse", "HEAD"));
});

test("github", "the session's switch leaves the suite to CI, until a plan says otherwise", {}, async ({ me, plan }) => {
  await me.do("mode", { suiteInCi: ["test"] });
  assert.match((await plan()).reason, /suite runs only in CI, as: test/);
  assert.match((await plan()).reason, /^Amend[^]*suite runs only in CI/);
  assert.doesNotMatch((await plan({ suiteInCi: [] })).reason, /only in CI/);
});

for (const kind of FORGES) {
  test(kind, "a check that a merge requires has to appear", {}, async ({ forge, me, begin }) => {
    await begin();
    forge.required = ["test", "scan"];
    assert.match(await me.finish(), /Blocked.*a merge requires (test, scan|pipeline), which has not appeared/);
    assert.match((await me.stop()).notice, /waits for your answer, and is proven here, but not delivered/);
    forge.ci = () => [{ name: "test", state: "passed" }, { name: "scan", state: "skipped" }];
    assert.match(await me.next(), READY);
  });
}

test("gitlab", "a child pipeline that fails is not hidden by its trigger job", {}, async ({ forge, me, begin }) => {
  await begin();
  const child = [{ name: "unit", state: "failed", log: "Error: in the child" }];
  forge.ci = () => [{ name: "backend", state: "passed", child }];
  assert.match(await me.finish(), /CI: unit failed[^]*Error: in the child/);
  child[0].state = "passed";
  assert.match(await me.next(), READY);
});

test("github", "a matrix shows the job that failed, and one that may fail holds nothing up", {}, async (scene) => {
  const { forge, me, begin } = scene, others = ["a", "b", "c"];
  await begin();
  forge.ci =
    () => [...others.map((name) => ({ name, state: "cancelled" })), { name: "d", state: "failed", log: "Why" }];
  assert.match(await me.finish(), /--- d .*\nWhy/);
  const passing = [...others, "d"].map((name) => ({ name, state: "passed" }));
  forge.ci = () => [...passing, { name: "nightly", state: "failed" }, { name: "CI", group: true, state: "passed" }];
  assert.match(await me.next(), /allowed to fail: nightly[^]*is ready for a person/);
});

test("github", "a job in the CI that has the suite can verify the receipt by running it", {}, async (scene) => {
  const { box, forge, me, begin } = scene, suite = 'test -z "$BROKEN"', cwd = `${box.home}/job`;
  await begin({ suiteInCi: ["verify"] }, { suite });
  assert.match(await me.finish(), /verify has to pass/);
  box.git("clone", "-q", "-b", BRANCH, forge.repositories.get(forge.repository.path), cwd);
  const job = (env) => box.assay(["verify", "--command", suite], { cwd, env });

  assert.match((await box.assay(["verify"], { cwd })).stdout, /not verified[^]*suite was left to CI/);
  assert.match((await job({ BROKEN: "1" })).stdout, /not verified[^]*it failed/);
  assert.equal((await job()).code, 0);
  forge.ci = () => [{ name: "verify", state: "passed" }];
  assert.match(await me.next(), READY);
  assert.equal((await job()).code, 0);
});
