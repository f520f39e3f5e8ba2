// What the daemon adds to the review skills, on a small and a large repository. The forge is a local stand-in.
import assert from "node:assert/strict";
import {
  finding,
  forgetPull,
  GAUNTLET,
  GAUNTLET_FILES,
  openPull,
  panel,
  scene,
  start,
} from "../../tests/flows/reviews/support.ts";
import { QUICK } from "../../tests/support/chain.ts";
import { manyFiles } from "./support/projects.ts";
import { printTable, type Row } from "./support/table.ts";
import { timeOnce } from "./support/timing.ts";

async function measure(files: number, threads: number): Promise<Row[]> {
  await using s = await scene({ kind: "github", files: { ...manyFiles(files), ...GAUNTLET_FILES } });
  const { box, forge, agent } = s, rows: Row[] = [];
  async function time(name: string, expected: RegExp, work: () => Promise<string>): Promise<void> {
    const value = await timeOnce(async () => assert.match(await work(), expected));
    rows.push({ name: `${name}, ${files} files`, value, unit: "ms" });
  }

  const pull = openPull(box, forge, QUICK.work);
  await time("review: start to open seats", /Spawn/, () => start(agent, "review"));
  await time("plan-review: start to open seats", /Spawn/, () => start(agent, "plan-review", { text: "1. Count on." }));
  await agent.plan(GAUNTLET);
  await time("gauntlet: next to the first critic", /Spawn/, () => agent.next());
  await agent.decide("abandon");
  for (let thread = 0; thread < threads; thread++) forge.addThread(pull, { path: "app.txt", line: 4 });
  await time(`pr-fix: start and read ${threads} threads`, /Thread 1,/, () => start(agent, "pr-fix"));
  await agent.decide("abandon");

  forgetPull(box);
  await time("pr-review: start, fetch and copy", /Spawn/, () => start(agent, "pr-review", { pr: 1 }));
  await panel(agent, [finding("app.txt", "four")]);
  await time("pr-review: draft", /is ready/, () => agent.next());
  await agent.decide("confirm", "publish");
  await time("pr-review: publish", /published on/, () => agent.next());
  return rows;
}

export default async function (): Promise<void> {
  printTable([...await measure(100, 5), ...await measure(20_000, 500)]);
}
