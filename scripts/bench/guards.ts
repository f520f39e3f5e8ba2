// What the guards add to a hook call with every one of them on, and how they take very large calls.
import assert from "node:assert/strict";
import { join } from "node:path";
import { openChain, QUICK } from "../../tests/support/chain.ts";
import { printTable, ratio, type Row } from "./support/table.ts";
import { sideBySide } from "./support/timing.ts";

const rules = Array.from({ length: 20 }, (_, index) => ({
  ...index % 2 ? { command: `tool${index} deploy --force` } : { path: `generated${index}/**` },
  verdict: "deny",
  message: "Leave it to CI.",
}));

export default async function (): Promise<void> {
  await using strict = await openChain({ ...QUICK, config: { guards: { siblingCheckout: true }, rules } });
  await using off = await openChain();
  await off.box.assay(["off"]);
  const shell = (command: string) => (): [string, object] => ["Bash", { command }];
  const calls: Record<string, (project: string) => [string, object]> = {
    "Bash call": shell("git diff --stat && npm test -- --reporter dot 2>&1 | tail -n 20"),
    "10 KB Write": (
      project,
    ) => ["Write", { file_path: join(project, "a.ts"), content: "let total = 1;\n".repeat(700) }],
    "Command with 1,000 operands": shell(`wc -l ${Array.from({ length: 1000 }, (_, n) => `src/${n}.ts`).join(" ")}`),
    "Command with a 1 MB quoted word": shell(`node report.js '${"a/".repeat(1 << 19)}'`),
  };
  const rows: Row[] = [];
  for (const [name, call] of Object.entries(calls)) {
    const timed = ({ box }: typeof off) => {
      const [tool, input] = call(box.project);
      return async () => assert.equal((await box.before(tool, input)).stdout, "");
    };
    const ms = await sideBySide({ on: timed(strict), off: timed(off) }, { rounds: 100, warmUp: 20 });
    rows.push(ratio(`${name}: every guard on, 20 rules / after \`assay off\``, ms.on, ms.off));
  }
  printTable(rows);
}
