// The page beside a small and a large history, and what an open page costs a hook call.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openSqlite } from "../../src/store/sqlite.ts";
import { setScene } from "../../tests/page/scene.ts";
import { visitor } from "../../tests/page/support.ts";
import { run, sandbox } from "../../tests/support/sandbox.ts";
import { DAY, transcript } from "../../tests/trail/support.ts";
import { atMost, printTable, ratio, type Row } from "./support/table.ts";
import { percentile, sideBySide, timeOnce } from "./support/timing.ts";

type Box = Awaited<ReturnType<typeof sandbox>>;
type Visitor = Awaited<ReturnType<typeof visitor>>;

/** As often as an open page asks. */
const POLL_MS = 1500;

function addSessions(box: Box, amount: number): void {
  for (let number = 0; number < amount; number++) {
    let rows = "";
    const cwd = join(box.home, `work/repository-${number % 50}`), at = Date.now() - DAY - number * 60_000;
    const log = transcript(box, { cwd, at, branch: `branch-${number}`, write: (row: string) => rows += row });
    log.prompt(`Fix the failing test of ticket${number}`).tool("Edit", {
      file_path: `${cwd}/src/file-${number % 200}.ts`,
    })
      .reply("The test passes now. The cause was a date that was read in the wrong time zone.");
    writeFileSync(log.path, rows);
  }
}

/** Also fills a month of hook timings. */
function addDecisions(box: Box, amount: number): void {
  const sqlite = openSqlite(join(box.state, "assay.db")), hour = Math.floor(Date.now() / 3600_000);
  const numbers = (limit: number) =>
    `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${limit})`;
  sqlite.exec(`${numbers(amount)} INSERT INTO decisions (at, guard, verdict, reason, tool, subject, session, cwd)
    SELECT ${Date.now() - amount} + i, iif(i % 2, 'lost-work', 'secrets'), iif(i % 2, 'ask', 'deny'),
      'That would discard uncommitted work in src/file-' || i || '.ts.', 'Bash', 'git checkout -- src/file-' || i || '.ts',
      'session-' || (i % 20000), '/work/repository' FROM n;
    ${numbers(720 * 30)} INSERT OR IGNORE INTO hook_calls SELECT ${hour} - i / 30, i % 30, 10 FROM n`);
  sqlite.close();
}

/** Hook calls while the overview, the costliest page, keeps itself up to date, in turns with calls while it does not. */
async function hooksBesideAPage(box: Box, person: Visitor, name: string): Promise<Row[]> {
  const call = { hook_event_name: "PreToolUse", session_id: "session-1", cwd: box.project, tool_name: "Bash" };
  const options = { env: box.env, input: JSON.stringify({ ...call, tool_input: { command: "npm test" } }) };
  const times = { open: [] as number[], closed: [] as number[] };
  for (let round = 0; round < 12; round++) {
    const isOpen = round % 2 === 0;
    let over = false;
    const turn = Promise.all([sleep(POLL_MS), isOpen && person.send("/", { headers: { "assay-shown": "old" } })])
      .finally(() => over = true);
    while (!over) {
      times[isOpen ? "open" : "closed"].push(
        await timeOnce(() => run(join(box.plugin, "hooks/shim.sh"), ["PreToolUse"], options)),
      );
    }
    await turn;
  }
  return ([["median", 0.5, atMost(1.1)], ["99th percentile", 0.99, undefined]] as const).map(([what, share, target]) =>
    ratio(
      `${name}: Bash hook, page open / closed, ${what}`,
      percentile(times.open, share),
      percentile(times.closed, share),
      target,
    )
  );
}

async function withHistory(sessions: number, decisions: number): Promise<Row[]> {
  await using box = await sandbox();
  const name = `${sessions.toLocaleString("en-US")} sessions, ${decisions.toLocaleString("en-US")} decisions`;
  const ids = await setScene(box);
  addSessions(box, sessions);
  addDecisions(box, decisions);
  assert.ok((await box.json(["trail", "list"])).total > sessions);
  const person = await visitor(box), first = await timeOnce(() => person.html("/"));
  const paths = {
    "overview": "/",
    "chains": "/chains",
    "a chain": `/chains/${ids.chain}`,
    "its diff": `/chains/${ids.chain}/diff`,
    "sessions": "/sessions",
    "search, rare word": "/sessions?q=ticket123",
    "search, common words": "/sessions?q=failing+test",
    "a session": `/sessions/${ids.cleared}`,
    "features": "/features",
    "gates": "/gates",
    "gates, 30 days, a filter that nothing passes": "/gates?span=month&guard=secrets&verdict=ask",
  };
  const pages = Object.fromEntries(Object.entries(paths).map(([page, path]) => [page, () => person.html(path)]));
  const ms = await sideBySide(pages, { rounds: 15 });
  return [
    ...Object.keys(paths).map((page) => ({
      name: `${name}: ${page}`,
      value: ms[page],
      unit: "ms",
      target: atMost(50),
    })),
    { name: `${name}: first overview`, value: first, unit: "ms" },
    {
      name: `${name}: export`,
      value: await timeOnce(() => box.json(["export", "../site"], { cwd: join(box.home, "api") })),
      unit: "ms",
    },
    ...await hooksBesideAPage(box, person, name),
  ];
}

export default async function (): Promise<void> {
  printTable([...await withHistory(200, 1000), ...await withHistory(20_000, 1_000_000)]);
}
