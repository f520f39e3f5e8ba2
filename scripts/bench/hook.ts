// What a session pays for having Assay installed.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openChain, QUICK } from "../../tests/support/chain.ts";
import { charactersAdded } from "../../tests/support/client.ts";
import { until } from "../../tests/support/daemon.ts";
import { REPO, run, sandbox } from "../../tests/support/sandbox.ts";
import { pinnedTool } from "../../tests/support/tools.ts";
import { manyFiles } from "./support/projects.ts";
import { atLeast, atMost, printTable, ratio, type Row, type Target } from "./support/table.ts";
import { interleave, percentile, sideBySide } from "./support/timing.ts";

type Box = Awaited<ReturnType<typeof sandbox>>;
type Event = { hook_event_name: string } & Record<string, unknown>;

const EMPTY = ["/usr/bin/true"];
const toolCall = (tool_name: string, tool_input: unknown): Event => ({
  hook_event_name: "PreToolUse",
  tool_name,
  tool_input,
});
const BASH = toolCall("Bash", { command: "git diff --stat && npm test -- --reporter dot 2>&1 | tail -n 20" });
const STOP = { hook_event_name: "Stop", last_assistant_message: "Done.", background_tasks: [], session_crons: [] };

/** Starts a hook as the client does: no shell, the payload on stdin. Returns what it printed. */
async function spawnHook(box: Box, [command, ...args]: string[], event: Event): Promise<string> {
  const payload = {
    session_id: "session-1",
    transcript_path: join(box.home, ".claude/projects/project/session-1.jsonl"),
    cwd: box.project,
    permission_mode: "default",
    tool_use_id: crypto.randomUUID(),
    ...event,
  };
  const env = { ...box.env, CLAUDE_PLUGIN_ROOT: box.plugin, CLAUDE_PROJECT_DIR: box.project };
  const { code, stdout, stderr } = await run(command, args, { cwd: box.project, env, input: JSON.stringify(payload) });
  assert.equal(code, 0, stderr);
  return stdout;
}

const shim = (box: Box, event: Event) =>
  spawnHook(box, [join(box.plugin, "hooks/shim.sh"), event.hook_event_name], event);
const silentShim = async (box: Box, event: Event) => assert.equal(await shim(box, event), "");

/** 10 KB of Assay's own source. */
function sourceText(): string {
  const folder = join(REPO, "src/daemon"), names = readdirSync(folder).filter((name) => name.endsWith(".ts")).sort();
  return names.map((name) => readFileSync(join(folder, name), "utf8")).join("\n").slice(0, 10 * 1024);
}

async function wholeCalls(): Promise<Row[]> {
  await using box = await sandbox();
  const peer = [await pinnedTool("peer"), "hook", "--coding-cli"], rows: Row[] = [];
  assert.match(
    await spawnHook(box, peer, toolCall("Bash", { command: "git reset --hard" })),
    /deny/,
    "the peer is off",
  );
  const write = toolCall("Write", { file_path: join(box.project, "src/server.ts"), content: sourceText() });

  for (const [name, event] of [["Bash call", BASH], ["10 KB Write", write], ["Idle Stop", STOP]] as const) {
    const assay = () => silentShim(box, event), empty = () => spawnHook(box, EMPTY, event);
    const floor = await sideBySide({ assay, empty }, { rounds: 300, warmUp: 30 });
    rows.push(ratio(`${name}: Assay / empty process`, floor.assay, floor.empty, atMost(3)));
    // The peer has no Stop hook.
    if (event === STOP) continue;
    const rival = () => spawnHook(box, peer, event);
    const series = await sideBySide({ assay, rival }, { rounds: 5, warmUp: 1, inARow: 20 });
    rows.push(ratio(`${name}: cc-safety-net / Assay, 20 calls in a row`, series.rival, series.assay, atLeast(15)));
    // The peer's process empties the processor's caches, which nearly doubles even an empty process.
    const cold = await sideBySide({ assay }, { rounds: 60, prepare: rival });
    rows.push(ratio(`${name}: the same, each call straight after the peer's`, series.rival, cold.assay));
  }

  await sleep(3000);
  const { daemon } = await box.json(["status"]);
  const kilobytes = Number((await run("ps", ["-o", "rss=", "-p", String(daemon.pid)], { env: box.env })).stdout);
  const detail = "resident, after the calls above";
  return [...rows, { name: "Idle daemon", value: kilobytes / 1024, unit: "MB", target: atMost(80), detail }];
}

async function heldStop(): Promise<Row> {
  await using chain = await openChain({ ...QUICK, files: { ...manyFiles(3000), ...QUICK.files } });
  const { box } = chain;
  // Git reads files again for as long as they are as young as its index.
  await sleep(1100);
  box.git("status");
  const ms = await sideBySide({
    stop: async () => assert.match(await shim(box, STOP), /this turn goes on/),
    status: () => run("git", ["status"], { cwd: box.project, env: box.env }),
  }, {
    rounds: 30,
    async prepare(round) {
      await chain.prompt();
      box.write({ "app.txt": `round ${round}\n` });
    },
  });
  return ratio("Held Stop, 3,000 files: Assay / git status", ms.stop, ms.status, atMost(4));
}

/** About 10 MB of output a second, until it is told to end. */
const NOISY =
  `const fs = require("fs"), home = process.env.HOME, text = "a line of chatter from some test\\n".repeat(3000);
fs.writeFileSync(home + "/started", "");
setInterval(() => fs.existsSync(home + "/enough") ? process.exit() : process.stdout.write(text), 10);
`;

/** A second daemon, which runs nothing, shares the machine's load. The difference is the delay inside the first. */
async function duringSuite(): Promise<Row[]> {
  const plan = { ...QUICK.plan, suite: "node noisy.cjs" };
  await using chain = await openChain({ ...QUICK, plan, files: { ...QUICK.files, "noisy.cjs": NOISY } });
  await using spare = await sandbox();
  const { box } = chain, event = { ...BASH, session_id: "another" };
  let ended = false;
  const next = chain.next().finally(() => ended = true);
  await until(() => ended || existsSync(join(box.home, "started")), "the suite runs");
  const { busy, idle } = await interleave(
    { busy: () => silentShim(box, event), idle: () => silentShim(spare, event) },
    { rounds: 500, warmUp: 30 },
  );
  assert.ok(!ended, "the suite was not running");
  box.write({ enough: "" }, box.home);
  await next;
  const row = (label: string, share: number, target?: Target) =>
    ratio(
      `Bash call beside a noisy suite / idle daemon, ${label}`,
      percentile(busy, share),
      percentile(idle, share),
      target,
    );
  return [row("median", 0.5, atMost(1.25)), row("99th percentile", 0.99)];
}

async function requestSize(): Promise<Row[]> {
  await using box = await sandbox();
  const [first, , third] = await charactersAdded(box), [deferred] = await charactersAdded(box, { toolSearch: true });
  const detail = `with every tool schema; ${deferred} while the client defers them`;
  return [
    { name: "Added to a request, no chain open", value: first, unit: "characters", target: atMost(8000), detail },
    { name: "Added by each further prompt", value: (third - first) / 2, unit: "characters", target: atMost(0) },
  ];
}

export default async function (): Promise<void> {
  printTable([...await wholeCalls(), await heldStop(), ...await duringSuite(), ...await requestSize()]);
}
