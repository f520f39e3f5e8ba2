// What the daemon itself adds to `next` on a large repository.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { session } from "../../tests/support/chain.ts";
import { run, sandbox } from "../../tests/support/sandbox.ts";
import { manyFiles } from "./support/projects.ts";
import { atMost, printTable, ratio } from "./support/table.ts";
import { percentile, timeOnce } from "./support/timing.ts";

const FILES = 50_000;
const CHAINS = 3;
/** Stands for the time in which the model writes the change, while the daemon checks out the base. */
const WORKING_MS = 15_000;
const BETWEEN_CALLS_MS = 4000;

export default async function (): Promise<void> {
  // The commands take next to no time, so the whole call is counted as overhead.
  const suite = "#!/bin/sh\necho 1..1; echo ok 1 works\n";
  await using box = await sandbox({ files: { ...manyFiles(FILES), "suite.sh": suite } });
  await using agent = await session(box);
  const samples = { status: [] as number[], first: [] as number[], edited: [] as number[], same: [] as number[] };

  async function timeNext(into: number[], expected: RegExp): Promise<void> {
    for (let round = 0; round < 3; round++) {
      samples.status.push(await timeOnce(() => run("git", ["status"], { cwd: box.project, env: box.env })));
    }
    into.push(await timeOnce(async () => assert.match(await agent.next(), expected)));
    await sleep(BETWEEN_CALLS_MS);
  }

  for (let chain = 0; chain < CHAINS; chain++) {
    const code = `src/part${chain}/feature.js`, test = `test/feature${chain}.test.sh`;
    await agent.plan({ title: "Add a feature", suite: "./suite.sh", criteria: [{ text: "It works", check: test }] });
    box.write({ [code]: "export const feature = 1;\n", [test]: `#!/bin/sh\ngrep -q feature ${code}\n` });
    await sleep(WORKING_MS);
    await timeNext(samples.first, /Spawn/);
    await agent.review();
    box.write({ [code]: "export const feature = 22;\n" });
    await timeNext(samples.edited, /Spawn/);
    await agent.review();
    await timeNext(samples.same, /note/);
    assert.match(await agent.next({ note: "Nothing to add." }), /proven/i);
    box.commit();
    await agent.stop();
  }

  const row = (name: string, times: number[]) =>
    ratio(`${name} / git status, ${FILES} files`, percentile(times, 0.5), percentile(samples.status, 0.5), atMost(5));
  printTable([
    row("First next, with the runs on the base", samples.first),
    row("next after an edit", samples.edited),
    row("next with nothing to run", samples.same),
  ]);
}
