import { deepStrictEqual, match, strictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { sandbox } from "../support/sandbox.ts";
import { expectVerdicts } from "./fixture.ts";

const SKIPPING = ["git commit --no-verify"];

function ledgerOf(box) {
  using db = new DatabaseSync(join(box.state, "assay.db"), { readOnly: true });
  return db.prepare("SELECT action, subject, channel, reason FROM ledger").all().map((row) =>
    Object.values(row).join("|")
  );
}

Deno.test("a person switches a guard off and on in one step, and the ledger has each change once", async () => {
  await using box = await sandbox();
  box.write({ "config.json": '\ufeff{\r\n  // mine\r\n  "guards.skippedChecks": true,\r\n}\r\n' }, box.state);
  for (const name of ["skipped-checks", "skippedChecks"]) {
    strictEqual((await box.assay(["off", name, "--reason", "Hooks are broken"])).code, 0);
  }
  await expectVerdicts(box, "pass", SKIPPING);
  match(readFileSync(join(box.state, "config.json"), "utf8"), /\/\/ mine/);
  await box.assay(["on", "skipped-checks"]);
  await expectVerdicts(box, "ask skipped-checks", SKIPPING);
  deepStrictEqual(ledgerOf(box), [
    "off|guard skipped-checks|terminal|Hooks are broken",
    "on|guard skipped-checks|terminal|",
  ]);
});

Deno.test("switching everything off and on again brings back what was on before", async () => {
  await using box = await sandbox();
  await box.assay(["off", "--everywhere"]);
  await expectVerdicts(box, "pass", SKIPPING);
  strictEqual((await box.json(["on"])).guards.includes("sibling-checkout"), false);
  await expectVerdicts(box, "ask skipped-checks", SKIPPING);
  await box.assay(["on", "sibling-checkout"]);
  await box.assay(["off", "--everywhere"]);
  strictEqual((await box.json(["on"])).guards.includes("sibling-checkout"), true);
});

Deno.test("a guard switched off in the config file is recorded once, across a restart", async () => {
  await using box = await sandbox();
  await expectVerdicts(box, "ask skipped-checks", SKIPPING);
  box.write({ "config.json": { guards: { skippedChecks: false } } }, box.state);
  await expectVerdicts(box, "pass", [...SKIPPING, ...SKIPPING]);
  await box.assay(["log"]);
  const recorded = [`off|guard skipped-checks|config|edited ${box.state}/config.json`];
  deepStrictEqual(ledgerOf(box), recorded);
  await box.assay(["stop"]);
  await box.assay(["off", "skipped-checks"]);
  deepStrictEqual(ledgerOf(box), recorded);
});

Deno.test("what cannot be switched is refused with the reason", async () => {
  await using box = await sandbox({ files: { ".assay/config.json": { guards: { secrets: true } } } });
  match((await box.assay(["off", "secrets"])).stdout, /project's \.assay\/config\.json keeps secrets on/);
  const fixed = await box.assay(["off", "own-state"]), unknown = await box.assay(["off", "nonsense"]);
  deepStrictEqual([fixed.code, unknown.code], [1, 2]);
  match(fixed.stderr, /cannot be switched/);
  match(unknown.stderr, /Choose from .*skipped-checks/);
  box.write({ "config.json": "{ broken" }, box.state);
  match((await box.assay(["off"])).stderr, /Nothing was switched.*not valid JSON/);
});
