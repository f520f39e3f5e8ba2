// One daemon under far more work than a machine's sessions give it. `ASSAY_LOAD_CALLS` sets a smaller count.
import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { postHook } from "../../tests/faults/support.ts";
import { QUICK, session } from "../../tests/support/chain.ts";
import { addressOf, startDaemon } from "../../tests/support/daemon.ts";
import { run, sandbox } from "../../tests/support/sandbox.ts";
import { atMost, figure, printTable, ratio, type Row } from "./support/table.ts";
import { percentile, sideBySide } from "./support/timing.ts";
import { traffic } from "./support/traffic.ts";

type Box = Awaited<ReturnType<typeof sandbox>>;

const SESSIONS = 50, PROJECTS = 10, CHAINS = 2;
const CALLS = Number(Deno.env.get("ASSAY_LOAD_CALLS") ?? 1_000_000);
const DATABASE_CAP_MB = 64;

async function residentMegabytes(box: Box, pid: number): Promise<number> {
  return Number((await run("ps", ["-o", "rss=", "-p", String(pid)], { env: box.env })).stdout) / 1024;
}

function databaseMegabytes({ state }: Box): number {
  const files = readdirSync(state).filter((name) => /\.db(-wal)?$/.test(name));
  return files.reduce((sum, name) => sum + statSync(join(state, name)).size, 0) / 2 ** 20;
}

/** Each has uncommitted work, and the first few an open chain. */
async function projects(box: Box): Promise<string[]> {
  const roots = Array.from({ length: PROJECTS }, (_, index) => join(box.home, `project-${index}`));
  for (const [index, root] of roots.entries()) {
    box.git("clone", "-q", ".", root);
    box.write(QUICK.work, root);
    if (index >= CHAINS) continue;
    await using owner = await session(box, { cwd: root, session_id: `session-${index}` });
    assert.equal((await owner.plan(QUICK.plan)).isError, false);
  }
  return roots;
}

async function underLoad(): Promise<Row[]> {
  await using box = await sandbox({ files: QUICK.files });
  const roots = await projects(box), address = await startDaemon(box), started = performance.now();
  const times: number[] = [], gitTimes: number[] = [], wrong: string[] = [], memory: number[] = [];
  let sent = 0, databaseMb = 0;

  async function play(number: number): Promise<void> {
    for (const { payload, expected, runsGit } of traffic(number, roots[number % PROJECTS], number < CHAINS)) {
      if (sent >= CALLS) return;
      if (++sent % Math.ceil(CALLS / 100) === 0) {
        memory.push(await residentMegabytes(box, address.pid));
        databaseMb = Math.max(databaseMb, databaseMegabytes(box));
      }
      const { status, ms, text } = await postHook(box, address, JSON.stringify(payload));
      times.push(ms);
      if (runsGit) gitTimes.push(ms);
      if (expected ? !expected.test(text) : status !== 204) wrong.push(`${JSON.stringify(payload)}: ${status} ${text}`);
    }
  }
  await Promise.all(Array.from({ length: SESSIONS }, (_, number) => play(number)));
  assert.equal(addressOf(box).pid, address.pid);
  for (const each of wrong.slice(0, 3)) console.error(each);

  const rate = figure(CALLS / (performance.now() - started) * 1000, "a second");
  const [early, late] = [memory.slice(20, 40), memory.slice(80)].map((samples) => percentile(samples, 0.5));
  const withGit = `${figure(100 * gitTimes.length / CALLS, "%")} of the calls`;
  return [
    {
      name: "Wrong verdicts",
      value: wrong.length,
      unit: "",
      target: atMost(0),
      detail: `${figure(times.length, "calls")} from ${SESSIONS} sessions that never pause, ${rate}`,
    },
    { name: "In the daemon, median", value: percentile(times, 0.5), unit: "ms" },
    { name: "In the daemon, 99th percentile", value: percentile(times, 0.99), unit: "ms", target: atMost(2) },
    {
      name: "In the daemon, calls that run git, median",
      value: percentile(gitTimes, 0.5),
      unit: "ms",
      detail: withGit,
    },
    { name: "Memory, highest of 100 looks", value: Math.max(...memory), unit: "MB", target: atMost(150) },
    {
      name: "Memory, last fifth of the calls / second fifth",
      value: late / early,
      unit: "x",
      target: atMost(1.1),
      detail: `${figure(late, "MB")} / ${figure(early, "MB")}`,
    },
    { name: "Databases and their logs, highest", value: databaseMb, unit: "MB", target: atMost(DATABASE_CAP_MB) },
  ];
}

async function coldStart(): Promise<Row> {
  await using box = await sandbox();
  box.write({ "empty.js": "" }, box.home);
  const ms = await sideBySide({
    // The command is only text for the hook.
    async verdict() {
      const { verdict, notice } = await box.before("Bash", { command: "assay uninstall" });
      assert.deepEqual([verdict, notice], ["deny", undefined]);
    },
    empty: () => run(Deno.execPath(), ["run", "--no-config", "empty.js"], { cwd: box.home, env: box.env }),
  }, { rounds: 20, prepare: () => box.assay(["stop"]) });
  return ratio("No daemon to first verdict / empty Deno start", ms.verdict, ms.empty, atMost(10));
}

export default async function (): Promise<void> {
  printTable([await coldStart(), ...await underLoad()]);
}
