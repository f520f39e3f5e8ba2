// What delivering costs, and reading a pull request's threads, with the real gh and glab against the tests' stand-in.
import assert from "node:assert/strict";
import { connectForge } from "../../src/forge/connect.ts";
import { autopilotScene } from "../../tests/support/forge-chain.ts";
import { FORGES, lacksClient } from "../../tests/support/forge.ts";
import { manyFiles } from "./support/projects.ts";
import { printTable, type Row } from "./support/table.ts";
import { timeOnce } from "./support/timing.ts";

const SIZES = [{ files: 10, checks: 1, threads: 10 }, { files: 10_000, checks: 250, threads: 1000 }];

async function measure(kind: string, { files, checks, threads }: typeof SIZES[number]): Promise<Row[]> {
  await using scene = await autopilotScene(kind, { files: manyFiles(files) });
  const { box, forge, me } = scene;
  const row = async (name: string, work: () => Promise<void>): Promise<Row> => {
    const before = forge.requests.length, value = await timeOnce(work);
    return {
      name: `${kind}: ${name}`,
      value,
      unit: "ms",
      detail: `one run, ${forge.requests.length - before} requests`,
    };
  };
  forge.ci = () => Array.from({ length: checks }, (_, at) => ({ name: `test ${at}`, state: "passed" }));
  await scene.begin();
  await me.next();
  await me.review();
  const delivery = await row(
    `from proven to ready, ${files} files, ${checks} green checks`,
    async () => assert.match(await me.next({ note: "Nothing to add." }), /is ready/),
  );
  for (let line = 1; line <= threads; line++) forge.addThread(forge.pulls[0], { path: "app.txt", line });
  const client = connectForge(forge.repository, { env: box.env });
  return [
    delivery,
    await row(`read ${threads} threads`, async () => assert.equal((await client.unresolvedThreads(1)).length, threads)),
  ];
}

export default async function (): Promise<void> {
  const rows: Row[] = [];
  for (const kind of FORGES) {
    if (lacksClient(kind)) console.log(`Skipped ${kind}: its program is not installed.`);
    else for (const size of SIZES) rows.push(...await measure(kind, size));
  }
  printTable(rows);
}
