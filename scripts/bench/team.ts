// What the daemon spends on a team's tracks and on the journal, in a small and a large repository.
import assert from "node:assert/strict";
import { cite, MADE, pass, started, worktreeIn } from "../../tests/flows/team/support.ts";
import { QUICK } from "../../tests/support/chain.ts";
import { manyFiles } from "./support/projects.ts";
import { printTable, type Row } from "./support/table.ts";
import { sideBySide, timeOnce } from "./support/timing.ts";

const tracks = ["a", "b"].map((name) => ({ name, task: `Do ${name}`, paths: [name] }));

async function measure(files: number, prompts: number): Promise<Row[]> {
  await using team = await started("team", { tracks, files: { ...manyFiles(files), ...QUICK.files } });
  const rows: Row[] = [];
  const row = (name: string, value: number) => rows.push({ name, value, unit: "ms" });
  const timed = async (name: string, work: () => unknown) => row(`${name}, ${files} files`, await timeOnce(work));

  await team.until(/the gist/);
  await team.plan({ ...QUICK.plan, flow: "team" });
  await timed("next that makes two worktrees", () => team.next());
  const [a, b] = await team.seats(await team.next());
  team.box.write(QUICK.work, worktreeIn(a.brief));
  team.box.write({ "b/note.txt": "bee\n" }, worktreeIn(b.brief));
  await timed("A report, with its evidence looked up", () => team.finish(a, pass(MADE)));
  await team.finish(b, pass(cite("b/note.txt", "bee")));
  await timed("next that merges, removes them and runs the checks", () => team.next());
  assert.match(await team.until(), /is proven/);
  await timed("next on the proven chain", () => team.next());

  for (let prompt = 0; prompt < prompts; prompt++) await team.prompt(`Prompt ${prompt}. `.repeat(200));
  const { length } = (await team.box.json(["journal"])).entries;
  const journal = await sideBySide({ command: () => team.box.assay(["journal"]), tool: () => team.do("journal") }, {
    rounds: 5,
    warmUp: 1,
  });
  row(`assay journal, ${length} entries`, journal.command);
  row(`The journal through MCP, ${length} entries`, journal.tool);
  return rows;
}

export default async function (): Promise<void> {
  printTable([...await measure(50, 0), ...await measure(5000, 300)]);
}
