// The credential scan, on a real tree: the npm packages that Assay is built from.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { redact } from "../../src/secrets/redact.ts";
import { REPO, run, sandbox } from "../../tests/support/sandbox.ts";
import { fakeSecret } from "../../tests/support/secrets.ts";
import { atLeast, atMost, figure, printTable, type Row } from "./support/table.ts";
import { sideBySide, timeOnce } from "./support/timing.ts";

type Box = Awaited<ReturnType<typeof sandbox>>;

async function wholeScan(box: Box): Promise<Row[]> {
  const { npmCache } = JSON.parse((await run(Deno.execPath(), ["info", "--json"], { clearEnv: false })).stdout);
  const scan = () => box.json(["scan", npmCache]);
  const { files, bytes, findings } = await scan(), ms = await sideBySide({ scan }, { rounds: 7, warmUp: 0 });
  const flagged = new Set(findings.map(({ path }: { path: string }) => path)).size;
  return [
    {
      name: "assay scan, whole command",
      value: bytes / 1000 / ms.scan,
      unit: "MB/s",
      target: atLeast(30),
      detail: `${files} text files, ${figure(bytes / 1e6, "MB")}`,
    },
    { name: "Files flagged, per 200", value: 200 * flagged / files, unit: "", target: atMost(1), detail: `${flagged}` },
  ];
}

async function masking(): Promise<Row> {
  const text = readFileSync(join(REPO, "dist/assay.js"), "utf8");
  const ms = await sideBySide({ redact: () => redact(text) }, { rounds: 20 });
  return { name: "Masking Assay's own bundle", value: text.length / 1000 / ms.redact, unit: "MB/s" };
}

async function commitCheck(box: Box): Promise<Row> {
  box.write({ "leak.ts": fakeSecret("github-pat") });
  const check = async () =>
    assert.equal((await box.before("Bash", { command: "git add -A && git commit -m Add" })).verdict, "deny");
  const ms = await sideBySide({ check }, { rounds: 20 });
  return { name: "Checking git add -A && git commit", value: ms.check, unit: "ms" };
}

async function besideRepetitiveLine(box: Box): Promise<Row> {
  const content = "password=aaaaaaaaaaaaaa1 ".repeat(40_000), waits = [];
  let ended = false;
  const slow = box.before("Write", { file_path: join(box.project, "line.txt"), content }).finally(() => ended = true);
  do {
    waits.push(await timeOnce(() => box.before("Bash", { command: "ls" }, { session_id: "other" })));
    await sleep(1);
  } while (!ended);
  await slow;
  return { name: "Slowest other call during a repetitive 1 MB Write", value: Math.max(...waits), unit: "ms" };
}

export default async function (): Promise<void> {
  await using box = await sandbox();
  printTable([...await wholeScan(box), await masking(), await commitCheck(box), await besideRepetitiveLine(box)]);
}
