// How long commands take from start to exit, against a Deno that runs an empty script.
import assert from "node:assert/strict";
import { join } from "node:path";
import { QUICK_COMMANDS } from "../../src/core/self.ts";
import { session } from "../../tests/support/chain.ts";
import { run, sandbox } from "../../tests/support/sandbox.ts";
import { manyFiles } from "./support/projects.ts";
import { atMost, printTable, ratio, type Row } from "./support/table.ts";
import { sideBySide } from "./support/timing.ts";

const LARGE = 10_000;
const QUICK = [...QUICK_COMMANDS.filter((words) => words !== "hook"), "status --json"];
const OTHERS = ["--help", "log -n 5", "explain ls", "complete -- tr", "config propose", "off", "on"];

async function measure(files: number, commands: string[], rounds: number): Promise<Row[]> {
  await using box = await sandbox({ files: { ...manyFiles(files), "infra/main.tf": "" } });
  await using agent = await session(box);
  box.write({ "empty.js": "" }, box.home);
  const empty = () => run(Deno.execPath(), ["run", "--no-config", join(box.home, "empty.js")], { env: box.env });
  const command = (args: string[]) => async () => assert.equal((await box.assay(args)).code, 0);
  const tool = (operation: string, input?: object) => async () =>
    assert.equal((await agent.do(operation, input)).isError, false);

  const { empty: floor, ...times } = await sideBySide<string>({
    empty,
    ...Object.fromEntries(commands.map((words) => [`assay ${words}`, command(words.split(" "))])),
    "assay doctor": command(["doctor", "--plugin-dir", box.plugin]),
    "assay install --dir": command(["install", "--dir", join(box.home, "again")]),
    "The setup skill's look": tool("setup"),
    "The help skill's page": tool("help", { pages: ["guards"] }),
  }, { rounds, warmUp: 2 });
  const target = (name: string) => QUICK.includes(name.replace("assay ", "")) ? atMost(3) : undefined;
  return Object.entries(times).sort(([a], [b]) => a.localeCompare(b)).map(([name, ms]) =>
    ratio(`${name}, ${files} files / empty Deno`, ms, floor, target(name))
  );
}

export default async function (): Promise<void> {
  printTable([
    ...await measure(10, [...QUICK, ...OTHERS], 20),
    ...await measure(LARGE, ["status", "config propose"], 10),
  ]);
}
