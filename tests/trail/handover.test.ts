import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { openChain, QUICK, session } from "../support/chain.ts";
import { sandbox } from "../support/sandbox.ts";
import { standIn, text, trail, transcript } from "./support.ts";

const status = (box, cwd) => box.gitIn(cwd, "status", "--porcelain", "--untracked-files=all");

function rows(box, file, sql) {
  const sqlite = new DatabaseSync(join(box.state, file), { timeout: 10_000 });
  const found = sqlite.prepare(sql).all().map((row) => Object.values(row).join(" "));
  return sqlite.close(), found;
}

function linkedWorktree(box, name) {
  const path = join(box.home, name);
  box.git("worktree", "add", "-q", path);
  return path;
}

Deno.test("a handoff is saved when a session ends, and outlives its transcript, its worktree and the index", async () => {
  await using box = await sandbox();
  const cwd = linkedWorktree(box, "side");
  const log = transcript(box, { cwd }).prompt("Build the zeppelin\n## Not a heading").tool("ExitPlanMode", {
    plan: "Inflate it",
  })
    .tool("TaskCreate", { subject: "Sew the hull" }).tool("TaskUpdate", { taskId: "1", status: "in_progress" }).prompt(
      "Paint it red",
    );
  box.write({ "hull.txt": "half\n" }, cwd);
  await box.hook("SessionEnd", { session_id: log.id, cwd, transcript_path: log.path });
  for (let waited = 0; waited < 600 && rows(box, "trail.db", "SELECT 1 FROM handoffs").length === 0; waited++) {
    await sleep(100);
  }
  await box.assay(["stop"]);
  for (const path of [log.path, cwd]) rmSync(path, { recursive: true });
  for (const suffix of ["", "-wal", "-shm"]) rmSync(join(box.state, `trail-index.db${suffix}`), { force: true });

  const brief = await text(box, "handoff", log.id);
  for (
    const fact of [
      "> Build the zeppelin\n> ## Not",
      "Inflate it",
      "[in_progress] Sew the hull",
      "Paint it red",
      "?? hull.txt",
      "worktree is gone",
    ]
  ) {
    assert.ok(brief.includes(fact), `${fact} in ${brief}`);
  }
});

Deno.test("a takeover needs a yes, warns of a busy session, moves the chain and tells the old session once", async () => {
  await using old = await openChain();
  await using taker = await session(old.box, { session_id: "taker" });
  const { box } = old, request = { action: "takeover", session: "session-1", text: "It is stuck" };
  await old.prompt("Add four");

  const refused = await taker.call("trail", request, { approve: false });
  assert.equal(refused.verdict, "ask");
  assert.match(refused.reason, /Take over session session-1 .*Add four.*\nWarning: .* is busy/);
  assert.ok((await trail(box, "show", "session-1")).chain);
  assert.equal((await taker.call("trail", request, { agent_id: "a1" })).verdict, "deny");
  assert.equal((await old.call("trail", request)).verdict, "deny");

  assert.match((await taker.call("trail", request)).text, /Took over[^]*## Chain[^]*It says four[^]*M app\.txt/);
  await box.assay(["stop"]);
  assert.match((await old.prompt()).context, /taken over by session taker.*holds no chain/);
  assert.equal((await old.prompt()).stdout, "");
  assert.equal((await old.stop()).stdout, "");
  assert.equal((await trail(box, "show", "session-1")).chain, null);
  assert.equal((await trail(box, "show", "taker")).chain.title, "Add four");
  assert.match(await taker.finish(), /proven/i);
  const { edges } = await trail(box, "lineage", "taker");
  assert.partialDeepStrictEqual(edges, [{ kind: "takeover", from: "session-1", to: "taker", inferred: false }]);
  assert.deepEqual(rows(box, "assay.db", "SELECT action, reason, channel FROM ledger"), [
    "takeover It is stuck prompt",
  ]);
});

Deno.test("a takeover into a new worktree carries all uncommitted work, and the next session there gets the brief", async () => {
  await using old = await openChain({ ...QUICK, files: { ...QUICK.files, "gone.txt": "x\n", "staged.txt": "x\n" } });
  const { box } = old, cwd = join(box.home, "new place");
  box.write({ "staged.txt": "staged\n" });
  box.git("add", "staged.txt");
  box.write({ "staged.txt": "and more\n", "bin/é run.sh": "#!/bin/sh\n\0" });
  rmSync(join(box.project, "gone.txt"));
  const before = status(box, box.project);
  assert.equal((await box.assay(["trail", "release", "session-1", "--dry-run"])).code, 1);

  const taken = await trail(box, "takeover", "session-1", "--worktree", cwd);
  assert.partialDeepStrictEqual(taken, { worktree: cwd, carried: true, to: null });
  assert.match(taken.warning, /busy/);
  assert.deepEqual([status(box, cwd), status(box, box.project)], [before, before]);
  assert.equal(box.gitIn(cwd, "show", ":staged.txt"), "staged");
  assert.equal(readFileSync(join(cwd, "staged.txt"), "utf8"), "and more\n");
  assert.equal(await old.status(), null);

  await using next = await session(box, { session_id: "next", cwd });
  assert.match((await next.hook("SessionStart", { source: "startup" })).context, /takes over[^]*Add four/);
  assert.match(await next.finish(), /proven/i);
  assert.partialDeepStrictEqual((await trail(box, "lineage", "session-1")).edges, [{ to: "next", inferred: true }]);

  await old.hook("SessionEnd");
  assert.equal((await trail(box, "release", "session-1")).archivable, true);
  box.write({ "late.txt": "written after the takeover\n" });
  assert.match(await text(box, "release", "session-1"), /Do not archive[^]*late\.txt/);
  assert.ok(existsSync(join(box.project, "late.txt")));
});

Deno.test("a chain moves to a sibling worktree without touching its changes, and never to another repository", async () => {
  await using old = await openChain();
  await using stranger = await sandbox();
  const { box } = old, sibling = linkedWorktree(box, "sibling");
  box.write({ "app.txt": "mine\n" }, sibling);
  assert.match((await trail(box, "takeover", "--worktree", stranger.project)).error, /another repository/);
  assert.match((await trail(box, "takeover", "--worktree", box.home)).error, /neither empty nor a worktree/);

  const { notes, chain } = await trail(box, "takeover", "--worktree", sibling, "--to", "session-1");
  assert.match(notes[0], /No files were copied/);
  assert.equal(readFileSync(join(sibling, "app.txt"), "utf8"), "mine\n");
  assert.equal((await box.json(["status"], { cwd: sibling })).chain.id, chain);
  assert.equal((await trail(box, "show", "session-1")).chain.id, chain);
});

Deno.test("a chain whose session and worktree are gone is adopted from its branch", async () => {
  await using box = await sandbox({ files: QUICK.files });
  const cwd = linkedWorktree(box, "side");
  await using lost = await session(box, { session_id: "lost", cwd });
  await lost.plan(QUICK.plan);
  box.write(QUICK.work, cwd);
  box.gitIn(cwd, "commit", "-qam", "Add four");
  await trail(box, "forget", "lost");
  box.git("worktree", "remove", cwd);

  const { worktree } = await trail(box, "takeover", "side", "--worktree");
  await using heir = await session(box, { session_id: "heir", cwd: worktree });
  assert.match(await heir.finish(), /proven/i);
});

Deno.test("release needs a yes, frees the chain for the next session and deletes nothing", async () => {
  await using old = await openChain();
  await using other = await session(old.box, { session_id: "other" });
  const { verdict, text } = await other.call("trail", { action: "release" });
  assert.equal(verdict, "ask");
  assert.match(text, /Released[^]*Do not archive[^]*app\.txt/);
  assert.match((await old.prompt()).context, /released/);
  assert.equal((await old.stop()).stdout, "");
  assert.match(await other.next(), /Spawn \d/);
  assert.deepEqual(rows(old.box, "assay.db", "SELECT action FROM ledger WHERE action = 'release'"), ["release"]);
});

Deno.test("a Claude Desktop worktree keeps its marker, out of git's sight, for as long as a session lives", async () => {
  await using box = await sandbox();
  await using client = await standIn();
  const cwd = linkedWorktree(box, "project/.claude/worktrees/calm"), plain = linkedWorktree(box, "plain");
  const marker = join(cwd, ".worktree-keep"),
    event = (name, session_id, env) => box.hook(name, { session_id, cwd }, env);
  for (const folder of [box.project, plain]) {
    assert.equal((await box.hook("SessionStart", { session_id: folder.slice(-5), cwd: folder })).stdout, "");
    assert.ok(!existsSync(join(folder, ".worktree-keep")));
  }
  await event("SessionStart", "one");
  await event("SessionStart", "two", client.env);
  assert.equal(status(box, cwd), "");
  assert.match(readFileSync(join(box.project, ".git/info/exclude"), "utf8"), /^\.worktree-keep$/m);
  assert.match((await trail(box, "release", "one")).reasons[0], /Other sessions work in/);
  await box.assay(["stop"]);
  await event("SessionEnd", "one");
  assert.ok(existsSync(marker));
  await client.end();
  await trail(box, "list");
  assert.ok(!existsSync(marker));

  await event("SessionStart", "three");
  assert.equal((await trail(box, "release", "three")).markerLifted, true);
  box.write({ ".worktree-keep": "someone else's" }, cwd);
  for (const name of ["SessionStart", "SessionEnd"]) await event(name, "four");
  assert.ok(existsSync(marker));
});

Deno.test("outside any repository, the next session in the folder still gets the brief", async () => {
  await using box = await sandbox();
  const { id } = transcript(box, { cwd: box.home }).prompt("Sort the photos");
  await box.json(["trail", "takeover", id], { cwd: box.home });
  assert.equal((await box.hook("SessionStart", { session_id: "elsewhere" })).stdout, "");
  assert.match((await box.hook("SessionStart", { session_id: "heir", cwd: box.home })).context, /Sort the photos/);
  assert.equal((await box.hook("SessionStart", { session_id: "later", cwd: box.home })).stdout, "");
});

Deno.test("of two takeovers at once one wins and the other makes nothing, and a later one is warned", async () => {
  await using old = await openChain();
  const { box } = old;
  await using first = await session(box, { session_id: "taker-a" });
  await using second = await session(box, { session_id: "taker-b" });
  const takers = [first, second],
    input = (number) => ({
      action: "takeover",
      session: "session-1",
      worktree: `../moved-${number}`,
    });
  const { id } = await old.status();
  // The first to make its worktree waits there until the other has been refused.
  box.git("config", "filter.wait.smudge", `while [ ! -e ${box.home}/go ]; do sleep 0.05; done; cat`);
  box.write({ ".git/info/attributes": "* filter=wait\n" });
  const calls = takers.map((taker, number) => taker.call("trail", input(number)));
  await Promise.race(calls);
  box.write({ go: "" }, box.home);
  const results = await Promise.all(calls), winner = results.findIndex(({ isError }) => !isError);

  // If the winner has made its branch by then, the question that the other was asked no longer holds.
  assert.match(results[1 - winner].text, /a moment ago|Things changed/);
  assert.ok(!existsSync(join(box.home, `moved-${1 - winner}`)));
  assert.equal((await trail(box, "show", `taker-${"ab"[winner]}`)).chain.id, id);
  const { reason } = await takers[1 - winner].call("trail", input(2), { approve: false });
  assert.match(reason, /taker-[ab] already took this work over/);
});

Deno.test("a yes to a takeover holds although the other session finished its turn meanwhile", async () => {
  await using old = await openChain();
  await using taker = await session(old.box, { session_id: "taker" });
  const input = { action: "takeover", session: "session-1" };
  await old.prompt();
  const { reason, toolUseId } = await taker.call("trail", input, { approve: false });
  assert.match(reason, /is busy/);
  await old.stop();
  assert.match((await taker.mcp.send("trail", input, toolUseId)).text, /Took over/);
});

Deno.test("a chain that was moved and then lost its worktree can still be found and adopted", async () => {
  await using old = await openChain();
  const { box } = old, { id } = await old.status();
  await trail(box, "takeover", "session-1", "--worktree", "../moved");
  rmSync(join(box.home, "moved"), { recursive: true });

  assert.match((await box.assay(["trail", "takeover"])).stderr, new RegExp(`${id} +Add four`));
  assert.match((await trail(box, "takeover", "session-1")).warning, new RegExp(`chain ${id}, was already moved to`));
  await trail(box, "takeover", id);
  assert.equal((await old.status()).id, id);
});
