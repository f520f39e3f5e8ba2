// What it costs to look for weakened tests, in a small and a large repository.
import assert from "node:assert/strict";
import { findTestChanges } from "../../src/chain/integrity/test-changes.ts";
import { git } from "../../src/git/run.ts";
import { sandbox } from "../../tests/support/sandbox.ts";
import { manyFiles } from "./support/projects.ts";
import { printTable, ratio, type Row } from "./support/table.ts";
import { sideBySide } from "./support/timing.ts";

function testFiles(count: number, folder: string): Record<string, string> {
  const test = (id: number) => `test("step ${id}", () => {\n  assert.equal(step${id}(1), ${id + 1});\n});\n`;
  return Object.fromEntries(Array.from({ length: count }, (_, file) => [
    `${folder}/part${file}.test.js`,
    Array.from({ length: 20 }, (_, index) => test(file * 20 + index)).join(""),
  ]));
}

async function measure(files: number, moved: number): Promise<Row> {
  const manifest = { scripts: { test: "npm run unit", unit: "node --test" } };
  await using box = await sandbox({
    files: { ...manyFiles(files), ...testFiles(moved, "test"), "package.json": manifest },
  });
  box.git("mv", "test", "checks");
  box.git("rm", "-qf", "checks/part0.test.js");
  box.commit();
  const query = {
    root: box.project,
    folder: "",
    baseTree: "HEAD~^{tree}",
    tree: "HEAD^{tree}",
    commands: ["npm test"],
  };
  const { find, status } = await sideBySide({
    find: async () => assert.equal((await findTestChanges(query)).length, 1),
    status: () => git(box.project, ["status", "--porcelain"]),
  }, { rounds: 15 });
  return ratio(`${moved} test files moved among ${files} files, against git status`, find, status);
}

export default async function (): Promise<void> {
  printTable([await measure(100, 3), await measure(50_000, 3), await measure(50_000, 300)]);
}
