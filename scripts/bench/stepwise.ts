// What the daemon adds to a stepwise chain, on a small plan and on the largest.
import assert from "node:assert/strict";
import { COVERED, DONE, lead, LIB, TASK } from "../../tests/stepwise/support.ts";
import { manyFiles } from "./support/projects.ts";
import { printTable } from "./support/table.ts";
import { percentile, timeOnce } from "./support/timing.ts";

const ROUNDS = 7;

async function median(work: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await timeOnce(work));
  return percentile(times, 0.5);
}

async function measure(steps: number, files: number, lines: number): Promise<[string, number][]> {
  const source = Array.from({ length: lines }, (_, line) => `value ${line};\n`).join("");
  await using it = await lead({ files: { ...manyFiles(files), "lib.sh": LIB, "big.txt": source } });
  const plan = {
    title: "Many steps",
    criteria: TASK.criteria.map((text) => ({ text, check: "true" })),
    steps: Array.from({ length: steps }, (_, index) => ({
      title: `Step ${index}`,
      covers: [1, 2],
      files: [{ path: "big.txt", action: "modify", anchor: `value ${lines - 1 - index};`, change: "Change it" }],
      untested: "It is data",
      keepsPassing: ["true"],
    })),
  };
  await it.confirmed();
  await it.seat(COVERED);
  const submit = await median(async () => assert.match(await it.submit({ plan }), /critic/));
  await it.approve();
  await it.seat(DONE, { "big.txt": source.replace(`value ${lines - 1};`, "changed;") });
  let edits = 0;
  const judge = await median(async () => {
    it.box.write({ "big.txt": source.replace(`value ${lines - 1};`, `changed ${edits++};`) });
    assert.match(await it.next(), /by none of the step's agents/);
  });
  const size = `${steps} steps, ${files} files, a file of ${lines} lines`;
  return [
    [`next, taking a plan: ${size}`, submit],
    [`next, judging a step's scope: ${size}`, judge],
    [`Hook, refusing an edit: ${size}`, await median(() => it.edit("lib.sh"))],
    [`Status through MCP: ${size}`, await median(() => it.do("stepwise", { action: "status" }))],
    [`assay stepwise export: ${size}`, await median(() => it.box.json(["stepwise", "export"]))],
  ];
}

export default async function (): Promise<void> {
  const rows = [...await measure(2, 10, 100), ...await measure(40, 10_000, 100_000)];
  printTable(rows.map(([name, value]) => ({ name, value, unit: "ms" })));
}
