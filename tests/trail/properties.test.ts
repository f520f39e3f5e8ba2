import assert from "node:assert/strict";
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { CLAUDE_FILES } from "../../src/claude/files.ts";
import { IndexDatabase } from "../../src/trail/index/database.ts";
import { indexTranscripts } from "../../src/trail/index/indexer.ts";
import { search } from "../../src/trail/index/search.ts";
import { standingOf } from "../../src/trail/state.ts";
import { transcript } from "./support.ts";

const RUNS = { seed: 5, numRuns: 60 };

function scratch() {
  const home = mkdtempSync(join(tmpdir(), "assay-trail-")), database = IndexDatabase.open(home);
  return {
    database,
    rows(write) {
      let rows = "";
      write(transcript({ home, project: home }, { write: (row) => rows += row }));
      return new TextEncoder().encode(rows);
    },
    /** Indexes a file after each piece is added to it. Returns all that the index holds of it. */
    index(pieces) {
      const path = join(home, `${crypto.randomUUID()}.jsonl`);
      for (const piece of pieces) {
        appendFileSync(path, piece);
        indexTranscripts(database, CLAUDE_FILES, [{ path, configDir: home, session: "session" }]);
      }
      const { id } = database.get("SELECT id FROM transcripts WHERE path = ?", path);
      const rows = (from) => database.all(`SELECT ${from} WHERE transcript = ?`, id);
      const bodies = (from) => rows(`body FROM ${from}`).map(({ body }) => JSON.parse(body));
      const passages = bodies("chunks JOIN passages ON chunk = id").flat();
      return { id, content: { readings: bodies("readings"), edits: rows("path FROM edits"), passages } };
    },
    [Symbol.dispose]: () => (database.close(), rmSync(home, { recursive: true })),
  };
}

Deno.test("a transcript read in pieces, cut at any byte, is indexed as if read whole", async () => {
  using space = scratch();
  const steps = [
    (log, text) => log.prompt(text),
    (log, text) => log.reply(text, { messageId: String(text.length % 2) }),
    (log, text) => log.reply(text, { requestSessionId: "parent" }),
    (log, text) => log.tool("Write", { file_path: "a.js" }, text, text.length % 2 === 0),
    (log, text) => log.tool("Bash", { command: "mv a.js b.js" }, text, text.length % 2 === 0),
    (log, text) => log.title(text),
    (log) => log.limit(),
    (log) => log.row({ type: "cost-state" }),
  ];
  const script = fc.array(fc.tuple(fc.constantFrom(...steps), fc.string({ unit: "grapheme" })), { maxLength: 15 });
  await fc.assert(
    fc.property(script, fc.array(fc.nat(), { maxLength: 6 }), (script, positions) => {
      const bytes = space.rows((log) => script.forEach(([step, text]) => step(log, text)));
      const cuts = [0, ...positions.map((at) => at % (bytes.length + 1)).sort((a, b) => a - b)];
      const pieces = cuts.map((start, index) => bytes.subarray(start, cuts[index + 1]));
      assert.deepEqual(space.index(pieces).content, space.index([bytes]).content);
    }),
    RUNS,
  );
});

Deno.test("rows with any values in their fields do not stop the rows after them", async () => {
  using space = scratch();
  const any = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant({ toString: 1 }));
  const fields = (...names) => Object.fromEntries(names.map((name) => [name, any]));
  const block = fc.record({
    type: fc.constantFrom("text", "tool_use", "tool_result"),
    name: fc.constantFrom("Write", "TodoWrite", "TaskCreate", "TaskUpdate", "ExitPlanMode"),
    input: fc.oneof(any, fc.record(fields("file_path", "todos", "plan", "taskId", "subject"))),
    ...fields("text", "id", "tool_use_id", "is_error"),
  });
  const row = fc.record({
    type: fc.constantFrom("user", "assistant", "assistant", "attachment", "pr-link", "custom-title", "cost-state"),
    message: fc.oneof(any, fc.record({ content: fc.oneof(any, fc.array(block)), ...fields("usage", "id", "model") })),
    ...fields("timestamp", "cwd", "gitBranch", "attachment", "prNumber", "prUrl", "customTitle", "forkedFrom", "uuid"),
  });
  await fc.assert(
    fc.property(fc.array(row), (rows) => {
      const { content } = space.index([space.rows((log) => (rows.forEach(log.row), log.prompt("the last word")))]);
      assert.match(content.passages.at(-1).text, /the last word/);
    }),
    RUNS,
  );
});

Deno.test("any text is a valid query, and a prompt that holds a word is found by its own text", async () => {
  using space = scratch();
  const odd = fc.constantFrom('"', "*", "-", " NEAR(", " OR ", ":", "\0", "é", "数据", "İ", "ß", " ");
  const texts = fc.array(fc.oneof(odd, fc.string({ maxLength: 4 }), fc.string({ unit: "grapheme", maxLength: 3 })));
  await fc.assert(
    fc.property(texts, (parts) => {
      const query = `word ${parts.join("")}`, { id } = space.index([space.rows((log) => log.prompt(query))]);
      assert.equal(search(space.database, query, { sessionOf: String, transcripts: [id], limit: 1 }).length, 1);
    }),
    { ...RUNS, numRuns: 300 },
  );
});

Deno.test("a session whose processes are all known and gone is never live, and one with a running process always is", async () => {
  const state = fc.constantFrom("waiting", "working", "idle", "stalled"), time = fc.integer({ min: 1, max: 1e9 });
  const process = fc.record({ pid: fc.integer({ min: 1, max: 3 }) });
  const evidence = fc.record({
    sighting: fc.record({ state, stateAt: time, process }),
    registrations: fc.array(fc.record({ state, updatedAt: time, process, foreign: fc.constant(false) })),
  });
  await fc.assert(
    fc.property(evidence, fc.boolean(), (evidence, running) => {
      const { live, state } = standingOf(evidence, () => running, 1e9);
      assert.equal(live, running);
      assert.ok(running ? state !== "ended" : state === "ended" || state === "stalled");
    }),
    RUNS,
  );
});
