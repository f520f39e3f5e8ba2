// The session trail on 2,000 and 20,000 made-up sessions of about 100 KB, beside grep over the same files.
import assert from "node:assert/strict";
import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { REPO, run, sandbox } from "../../tests/support/sandbox.ts";
import { DAY, transcript } from "../../tests/trail/support.ts";
import { atLeast, atMost, figure, printTable, ratio, type Row } from "./support/table.ts";
import { sideBySide, timeOnce } from "./support/timing.ts";

type Box = Awaited<ReturnType<typeof sandbox>>;

function textUnder(folder: string): string {
  const names = readdirSync(join(REPO, folder), { recursive: true, encoding: "utf8" }).filter((name) =>
    /\.(ts|md)$/.test(name)
  );
  return names.sort().map((name) => readFileSync(join(REPO, folder, name), "utf8")).join("\n");
}

/** Writes `turns` turns. A tenth of the bytes are prompts and replies; the rest is tool output and snapshots. */
function sessionWriter(box: Box): (number: number, turns: number) => { bytes: number; path: string } {
  const prose = textUnder("docs"), code = textUnder("src");
  let seed = 1;
  const random = (below: number) => (seed = seed * 48271 % 2147483647) % below;
  const some = (text: string, length: number) => text.slice(random(text.length - length)).slice(0, length);
  return (number, turns) => {
    const cwd = join(box.home, `work/repository-${number % 50}`),
      at = Date.now() - DAY - random(90 * DAY / 1000) * 1000;
    let rows = "", bytes = 0;
    const log = transcript(box, { cwd, at, branch: `branch-${number}`, write: (row: string) => rows += row });
    log.attachment({ type: "prompt_snapshot", systemPrompt: some(prose, 15_000) });
    for (let turn = 0; turn < turns; turn++) {
      log.prompt(`${some(prose, 250)} ticket${number}x${turn}`)
        .tool("Read", { file_path: `${cwd}/src/file-${random(200)}.ts` }, some(code, 5000))
        .tool("Edit", { file_path: `${cwd}/src/file-${random(200)}.ts`, new_string: some(code, 600) })
        .reply(some(prose, 1000));
      if (rows.length < 1 << 20 && turn < turns - 1) continue;
      appendFileSync(log.path, rows);
      bytes += rows.length, rows = "";
    }
    return { bytes, path: log.path };
  };
}

async function command(box: Box, ...args: string[]): Promise<void> {
  const { code, stdout, stderr } = await box.assay(["trail", ...args]);
  assert.ok(code === 0 && stdout.includes("claude --resume"), stderr || stdout);
}

/** The first index's speed, and the most memory that one of the daemon's descendants took for it. */
async function firstIndex(box: Box, name: string, bytes: number): Promise<Row[]> {
  await box.hook("SessionStart");
  const family = new Set([(await box.json(["status"])).daemon.pid]);
  let done = false, peak = 0;
  const indexing = timeOnce(() => command(box, "list")).finally(() => done = true);
  for (; !done; await sleep(250)) {
    for (const line of (await run("ps", ["-A", "-o", "pid=,ppid=,rss="], { env: box.env })).stdout.trim().split("\n")) {
      const [pid, parent, kilobytes] = line.trim().split(/\s+/).map(Number);
      if (family.has(parent)) family.add(pid), peak = Math.max(peak, kilobytes / 1024);
    }
  }
  const ms = await indexing, detail = `${figure(bytes / 1e6, "MB")} in ${figure(ms / 1000, "s")}`;
  return [
    { name: `${name}: first index`, value: bytes / 1000 / ms, unit: "MB/s", target: atLeast(50), detail },
    { name: `${name}: peak memory of a process`, value: peak, unit: "MB", target: atMost(300) },
  ];
}

async function hooksWhileIndexing(box: Box, name: string): Promise<Row> {
  await box.assay(["stop"]);
  for (const file of readdirSync(box.state)) if (file.startsWith("trail-index")) Deno.removeSync(join(box.state, file));
  await box.hook("SessionStart");
  let done = false;
  const indexing = command(box, "list").finally(() => done = true);
  const call = { hook_event_name: "PreToolUse", session_id: "session-1", cwd: box.project, tool_name: "Bash" };
  const options = { env: box.env, input: JSON.stringify({ ...call, tool_input: { command: "npm test" } }) };
  await sleep(2000);
  const ms = await sideBySide({
    assay: () => run(join(box.plugin, "hooks/shim.sh"), ["PreToolUse"], options),
    empty: () => run("/usr/bin/true", [], options),
  }, { rounds: 300, warmUp: 30 });
  assert.ok(!done, "indexing had ended");
  await indexing;
  return ratio(`${name}: Bash hook / empty process, while indexing`, ms.assay, ms.empty, atMost(3));
}

async function manySessions(sessions: number, large: boolean): Promise<Row[]> {
  await using box = await sandbox();
  const name = `${sessions.toLocaleString("en-US")} sessions`, write = sessionWriter(box);
  let bytes = 0;
  for (let number = 0; number < sessions; number++) bytes += write(number, 8).bytes;
  const rows = await firstIndex(box, name, bytes), live = transcript(box);
  const ms = await sideBySide({
    "list": () => command(box, "list"),
    "search, rare word": () => command(box, "search", "ticket1234x5"),
    "search, common words": () => command(box, "search", "the", "file"),
    grep: () => run("grep", ["-r", "-l", "ticket1234x5", join(box.home, ".claude/projects")], { env: box.env }),
  }, { rounds: 11, warmUp: 1, prepare: () => live.prompt("Go on") });
  const { grep, ...commands } = ms;
  for (const [what, value] of Object.entries(commands)) {
    rows.push({ name: `${name}: ${what}`, value, unit: "ms", target: atMost(100) });
  }
  rows.push(ratio(`${name}: grep -r / search`, grep, ms["search, rare word"], large ? atLeast(10) : undefined));
  await box.assay(["stop"]);
  await box.hook("SessionStart");
  rows.push({
    name: `${name}: first search after a pause`,
    value: await timeOnce(() => command(box, "search", "file")),
    unit: "ms",
  });
  return large ? [...rows, await hooksWhileIndexing(box, name)] : rows;
}

async function oneHugeSession(): Promise<Row[]> {
  await using box = await sandbox();
  const name = "One huge transcript", { bytes, path } = sessionWriter(box)(1, 48_000);
  const rows = await firstIndex(box, name, bytes),
    log = transcript(box, { write: (row: string) => appendFileSync(path, row) });
  const { search } = await sideBySide({ search: () => command(box, "search", "addendum") }, {
    rounds: 11,
    prepare: () => log.prompt("An addendum"),
  });
  return [...rows, { name: `${name}: search after a new prompt`, value: search, unit: "ms", target: atMost(100) }];
}

export default async function (): Promise<void> {
  printTable([...await manySessions(2000, false), ...await manySessions(20_000, true), ...await oneHugeSession()]);
}
