import assert from "node:assert/strict";
import { closeSync, existsSync, openSync, readdirSync, readFileSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { storeHealth } from "../../src/store/health.ts";
import { QUICK } from "../support/chain.ts";
import { addressOf, startDaemon, until, untilGone } from "../support/daemon.ts";
import { assertFinishes, assertUsable, databaseOf, factsOf, faultBox, rows, working } from "./support.ts";

const keptFiles = (box) => readdirSync(box.state).filter((name) => /^assay\.db\.damaged-\w+$/.test(name));

/** Overwrites the first page of a table, in a database that nobody has open. Returns the whole damaged file. */
function damage(box, table) {
  const path = databaseOf(box);
  using database = new DatabaseSync(path);
  const { rootpage } = database.prepare("SELECT rootpage FROM sqlite_schema WHERE name = ?").get(table);
  const { page_size } = database.prepare("PRAGMA page_size").get();
  database.close();
  const file = openSync(path, "r+");
  writeSync(file, new Uint8Array(page_size).fill(0xab), 0, page_size, (rootpage - 1) * page_size);
  closeSync(file);
  return readFileSync(path);
}

for (const when of ["while the daemon runs", "before the daemon starts"]) {
  Deno.test(`a database locked ${when} stops no guard, and what was refused is not half done`, async () => {
    await using box = await faultBox();
    await using self = await working(box);
    assert.match(await self.next(), /Spawn \d/);
    if (when.startsWith("before")) await box.assay(["stop"]);
    using holder = new DatabaseSync(databaseOf(box), { timeout: 30_000 });
    holder.exec("BEGIN IMMEDIATE");
    const facts = factsOf(box), before = await self.status();

    assert.match(await assertUsable(box), /assay\.db: database is locked\. Close the program/);
    assert.equal(await self.spawn(), undefined);
    assert.match((await self.decide("pause")).reason, /database is locked/);
    assert.equal((await self.prompt()).verdict, undefined);
    assert.deepEqual(await self.status(), before);
    assert.deepEqual(factsOf(box), facts);

    const { pid } = addressOf(box);
    holder.exec("ROLLBACK");
    await assertFinishes(self);
    assert.equal(addressOf(box).pid, pid);
    await box.assay(["stop"]);
    assert.equal((await self.status()).state, "proven");
  });
}

Deno.test("a file that is no database is kept as it is, the person is told once, and a new chain works", async () => {
  await using box = await faultBox();
  await startDaemon(box);
  await box.assay(["stop"]);
  const junk = "not a database ".repeat(1000);
  writeFileSync(databaseOf(box), junk);
  assert.match(storeHealth(box.state).problem, /is damaged/);

  const told = await assertUsable(box), [kept, ...others] = keptFiles(box);
  assert.match(told, /^Assay: The database was damaged, and is kept as .*Nothing in it could be read.*$/);
  assert.ok(told.includes(kept));
  assert.deepEqual([readFileSync(join(box.state, kept), "utf8"), others], [junk, []]);
  assert.deepEqual(storeHealth(box.state), { problem: undefined, kept: [join(box.state, kept)] });
  assert.deepEqual((await box.json(["ledger"])).map(({ action }) => action), ["salvage"]);
  await using self = await working(box);
  await assertFinishes(self);
});

for (const table of ["grants", "facts_by_chain", "decisions"]) {
  Deno.test(`damage to ${table} loses no fact of a chain, whenever it comes to light`, async () => {
    await using box = await faultBox();
    await using self = await working(box);
    await self.next();
    await box.assay(["stop"]);
    const facts = factsOf(box), damaged = damage(box, table);
    assert.match(storeHealth(box.state).problem, /is damaged/);

    await until(async () => (await assertUsable(box), keptFiles(box).length > 0), "the file is moved aside");
    assert.ok(
      readFileSync(join(box.state, keptFiles(box)[0])).includes(
        damaged.subarray(damaged.indexOf("\xab".repeat(99), 0, "latin1")).subarray(0, 4096),
      ),
    );
    assert.match(
      await assertUsable(box),
      table === "facts_by_chain" ? /All of its records/ : new RegExp(`complete: ${table}\\.`),
    );
    assert.deepEqual(factsOf(box), facts);
    assert.equal(storeHealth(box.state).problem, undefined);
    await assertFinishes(self);
  });
}

Deno.test("a chain with an unreadable fact is dropped whole, and the others are kept", async () => {
  await using box = await faultBox();
  await using self = await working(box);
  const first = (await self.status()).id;
  box.git("switch", "-qc", "other");
  await self.plan({ ...QUICK.plan, title: "Another" }, { session_id: "two" });
  await box.assay(["stop"]);
  using database = new DatabaseSync(databaseOf(box));
  database.prepare("UPDATE facts SET body = '{\"ty' WHERE id = (SELECT max(id) FROM facts WHERE chain = ?)").run(first);
  database.close();

  assert.match(await assertUsable(box), /Not complete: chains/);
  assert.deepEqual(rows(databaseOf(box), "SELECT DISTINCT chain FROM facts"), [{ chain: (await self.status()).id }]);
  assert.notEqual((await self.status()).id, first);
});

Deno.test("a daemon whose database is deleted does not go on writing into nothing", async () => {
  await using box = await faultBox();
  const { pid } = await startDaemon(box);
  for (const part of ["", "-wal", "-shm"]) rmSync(databaseOf(box) + part);
  await untilGone(pid);

  await using self = await working(box);
  await box.assay(["stop"]);
  assert.ok(existsSync(databaseOf(box)));
  await assertFinishes(self);
});
