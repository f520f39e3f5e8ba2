import assert from "node:assert/strict";
import { join } from "node:path";
import { openChain } from "../support/chain.ts";
import { assayCall, call, session } from "../support/client.ts";
import { until } from "../support/daemon.ts";
import { sandbox } from "../support/sandbox.ts";
import { terminal } from "../support/terminal.ts";
import { lacks } from "../support/tools.ts";
import { trail } from "./support.ts";

Deno.test("in the real terminal, /branch makes a fork edge, and a permission prompt shows as waiting", {
  ignore: lacks("tmux", "-V"),
}, async () => {
  await using box = await sandbox();
  await using claude = await terminal(box, { mode: "default" });
  const listed = async (...args) => (await trail(box, "list", ...args)).sessions;
  await claude.type("Start the zeppelin", ["It is started."]);
  await claude.shows(/It is started/);
  const first = await until(async () => (await listed("--state", "idle"))[0], "the turn has ended");
  await claude.type("/branch");
  await claude.shows(/Branched/);
  await claude.type("Write a note", [call("Write", { file_path: join(box.project, "note.txt"), content: "Hello\n" })]);
  await claude.shows(/Do you want to/);

  const fork = await until(async () => (await listed("--state", "waiting"))[0], "the fork waits");
  assert.equal(fork.waitingFor, "permission prompt");
  assert.deepEqual((await listed("--live")).map(({ id }) => id), [fork.id]);
  const { edges } = await trail(box, "lineage", fork.id);
  assert.deepEqual(edges.map(({ kind, from, to, inferred }) => [kind, from, to, inferred]), [[
    "fork",
    first.id,
    fork.id,
    false,
  ]]);
});

Deno.test("in the real client, a takeover happens only after the person's yes", async () => {
  await using old = await openChain();
  const answers = [false, true], takeover = [assayCall("trail", { action: "takeover", session: "session-1" })];
  await using claude = await session(old.box, { person: () => answers.shift() });

  await claude.say("Take it over", takeover);
  assert.match(claude.questions[0].reason, /Take over session session-1/);
  assert.ok((await trail(old.box, "show", "session-1")).chain);
  assert.match((await claude.say("Really", takeover)).heard, /Took over[^]*# Handoff/);
  assert.equal((await trail(old.box, "show", claude.id)).chain.title, "Add four");
});
