// What scripts/store-fixture.ts and the test of its fixtures have in common.
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { REPO } from "../support/sandbox.ts";

export const FIXTURES = join(REPO, "tests/fixtures/store"), FIXTURE_HOME = "/home/dev";
export const DATABASES = ["assay.db", "trail.db"];

const TABLES = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'kysely%' ORDER BY name";

/** Every row, by table. */
export function contentOf(path) {
  using database = new DatabaseSync(path, { readOnly: true });
  const rowsOf = (table) => database.prepare(`SELECT * FROM "${table}"`).all().map((row) => ({ ...row }));
  return Object.fromEntries(database.prepare(TABLES).all().map(({ name }) => [name, rowsOf(name)]));
}

export function moveHome(path, from, to) {
  using database = new DatabaseSync(path);
  for (const { name: table } of database.prepare(TABLES).all()) {
    for (const { name } of database.prepare("SELECT name FROM pragma_table_info(?) WHERE type = 'TEXT'").all(table)) {
      database.prepare(`UPDATE "${table}" SET "${name}" = replace("${name}", ?, ?)`).run(from, to);
    }
  }
}

/** What every later release must say of a stored chain. */
export function summaryOf({ id, state, title, base, tree, delivered, findings }) {
  return {
    id,
    state,
    title,
    base,
    tree,
    delivered,
    findings: findings.map(({ id, claim, fate }) => [id, claim, fate]),
  };
}

export const entryOf = ({ at, action, reason, channel }) => [at, action, reason, channel].join(" ");
