// What it costs to read a command, to ask git about it, and to take a snapshot.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { effectsOf } from "../../src/guards/effects/effects-of.ts";
import { REPO, run, sandbox } from "../../tests/support/sandbox.ts";
import { manyFiles } from "./support/projects.ts";
import { printTable, ratio, type Row } from "./support/table.ts";
import { percentile, sideBySide, timeOnce } from "./support/timing.ts";

const ROUNDS = 200;

async function reading(): Promise<Row> {
  const calls = readFileSync(join(REPO, "tests/fixtures/guard-cases.jsonl"), "utf8").trim().split("\n")
    .map((line) => JSON.parse(line)).filter(({ tool_name }) => tool_name === "Bash")
    .map(({ tool_input }) => ({ tool: "Bash", input: tool_input }));
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    for (const call of calls) times.push(await timeOnce(() => effectsOf(call, { cwd: REPO, home: "/home/dev" })));
  }
  const value = percentile(times, 0.5) * 1000;
  return {
    name: "Working out a command's effects",
    value,
    unit: "µs",
    detail: `over ${calls.length} sample commands`,
  };
}

async function asking(count: number): Promise<Row[]> {
  await using box = await sandbox({ files: manyFiles(count) });
  // Git reads files again for as long as they are as young as its index.
  await sleep(1100);
  box.git("status");
  const verdictOn = async (command: string) => (await box.before("Bash", { command })).verdict;
  const ms = await sideBySide({
    passed: async () => assert.equal(await verdictOn("git clean -fd"), undefined),
    stopped: async () => assert.equal(await verdictOn("git reset --hard"), "ask"),
    status: () => run("git", ["status"], { cwd: box.project, env: box.env }),
  }, { rounds: 15, prepare: (round) => box.write({ "src/part0/module0.js": `// round ${round}\n` }) });
  return [
    ratio(`Suspect command that passes, ${count} files: Assay / git status`, ms.passed, ms.status),
    ratio(`Question with a snapshot, ${count} files: Assay / git status`, ms.stopped, ms.status),
  ];
}

export default async function (): Promise<void> {
  printTable([await reading(), ...await asking(100), ...await asking(10_000)]);
}
