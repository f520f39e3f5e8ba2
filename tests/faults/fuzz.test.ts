import assert from "node:assert/strict";
import { existsSync, globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { parseHookMessage } from "../../src/claude/event.ts";
import { CLAUDE_FILES } from "../../src/claude/files.ts";
import { parsePayload } from "../../src/claude/payload-shape.ts";
import { contextTokens } from "../../src/claude/transcripts/context.ts";
import { Refusal } from "../../src/core/errors.ts";
import { effectsOf } from "../../src/guards/effects/effects-of.ts";
import { combine } from "../../src/runner/counts/combine.ts";
import { readJUnit } from "../../src/runner/counts/junit.ts";
import { LogReader } from "../../src/runner/counts/log.ts";
import { Lines } from "../../src/runner/lines.ts";
import { IndexDatabase } from "../../src/trail/index/database.ts";
import { indexTranscripts } from "../../src/trail/index/indexer.ts";
import { folder } from "../runner/support.ts";
import { addressOf } from "../support/daemon.ts";
import { TOOL_PREFIX } from "../support/mcp.ts";
import { REPO } from "../support/sandbox.ts";
import { damagedJson, damagedText, runs } from "./mutate.ts";
import { assertUsable, faultBox, postHook, working } from "./support.ts";

const fixtures = (pattern) =>
  globSync(join(REPO, "tests/fixtures", pattern)).sort().map((path) => readFileSync(path, "utf8"));
const linesOf = (texts) => texts.flatMap((text) => text.split("\n")).filter((line) => /^[^#]/.test(line));

function payloadsIn(box) {
  const file_path = join(box.project, "app.txt"), agent = { agent_id: "agent-1", agent_type: "assay:reviewer" };
  const calls = [
    ["Bash", { command: "git status && echo done > out.txt", timeout: 1000 }, { stdout: "", interrupted: false }],
    ["Write", { file_path, content: "text" }, { type: "create", filePath: file_path }],
    ["Edit", { file_path, old_string: "one", new_string: "two" }, {}],
    ["Read", { file_path }, {}],
    ["Agent", { subagent_type: "assay:reviewer", prompt: "Review" }, { status: "async_launched", agentId: "agent-1" }],
    ["SendMessage", { to: "agent-1" }, {}],
    ["TaskStop", { task_id: "agent-1" }, {}],
    ["mcp__playwright__browser_navigate", { url: "http://localhost:3000/" }, [{ type: "text", text: "Done" }]],
    [`${TOOL_PREFIX}decide`, { action: "pause", reason: "Later" }, {}],
    [`${TOOL_PREFIX}do`, { operation: "route", input: { route: "direct" } }, {}],
  ];
  const task = { id: "agent-1", type: "subagent", status: "running", agent_type: agent.agent_type };
  return [
    ...linesOf(fixtures("transcripts/*.hook-events.jsonl")).map((line) => JSON.parse(line)),
    ...calls.flatMap(([tool_name, tool_input, tool_response]) => [
      { hook_event_name: "PreToolUse", tool_name, tool_input, tool_use_id: "call-1" },
      { hook_event_name: "PostToolUse", tool_name, tool_input, tool_response, tool_use_id: "call-1", duration_ms: 5 },
    ]),
    { hook_event_name: "SubagentStart", ...agent },
    { hook_event_name: "SubagentStop", ...agent },
    { hook_event_name: "Stop", last_assistant_message: "Done.", background_tasks: [task] },
    { hook_event_name: "StopFailure", error: "rate_limit" },
    { hook_event_name: "Notification", notification_type: "permission_prompt", message: "Allow?" },
    {
      hook_event_name: "ConfigChange",
      source: "project_settings",
      file_path: join(box.project, ".claude/settings.json"),
    },
  ].map((payload) => ({
    ...payload,
    session_id: "session-1",
    cwd: box.project,
    transcript_path: join(box.home, "t.jsonl"),
  }));
}

Deno.test("damaged payloads are answered or refused by name, and leave the daemon and its chain sound", async () => {
  await using box = await faultBox();
  await using self = await working(box);
  await self.next();
  const address = addressOf(box), log = join(box.state, "daemon.log");
  await fc.assert(
    fc.asyncProperty(damagedJson(payloadsIn(box)), async (payload) => {
      const { status, text } = await postHook(box, address, JSON.stringify(payload));
      if (status === 200) assert.equal(typeof JSON.parse(text), "object");
      else if (status !== 204) assert.match(text, /^the hook payload/);
    }),
    { ...runs(2000), endOnFailure: true },
  );

  assert.equal(addressOf(box).pid, address.pid);
  const { id } = await self.status();
  await box.assay(["stop"]);
  assert.equal(existsSync(log) ? readFileSync(log, "utf8").match(/\w+Error: .*/g)?.join("\n") : undefined, undefined);
  assert.equal((await self.status()).id, id);
  assert.equal((await box.assay(["trail", "list"])).code, 0);
  await assertUsable(box);
});

Deno.test("a payload with damaged bytes is read or refused, and the limits never depend on what is inside strings", async () => {
  const texts = payloadsIn({ project: "/project", home: "/home" }).map((payload) => JSON.stringify(payload));
  await fc.assert(
    fc.property(damagedText(texts), (text) => {
      try {
        assert.match(parseHookMessage("\x1f".repeat(7) + text).payload.cwd, /^\//);
      } catch (error) {
        assert.ok(error instanceof Refusal, error);
      }
    }),
    runs(5000),
  );
  const tricky = fc.array(fc.constantFrom("\\", '"', "[".repeat(300), "}")).map((parts) => parts.join(""));
  await fc.assert(
    fc.property(tricky, fc.integer({ min: 250, max: 260 }), (text, depth) => {
      const json = `{"hook_event_name":"Stop","cwd":"/","prompt":${JSON.stringify(text)},"deep":${
        "[".repeat(depth - 1)
      }${"]".repeat(depth - 1)}}`;
      if (depth <= 256) assert.equal(parsePayload(json).prompt, text);
      else assert.throws(() => parsePayload(json), /nested deeper/);
    }),
    runs(500),
  );
});

Deno.test("damaged rows of real transcripts never hide the rows after them", async () => {
  using place = folder();
  const database = IndexDatabase.open(place.home), lines = linesOf(fixtures("transcripts/**/*-*-*.jsonl"));
  const row = fc.oneof(damagedText(lines), damagedJson(lines.map((line) => JSON.parse(line))).map(JSON.stringify));
  const last = [
    { type: "user", message: { content: "the last word" } },
    { type: "assistant", message: { content: [], usage: { input_tokens: 7 } } },
  ].map((row) => JSON.stringify(row));
  let count = 0;
  await fc.assert(
    fc.property(fc.array(fc.oneof(row, fc.constantFrom(...lines)), { minLength: 10, maxLength: 30 }), (rows) => {
      const path = join(place.root, `${count++}.jsonl`);
      writeFileSync(path, `${rows.join("\n")}\n`);
      assert.ok([undefined, true].includes(contextTokens(path) && Number.isFinite(contextTokens(path))));
      writeFileSync(path, `${last.join("\n")}\n`, { flag: "a" });
      indexTranscripts(database, CLAUDE_FILES, [{ path, configDir: place.home, session: "session" }]);
      assert.match(database.get("SELECT body FROM passages ORDER BY chunk DESC").body, /the last word/);
      assert.equal(contextTokens(path), 7);
      rmSync(path);
    }),
    runs(300),
  ).finally(() => database.close());
});

function assertSoundCounts(logged, filed, exitCode) {
  const { tests } = combine(logged, filed, { exitCode, commands: ["npm test"], clean: (text) => text });
  if (!tests) return;
  // Facts are stored as JSON, in which a count that is not finite would come back as null.
  for (const count of [tests.passed, tests.failed, tests.skipped]) {
    assert.ok(Number.isSafeInteger(count) && count >= 0, JSON.stringify(tests));
  }
  assert.ok(tests.failures?.every((name) => typeof name === "string") ?? true);
}

Deno.test("damaged logs of real test runners give whole counts or none", async () => {
  await fc.assert(
    fc.property(damagedText(fixtures("runner/*.txt")), fc.constantFrom(0, 1, null), (text, exitCode) => {
      const log = new LogReader(), lines = new Lines((line) => log.line(line));
      lines.write(text);
      lines.end();
      assertSoundCounts(log.end(), [], exitCode);
    }),
    runs(4000),
  );
});

Deno.test("damaged JUnit reports give whole counts or an error", async () => {
  const summary = '<testsuites><testsuite name="a" tests="3" failures="1" errors="0" skipped="1"/></testsuites>';
  const entities = '<!DOCTYPE x [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>' +
    '<testsuite name="&b;"><testcase name="&b;"><failure><![CDATA[x]]></failure></testcase></testsuite>';
  await fc.assert(
    fc.asyncProperty(damagedText([...fixtures("runner/*junit.txt"), summary, entities]), async (xml) => {
      assertSoundCounts([], [await readJUnit(xml, "junit.xml")], 1);
    }),
    runs(2000),
  );
});

Deno.test("damaged real commands give absolute paths or are called unreadable", async () => {
  const commands = linesOf([...fixtures("agent-calls/*.txt"), ...fixtures("lost-work-commands.txt")]);
  await fc.assert(
    fc.property(damagedText(commands), fc.constantFrom("Bash", "Bash", "PowerShell"), (command, tool) => {
      const { files } = effectsOf({ tool, input: { command } }, { cwd: "/nowhere/project", home: "/nowhere" });
      for (const { path } of files) assert.match(path, /^\//);
    }),
    runs(10_000),
  );
});
