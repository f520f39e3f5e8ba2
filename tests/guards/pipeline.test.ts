import { deepStrictEqual, doesNotMatch, match, ok, strictEqual } from "node:assert";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DEFAULTS } from "../../src/config/config.ts";
import { KEPT_DECISIONS, listDecisions, logDecisions } from "../../src/guards/history/decisions.ts";
import { judge, verdictOf } from "../../src/guards/pipeline.ts";
import { openStore } from "../../src/store/store.ts";
import { sandbox } from "../support/sandbox.ts";
import { fakeSecret } from "../support/secrets.ts";
import { expectVerdicts } from "./fixture.ts";

const CONTEXT = { cwd: "/", home: "/home/a", config: DEFAULTS, sessionId: "s" };
const LS = { tool: "Bash", input: { command: "ls" } };
const saying = (name, verdict) => ({ name, check: () => Promise.resolve({ verdict, reason: `${name} says so` }) });

Deno.test("a denial beats a question, and a person who is asked sees every question", async () => {
  const verdict = async (...guards) => verdictOf((await judge(LS, CONTEXT, guards)).objections);
  deepStrictEqual(await verdict(saying("a", "ask"), saying("b", "deny")), {
    verdict: "deny",
    reason: "Assay (b): b says so",
  });
  match((await verdict(saying("a", "ask"), saying("b", "ask"))).reason, /a says so\n.*b says so/);
});

Deno.test("a guard that fails asks about a call that can change things, and lets a read go on", async () => {
  const broken = { name: "broken", check: () => Promise.reject(new Error("git is missing")) };
  match(verdictOf((await judge(LS, CONTEXT, [broken])).objections).reason, /could not be checked: git is missing/);
  strictEqual((await judge(LS, CONTEXT, [broken, saying("b", "deny")])).objections[0].verdict, "deny");
  const read = await judge({ tool: "Read", input: { file_path: "/a" } }, CONTEXT, [broken]);
  deepStrictEqual([read.objections.length, read.faults.length], [0, 1]);
});

Deno.test("a command that cannot be parsed gets a question that says so", async () => {
  await using box = await sandbox();
  const { verdict, reason } = await box.before("Bash", { command: "echo 'unclosed" });
  strictEqual(verdict, "ask");
  match(reason, /cannot be parsed/);
  await expectVerdicts(box, "pass", [["Bash", {}], ["Edit", { file_path: 3 }], ["mcp__a__write_file", { path: null }]]);
});

Deno.test("the same guards answer when the state folder is unusable", async () => {
  await using box = await sandbox();
  writeFileSync(box.state, "not a folder");
  await expectVerdicts(box, "ask skipped-checks", ["git commit -n"]);
  await expectVerdicts(box, "deny own-state", ["assay off"]);
  await expectVerdicts(box, "pass", ["git push"]);
  deepStrictEqual((await box.json(["explain", "git commit -n"])).guards, ["skipped-checks"]);
  box.write({ ".claude/settings.json": { disableAllHooks: true } });
  strictEqual(
    (await box.hook("ConfigChange", { file_path: join(box.project, ".claude/settings.json") })).verdict,
    "block",
  );
});

Deno.test("assay explain gives the verdict and its reason, and neither runs nor logs the command", async () => {
  await using box = await sandbox();
  const stopped = await box.assay(["explain", "touch ran && git commit --no-verify"]);
  strictEqual(stopped.code, 1);
  match(stopped.stdout, /^ask: Assay \(skipped-checks\): --no-verify[^]*create .*\/ran/);
  strictEqual((await box.assay(["explain", "npm test"])).code, 0);
  deepStrictEqual((await box.json(["explain", "cat ~/.assay/assay.db"])).guards, ["own-state"]);
  strictEqual((await box.assay(["explain"])).code, 2);
  strictEqual(box.git("status", "--porcelain"), "");
  deepStrictEqual((await box.json(["log"])).decisions, []);
});

Deno.test("assay log lists what was stopped, and no credential is stored", async () => {
  await using box = await sandbox();
  const token = fakeSecret("github-pat");
  for (const command of ["ls", `GH_TOKEN=${token} git push --no-verify`, `assay off --reason ${token}`]) {
    doesNotMatch((await box.before("Bash", { command })).stdout, new RegExp(token));
  }
  const { decisions } = await box.json(["log"]);
  deepStrictEqual(decisions.map(({ verdict, guard }) => `${verdict} ${guard}`), [
    "ask skipped-checks",
    "deny own-state",
  ]);
  match(
    (await box.assay(["log", "--guard", "skipped-checks"])).stdout,
    /^.*ask +skipped-checks +Bash .*git push --no-verify\n.*\n$/,
  );
  strictEqual((await box.json(["log", "-n", "1"])).decisions[0].guard, "own-state");
  strictEqual((await box.assay(["log", "-n", "many"])).code, 2);
  for (const name of readdirSync(box.state).filter((name) => name.startsWith("assay.db"))) {
    ok(!readFileSync(join(box.state, name)).includes(token));
  }
});

Deno.test("the log keeps only its latest entries", async () => {
  const folder = await Deno.makeTempDir(), store = await openStore(folder);
  const log = (...reasons) =>
    logDecisions(store, reasons.map((reason) => ({ guard: "g", verdict: "ask", reason })), LS, CONTEXT);
  await log("1", "2", "3");
  await store.updateTable("decisions").set({ id: KEPT_DECISIONS }).where("reason", "=", "3").execute();
  await log("4");
  const kept = await listDecisions(store, 10);
  await store.destroy();
  await Deno.remove(folder, { recursive: true });
  deepStrictEqual(kept.map(({ reason }) => reason), ["2", "3", "4"]);
});
