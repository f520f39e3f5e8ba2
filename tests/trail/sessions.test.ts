import assert from "node:assert/strict";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../support/mcp.ts";
import { sandbox } from "../support/sandbox.ts";
import { DAY, ids, register, standIn, text, trail, transcript } from "./support.ts";

Deno.test("a session from before Assay shows its title, place, pull request, files, tokens and resume command", async () => {
  await using box = await sandbox();
  const at = Date.now() - DAY, file = (name) => join(box.project, name);
  const { id } = transcript(box, { branch: "fix/login", at }).prompt("Fix the login")
    .tool("Edit", { file_path: file("login.js") }).tool("Write", { file_path: file("refused.js") }, "denied", true)
    .reply("One", { messageId: "same" }).reply("Two", { messageId: "same" }).pullRequest(42);
  transcript(box, { id, agent: "a1", at }).prompt("Help").tool("Write", { file_path: "helper.js" });

  const [session] = (await trail(box, "list")).sessions;
  assert.partialDeepStrictEqual(session, {
    id,
    title: "Fix the login",
    state: "ended",
    repository: box.project,
    worktree: box.project,
    branch: "fix/login",
    pullRequest: { number: 42 },
    tokens: { input: 400, output: 40, cacheRead: 4000 },
    lastActivity: new Date(at + 7000).toISOString(),
    resume: `cd ${box.project} && claude --resume ${id}`,
  });
  assert.deepEqual(session.files, [file("helper.js"), file("login.js")]);
  for (const args of [["list"], ["show", id], ["search", "login"], ["file", "login.js"], ["lineage", id]]) {
    assert.ok((await text(box, ...args)).includes(session.resume), args[0]);
  }
});

Deno.test("accounts come from hooks, the environment and config, and a shared folder counts once", async () => {
  await using box = await sandbox();
  const [hooked, fromEnv, configured] = ["hooked", "my env", "configured"].map((name) =>
    transcript(box, { configDir: join(box.home, name) }).prompt(name)
  );
  const usual = transcript(box).prompt("usual");
  box.write({ "config.json": { trail: { configDirs: ["~/configured", "~/linked"] } } }, box.state);
  box.write({ "linked/settings.json": {} }, box.home);
  symlinkSync(join(box.home, ".claude/projects"), join(box.home, "linked/projects"));
  await box.hook("SessionStart", { session_id: hooked.id }, { CLAUDE_CONFIG_DIR: join(box.home, "hooked") });

  const { sessions } = await box.json(["trail", "list"], { env: { CLAUDE_CONFIG_DIR: join(box.home, "my env") } });
  assert.deepEqual(sessions.map(({ id }) => id).sort(), [hooked.id, fromEnv.id, configured.id, usual.id].sort());
  const resume = ({ id }) => sessions.find((session) => session.id === id).resume;
  assert.ok(resume(fromEnv).includes(`CLAUDE_CONFIG_DIR='${box.home}/my env' claude --resume`));
  assert.match(resume(usual), /env -u CLAUDE_CONFIG_DIR claude/);

  await trail(box, "label", "--account", configured.id, "Work");
  await box.assay(["stop"]);
  assert.equal((await trail(box, "show", configured.id)).account.label, "Work");
  assert.equal((await ids(box, "list")).length, 4);
});

Deno.test("hook events give a session's state, and those waiting for you come first", async () => {
  await using box = await sandbox();
  await using client = await standIn();
  const after = async (event, fields) => {
    await box.hook(event, fields, client.env);
    return (await trail(box, "show", "session-1")).state;
  };
  assert.equal(await after("SessionStart", { source: "startup" }), "idle");
  assert.equal(await after("UserPromptSubmit", { prompt: "Tidy up" }), "working");
  assert.equal(await after("Notification", { notification_type: "permission_prompt" }), "waiting");
  await box.hook("UserPromptSubmit", { session_id: "newer", prompt: "Go" });
  assert.deepEqual(await ids(box, "list"), ["session-1", "newer"]);
  assert.deepEqual(await ids(box, "list", "--state", "waiting"), ["session-1"]);
  assert.equal(await after("PostToolUse", { tool_name: "Write", tool_input: { file_path: "a.txt" } }), "working");
  assert.deepEqual(await ids(box, "file", "a.txt"), ["session-1"]);
  assert.equal(await after("StopFailure", { error: "rate_limit" }), "stalled");
  assert.equal(await after("Stop"), "idle");
  await box.assay(["stop"]);
  assert.partialDeepStrictEqual(await trail(box, "show", "session-1"), { state: "idle", title: "Tidy up", live: true });
  await client.end();
  assert.equal((await trail(box, "show", "session-1")).state, "ended");
  await box.hook("SessionEnd", { session_id: "newer" });
  assert.deepEqual(await ids(box, "list", "--live"), []);
});

Deno.test("liveness survives pid reuse and a config directory shared with a container", async () => {
  await using box = await sandbox();
  await using one = await standIn();
  await using two = await standIn();
  const pidDomain = "linux:0123456789abcdef:pid:[4026530000]";
  const [running, reused, contained, crashed] = [0, 0, 0, 3].map((days) =>
    transcript(box, { at: Date.now() - days * DAY - 60_000 }).prompt("Work").reply("Done")
  );
  register(box, running.id, one, { status: "waiting", waitingFor: "permission prompt" });
  register(box, reused.id, { pid: two.pid, procStart: "1" }, { status: "busy" });
  register(box, contained.id, { pid: 4_194_000, procStart: "5" }, { status: "busy", pidDomain });
  register(box, crashed.id, { pid: 1, procStart: "5" }, { status: "busy", pidDomain, updatedAt: Date.now() - 3 * DAY });

  const seen = (await trail(box, "list")).sessions.map((
    { id, state, live, availability },
  ) => [id, state, live, availability]);
  assert.deepEqual(seen, [
    [running.id, "waiting", true, "busy"],
    [contained.id, "working", "unverified", "busy"],
    [reused.id, "ended", false, "free"],
    [crashed.id, "ended", false, "free"],
  ]);
});

Deno.test("a usage limit stalls a session until it answers again, and another account's next session is inferred", async () => {
  await using box = await sandbox();
  const stalled = transcript(box).prompt("Work").limit(), configDir = join(box.home, "other");
  const recovered = transcript(box, { cwd: box.home }).prompt("Work").limit().prompt("Again").reply("Done");
  const next = transcript(box, { configDir, at: Date.now() - 60_000 }).prompt("Carry on");
  box.write({ "config.json": { trail: { configDirs: [configDir] } } }, box.state);

  const limited = (await trail(box, "list", "--limited")).sessions.map((
    { id, state, limit },
  ) => [id, state, limit.recovered]);
  assert.deepEqual(limited, [[recovered.id, "ended", true], [stalled.id, "stalled", false]]);
  const { edges } = await trail(box, "lineage", stalled.id);
  assert.partialDeepStrictEqual(edges, [{ kind: "takeover", from: stalled.id, to: next.id, inferred: true }]);
});

Deno.test("a session is chosen by id prefix, branch, pull request, title or label, and ambiguity lists the candidates", async () => {
  await using box = await sandbox();
  const one = transcript(box, { branch: "feat/a" }).prompt("x").title("Café menu").pullRequest(7);
  const two = transcript(box, { branch: "feat/ab" }).prompt("About the zeppelin").title("Café prices");
  await trail(box, "label", two.id, "the", "good", "one");
  for (const selector of [one.id.slice(0, 6), "feat/a", "#7", "7", "https://example.com/pull/7", "cafe MENU", "menu"]) {
    assert.equal((await trail(box, "show", selector)).id, one.id, selector);
  }
  for (const selector of ["the good one", "zeppelin"]) assert.equal((await trail(box, "show", selector)).id, two.id);

  const { code, stderr } = await box.assay(["trail", "show", "Café"]);
  assert.equal(code, 2);
  assert.ok(stderr.includes(one.id) && stderr.includes(two.id));
  assert.equal((await box.assay(["trail", "show", "nothing like it"])).code, 1);
  assert.equal((await box.assay(["trail", "forget", "zeppelin"])).code, 1);
  assert.equal((await box.assay(["trail", "list", "--limit", "many"])).code, 2);
});

Deno.test("`file` and `--repo` see through worktrees, even one that is gone", async () => {
  await using box = await sandbox();
  const sibling = join(box.home, "sibling"), gone = join(box.project, ".claude/worktrees/gone");
  box.git("worktree", "add", "-q", sibling);
  const [inSibling, inGone] = [sibling, gone, box.home].map((cwd, order) =>
    transcript(box, { cwd, at: Date.now() - DAY * (order + 1) }).prompt("Edit").tool("Edit", {
      file_path: join(cwd, "src/a.js"),
    })
  );
  transcript(box, { cwd: box.home }).prompt("Read").tool("Read", { file_path: join(box.project, "src/a.js") });

  for (const args of [["file", "src/a.js"], ["file", "src"], ["list", "--repo"], ["search", "edit", "--repo"]]) {
    assert.deepEqual((await ids(box, ...args)).sort(), [inSibling.id, inGone.id].sort(), args.join(" "));
  }
  assert.deepEqual(await ids(box, "file", "src/a"), []);
  assert.deepEqual(await ids(box, "list", "--repo", "--days", "1.5"), [inSibling.id]);
  assert.equal((await trail(box, "show", inGone.id)).resume, `cd ${box.project} && claude --resume ${inGone.id}`);
});

Deno.test("Claude Desktop's records give a session's title, account and archive flag", async () => {
  await using box = await sandbox();
  const { id } = transcript(box).prompt("Work").limit();
  const app = Deno.build.os === "darwin" ? "Library/Application Support" : ".config";
  const record = { cliSessionId: id, title: "From the app", isArchived: true };
  box.write({ [`${app}/Claude/claude-code-sessions/account-1/org/local_1.json`]: record }, box.home);
  const expected = { title: "From the app", archived: true, state: "ended", account: { id: "account-1" } };
  assert.partialDeepStrictEqual(await trail(box, "show", id), expected);
});

Deno.test("the tool answers without a question, and stays small", async () => {
  await using box = await sandbox();
  await using tools = await connect(box);
  const { id } = transcript(box).prompt("About the zeppelin");
  const { verdict, text } = await tools.call("trail", { action: "search", text: "zeppelin", session: "" });
  assert.equal(verdict, "allow");
  assert.ok(text.includes(`claude --resume ${id}`));
  const listed = (await tools.request("tools/list", {})).result.tools.filter(({ name }) => name.startsWith("trail"));
  assert.ok(listed.length === 1 && JSON.stringify(listed).length < 850, JSON.stringify(listed));
});

Deno.test("a damaged index is built again, and a damaged trail.db does not stop the hooks", async () => {
  await using box = await sandbox();
  const { id } = transcript(box).prompt("Work");
  await trail(box, "label", id, "mine");
  const damage = async (name) => {
    await box.assay(["stop"]);
    for (const suffix of ["-wal", "-shm"]) rmSync(join(box.state, name + suffix), { force: true });
    box.write({ [name]: "not a database".repeat(100) }, box.state);
  };
  await damage("trail-index.db");
  assert.equal((await trail(box, "show", "mine")).id, id);
  await damage("trail.db");
  assert.equal((await box.hook("UserPromptSubmit", { prompt: "Go" })).stdout, "");
  assert.match((await trail(box, "list")).error, /trail\.db.*Move that file away/);
});
