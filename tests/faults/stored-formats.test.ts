import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { storeHealth } from "../../src/store/health.ts";
import { openStore } from "../../src/store/store.ts";
import { Notes } from "../../src/trail/notes.ts";
import { session } from "../support/chain.ts";
import { contentOf, DATABASES, entryOf, FIXTURE_HOME, FIXTURES, moveHome, summaryOf } from "./stored-formats.ts";
import { assertFinishes, assertUsable, faultBox } from "./support.ts";

async function restore(folder) {
  const box = await faultBox();
  mkdirSync(box.state, { recursive: true });
  for (const name of DATABASES) {
    copyFileSync(join(folder, name), join(box.state, name));
    moveHome(join(box.state, name), FIXTURE_HOME, box.home);
  }
  box.git("fetch", "-q", "--update-head-ok", join(folder, "project.bundle"), "+refs/*:refs/*");
  return box;
}

for (const format of readdirSync(FIXTURES)) {
  const folder = join(FIXTURES, format);

  Deno.test(`the databases of ${format} open with every row`, async () => {
    await using box = await restore(folder);
    const before = DATABASES.map((name) => contentOf(join(box.state, name)));
    await (await openStore(box.state)).destroy();
    await (await Notes.open(box.state)).close();

    assert.deepEqual(storeHealth(box.state), { problem: undefined, kept: [] });
    assert.deepEqual(Object.keys(before[0]).filter((table) => before[0][table].length === 0), []);
    // Later migrations may add tables and columns.
    DATABASES.forEach((name, index) => assert.partialDeepStrictEqual(contentOf(join(box.state, name)), before[index]));
  });

  Deno.test(`the chains of ${format} stand as they did, their receipts verify, and the open one goes on`, async () => {
    await using box = await restore(folder);
    const { chains, ledger } = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));

    for (const [branch, expected] of Object.entries(chains)) {
      box.git("switch", "-q", branch);
      assert.deepEqual(summaryOf((await box.json(["status"])).chain), expected);
    }
    const entries = (await box.json(["ledger"])).map(entryOf);
    assert.deepEqual(entries.slice(0, ledger.length), ledger);
    const verified = await box.assay(["verify", "proven"]);
    assert.equal(verified.code, 0, verified.stdout + verified.stderr);
    assert.equal(await assertUsable(box), "");

    box.git("switch", "-q", "open");
    await using self = await session(box);
    await assertFinishes(self);
    assert.equal((await self.status()).id, chains.open.id);
  });
}
