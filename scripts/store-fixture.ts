// `deno run -A scripts/store-fixture.ts N`, after a build and with gh on PATH: plays real chains, and keeps their
// databases and repository as tests/fixtures/store/format-N. A released format's fixture is never made again.
import assert from "node:assert/strict";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import {
  contentOf,
  DATABASES,
  entryOf,
  FIXTURE_HOME,
  FIXTURES,
  moveHome,
  summaryOf,
} from "../tests/faults/stored-formats.ts";
import { QUICK, session } from "../tests/support/chain.ts";
import { until } from "../tests/support/daemon.ts";
import { serveForge } from "../tests/support/forge.ts";
import { sandbox } from "../tests/support/sandbox.ts";

const [format] = Deno.args;
if (!/^\d+$/.test(format ?? "")) throw new Error("Name the format: deno run -A scripts/store-fixture.ts 1");

const finding = { severity: "critical", path: "app.txt", line: 4, quote: "four", claim: "Four is not explained." };
type Session = Awaited<ReturnType<typeof session>>;

/** Each is played on a branch of its name, from finished work on. */
const CHAINS: Record<string, (self: Session) => Promise<unknown>> = {
  proven: (self) => self.finish(),
  async waived(self) {
    await self.next();
    await self.review(() => ({ findings: [finding] }));
    await self.decide("waive", "F1");
    await self.next({ note: "Nothing to add." });
  },
  abandoned: (self) => self.decide("abandon"),
  async open(self) {
    await self.next();
    const reviewer = (await self.spawn())!;
    await reviewer.report([{ ...finding, severity: "suggestion" }]);
    await reviewer.end();
  },
};

await using box = await sandbox({ files: QUICK.files });
async function assay(...args: string[]): Promise<void> {
  const { code, stderr } = await box.assay(args);
  assert.equal(code, 0, stderr);
}

const chains: Record<string, unknown> = {};
for (const [branch, play] of Object.entries(CHAINS)) {
  box.git("switch", "-qc", branch, "main");
  await using self = await session(box, { session_id: `session-${branch}` });
  await self.hook("SessionStart", { source: "startup" });
  await self.prompt(`Add four, on the branch ${branch}`);
  assert.equal((await self.plan(QUICK.plan)).isError, false);
  box.write({ "app.txt": `${QUICK.work["app.txt"]}${branch}\n` });
  await play(self);
  box.commit(QUICK.plan.title);
  await self.stop();
  chains[branch] = summaryOf(await self.status());
  assert.equal((await self.status()).state, branch);
  await self.hook("SessionEnd", { reason: "other" });
}

// The rest of what a day's use leaves behind. Commands are only text for the hook.
await using self = await session(box);
const file_path = join(box.home, "notes.txt");
for (const [tool_name, tool_input] of [["Write", { file_path, content: "" }], ["Bash", { command: "npm test" }]]) {
  const call = { tool_name, tool_input, tool_use_id: `call-${tool_name}` };
  await self.hook("PreToolUse", call);
  writeFileSync(file_path, "");
  await self.hook("PostToolUse", { ...call, tool_response: { type: "create" } });
}
await box.before("Bash", { command: "assay uninstall" });
await self.do("mode", { zen: true });
box.write({ ".assay/config.json": { guards: { secrets: false } } });
await assay("config", "trust");
await assay("off", "lost-work", "--reason", "A trial");
await assay("on", "lost-work");
await self.call("decide", { action: "pause" }, { approve: false });
box.git("switch", "-qc", "tracked", "main");
await using _forge = serveForge(box, "github");
const { key } = await box.json(["feature", "add", "Counting", "--criterion", "It says four"]);
await assay("goal", "set", "Count to four");
box.commit("Track counting");
await assay("feature", "list");
// A worker that gives up at once leaves a blocked order.
box.write({ "bin/claude": "#!/bin/sh\nexit 1\n" }, box.home);
const env = { PATH: `${box.home}/bin:${box.env.PATH}` };
const order = await box.json(["work", key, "--suite", QUICK.plan.suite, "--base", "main", "--yes"], { env });
assert.equal(order.state, "blocked", order.error);
await until(() => contentOf(join(box.state, "assay.db")).hook_calls.length > 0, "the hook calls are counted");
const ledger = await box.json(["ledger"]);
await box.assay(["stop"]);
const empty = Object.entries(contentOf(join(box.state, "assay.db"))).filter(([, rows]) => rows.length === 0);
assert.deepEqual(empty, [], "This script must fill every table.");

const folder = join(FIXTURES, `format-${format}`);
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
for (const name of DATABASES) {
  moveHome(join(box.state, name), box.home, FIXTURE_HOME);
  using database = new DatabaseSync(join(box.state, name));
  database.prepare("VACUUM INTO ?").run(join(folder, name));
}
box.git("bundle", "create", "-q", join(folder, "project.bundle"), "--all");
const expected = { chains, ledger: ledger.map(entryOf) };
writeFileSync(join(folder, "expected.json"), `${JSON.stringify(expected, null, 2)}\n`);
console.log(`Wrote ${folder}`);
