import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { sql } from "kysely";
import { storeHealth } from "../../src/store/health.ts";
import { migrate, openSqlite } from "../../src/store/sqlite.ts";
import { MIGRATIONS } from "../../src/store/store.ts";
import { addressOf, startDaemon, untilGone } from "../support/daemon.ts";
import * as faults from "./support.ts";

const { assertFinishes, assertUsable, databaseOf, faultBox, installVersion, rows, working } = faults;

/** An older and a newer installation that share one state folder. */
async function twoVersions(first) {
  const stack = new AsyncDisposableStack(), older = stack.use(await faultBox());
  const newer = stack.use(await faultBox({ env: { ASSAY_HOME: older.state } }));
  await installVersion(older, 0);
  await installVersion(newer, 100, first);
  return { older, newer, [Symbol.asyncDispose]: () => stack.disposeAsync() };
}

Deno.test("with two versions in use the daemon is replaced once, and a review in progress goes on", async () => {
  await using both = await twoVersions();
  const { older, newer } = both;
  await using self = await working(older);
  await self.next();
  const reviewer = await self.spawn(), old = addressOf(older), seen = new Set([old.token]);

  const use = async (box, ...call) => {
    for (let round = 0; round < 6; round++) {
      const { stdout } = await box.hook(...call);
      assert.equal(stdout, "");
      // Between the two daemons there is no address.
      seen.add(await Promise.try(() => addressOf(older).token).catch(() => old.token));
    }
  };
  const call = { tool_name: "Bash", tool_input: { command: "ls" }, session_id: "busy" };
  await Promise.all([
    ...[older, older, newer].map((box) => use(box, "PreToolUse", call)),
    ...[older, newer, newer].map((box) => use(box, "UserPromptSubmit", { prompt: "Hello", session_id: "idle" })),
  ]);
  await untilGone(old.pid);

  assert.equal((await reviewer.report([])).isError, false);
  await reviewer.end();
  await assertFinishes(self);
  assert.equal(addressOf(older).builtAt, old.builtAt + 100);
  assert.deepEqual([...seen], [old.token, addressOf(older).token]);
});

Deno.test("a daemon that is running a suite is replaced only afterwards", async () => {
  await using both = await twoVersions();
  const { older, newer } = both;
  await using self = await working(older, faults.HELD);
  const { answer, release } = await faults.holdNext(older, self), old = addressOf(older);

  assert.equal((await newer.json(["status"])).daemon.pid, old.pid);
  release();
  assert.match(await answer, /Spawn \d/);
  await newer.hook("UserPromptSubmit", { prompt: "Hello", session_id: "other" });
  assert.equal(addressOf(older).builtAt, old.builtAt + 100);
  await assertFinishes(self);
});

Deno.test("a newer build that cannot start does not keep ending the older daemon", async () => {
  await using both = await twoVersions('if(Deno.args[0]==="daemon")throw"broken build"');
  const { older, newer } = both;
  await startDaemon(older);

  assert.match(await assertUsable(newer), /could not start.*broken build/);
  const { pid } = await startDaemon(older);
  assert.equal(await assertUsable(newer), "");
  assert.equal((await newer.json(["status"])).daemon.pid, pid);
});

Deno.test("an older executable refuses a newer database, leaves it as it is, and still guards", async () => {
  await using box = await faultBox();
  await startDaemon(box);
  await box.assay(["stop"]);
  using database = new DatabaseSync(databaseOf(box));
  database.exec("INSERT INTO kysely_migration VALUES ('900-later', '2099-01-01T00:00:00.000Z')");
  database.close();
  const bytes = readFileSync(databaseOf(box)), refusal = /assay\.db was written by a newer Assay.*Upgrade this one/;

  assert.match(await assertUsable(box), refusal);
  const { code, stderr } = await box.assay(["ledger"]);
  assert.equal(code, 1);
  assert.match(stderr, refusal);
  assert.match(storeHealth(box.state).problem, refusal);
  assert.deepEqual(readFileSync(databaseOf(box)), bytes);
  assert.ok(!readdirSync(box.state).some((name) => name.includes("damaged")));
});

/** A database that has had only the first two migrations, with one entry in its ledger. */
async function earlyDatabase(box) {
  mkdirSync(box.state, { recursive: true });
  const sqlite = openSqlite(databaseOf(box));
  await migrate(sqlite, Object.fromEntries(Object.entries(MIGRATIONS).slice(0, 2)));
  sqlite.exec(
    "INSERT INTO ledger (at, action, subject, reason, channel) VALUES (1, 'waive', 's', 'early', 'terminal')",
  );
  return sqlite;
}

const migrationsIn = (path) => rows(path, "SELECT name FROM kysely_migration ORDER BY name").map(({ name }) => name);

Deno.test("a database is backed up before it is migrated, and only then", async () => {
  await using box = await faultBox();
  // It stays open, so its latest entry is in the write-ahead log only.
  using _early = await earlyDatabase(box);
  const names = Object.keys(MIGRATIONS), backup = `${databaseOf(box)}.before-${names[2]}`;
  const outdated = `${databaseOf(box)}.before-${names[1]}`;
  writeFileSync(outdated, "");

  assert.deepEqual((await box.json(["ledger"])).map(({ reason }) => reason), ["early"]);
  assert.deepEqual([migrationsIn(backup), migrationsIn(databaseOf(box))], [names.slice(0, 2), names]);
  assert.deepEqual(rows(backup, "SELECT reason FROM ledger"), [{ reason: "early" }]);
  assert.ok(!existsSync(outdated));

  const bytes = readFileSync(backup);
  await using _self = await working(box);
  await box.assay(["stop"]);
  await startDaemon(box);
  assert.deepEqual(readFileSync(backup), bytes);
});

Deno.test("a migration that fails leaves the database as it was", async () => {
  await using box = await faultBox();
  using early = await earlyDatabase(box);
  const up = async (db) => (await sql`DELETE FROM ledger`.execute(db), Promise.reject(new Error("it broke")));

  await assert.rejects(migrate(early, { ...MIGRATIONS, "900-later": { up } }), /it broke/);
  assert.equal(migrationsIn(databaseOf(box)).length, 2);
  assert.equal(rows(databaseOf(box), "SELECT * FROM ledger").length, 1);
});
