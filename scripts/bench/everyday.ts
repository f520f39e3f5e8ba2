// The tools and commands that no other topic times, in a small project and a large one.
import assert from "node:assert/strict";
import { join } from "node:path";
import { QUICK, session } from "../../tests/support/chain.ts";
import { sandbox } from "../../tests/support/sandbox.ts";
import { manyFiles } from "./support/projects.ts";
import { figure, printTable, type Row } from "./support/table.ts";
import { percentile, timeOnce } from "./support/timing.ts";

const SIZES = [10, 20_000];
const ROUNDS = 3;

/** Plays whole chains, and gives each step's median time. */
async function measure(files: number): Promise<Map<string, number>> {
  await using box = await sandbox({ files: { ...manyFiles(files), ...QUICK.files } });
  await using agent = await session(box);
  const samples = new Map<string, number[]>();
  const timed = async (name: string, work: () => unknown) => samples.getOrInsert(name, []).push(await timeOnce(work));
  const tool = (name: string, input?: object, label = name) =>
    timed(`The tool ${label}`, async () => {
      const { isError, text, reason } = await agent.call(name, input);
      assert.equal(isError, false, text ?? reason);
    });
  const command = (words: string, ...more: string[]) =>
    timed(`assay ${words}`, async () => {
      const { code, stderr } = await box.assay([...words.split(" "), ...more]);
      assert.equal(code, 0, `${words}: ${stderr}`);
    });
  await agent.hook("SessionStart", { source: "startup" });

  for (let round = 0; round < ROUNDS; round++) {
    const word = `word${round}`, criteria = [{ text: `It says ${word}`, check: `grep -q ${word} app.txt` }];
    await agent.prompt();
    await tool("plan", { ...QUICK.plan, title: word, criteria });
    box.write({ "app.txt": `one\n${word}\n` });
    await agent.next();
    await tool("decide", { action: "extend" });
    await command("decide extend");
    for (let reviewer; await timed("A reviewer's spawn", async () => reviewer = await agent.spawn()), reviewer;) {
      await timed(
        "The tool report",
        () => reviewer.report([{ severity: "suggestion", path: "app.txt", quote: word, claim: "Hm" }]),
      );
      await reviewer.end();
    }
    await tool("next", { note: "Nothing to add." }, "next, which concludes");
    box.commit();
    await agent.stop();
    await command("receipt");
    await command("verify --no-fetch");
    await command("journal");

    box.write({ "app.txt": "unsaved\n" });
    await box.before("Bash", { command: "git reset --hard" });
    box.git("checkout", "-q", "app.txt");
    await command("undo");
    await command("undo last");
    box.git("checkout", "-q", "app.txt");

    await command("scan --staged");
    await command("feature add", word);
    await command("feature show", word);
    await command("journey list");
    await command("work list");
    await command("open --json");
    await command("export", join(box.home, `site${round}`));
    await command("trail show", "session-1");
    await command("trail lineage", "session-1");
    await command("trail handoff", "session-1");
    await tool("trail", { action: "list" });
    await tool("do", { operation: "mode" });
    box.commit();
  }
  return new Map([...samples].map(([name, times]) => [name, percentile(times, 0.5)]));
}

export default async function (): Promise<void> {
  const small = await measure(SIZES[0]), large = await measure(SIZES[1]);
  printTable([...large].map(([name, value]): Row => ({
    name: `${name}, ${figure(SIZES[1], "files")}`,
    value,
    unit: "ms",
    detail: `${figure(small.get(name)!, "ms")} with ${SIZES[0]} files`,
  })));
}
