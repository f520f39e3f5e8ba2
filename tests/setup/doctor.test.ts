import assert from "node:assert/strict";
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { checkVersions } from "../../src/doctor/plugin.ts";
import { checkSilencing } from "../../src/doctor/settings.ts";
import { checkSessions } from "../../src/doctor/work.ts";
import { QUICK, session as chainSession } from "../support/chain.ts";
import { call, session } from "../support/client.ts";
import { FORGES, lacksClient, serveForge } from "../support/forge.ts";
import { serveModel } from "../support/model.ts";
import { sandbox } from "../support/sandbox.ts";
import { machine, succeeds } from "./machine.ts";

/** The lines that are not green, as "status name: detail → remedy". It checks what holds for every report. */
async function troubles(box, { args = ["--plugin-dir", box.plugin], ...options } = {}) {
  const { healthy, checks } = JSON.parse(await succeeds(box.assay(["doctor", "--json", ...args], options)));
  const found = checks.filter(({ status }) => status !== "ok");
  assert.equal(healthy, !found.some(({ status }) => status === "fail"));
  for (const check of found) assert.ok(check.remedy, `${check.name} has no remedy`);
  // These two depend on the machine that runs the tests.
  return found.filter(({ name, detail }) => name !== "claude" && !/MB are free|oldest that/.test(detail))
    .map(({ status, name, detail, remedy }) => `${status} ${name}: ${detail} → ${remedy}`).join("\n");
}

Deno.test("doctor passes a sound installation, leaves no record, and finds each way of switching it off", async () => {
  await using box = await sandbox(), model = serveModel();
  const env = await machine(box, model), installed = { env, args: [] };
  assert.match(await troubles(box, installed), /^fail plugin: No plugin.*assay install.*\nfail registration/);
  assert.ok(!existsSync(box.state));
  await succeeds(box.assay(["install"], { env }));
  const userFile = join(env.CLAUDE_CONFIG_DIR, "settings.json"), before = readFileSync(userFile, "utf8");

  assert.equal(await troubles(box, installed), "");
  assert.match(await succeeds(box.assay(["doctor"], { env })), /✓ claude +Claude Code 2[^]*✓ hooks +A canary/);
  assert.deepEqual([(await box.json(["log"])).decisions, (await box.json(["trail", "list"])).sessions], [[], []]);
  assert.deepEqual([readFileSync(userFile, "utf8"), box.git("status", "--porcelain", "--ignored")], [before, ""]);

  for (
    const [settings, expected] of [
      ['\ufeff{\r\n// quiet\r\n"disableAllHooks": true}', /^fail settings: .*local\.json sets disableAllHooks/],
      [{ env: { CLAUDE_CODE_SIMPLE: "1" } }, /^fail settings: .*sets CLAUDE_CODE_SIMPLE/],
      [{ enabledPlugins: { "assay@assay": false } }, /^fail registration: .*local\.json disables/],
      [{ env: { ASSAY_HOME: join(box.home, "elsewhere") } }, /^warn settings: .*elsewhere/],
      ["{ broken", /^warn settings: .*cannot be read/],
    ]
  ) {
    box.write({ ".claude/settings.local.json": settings });
    assert.match(await troubles(box, installed), expected);
  }
  rmSync(join(box.project, ".claude"), { recursive: true });
  rmSync(join(box.state, "runtime/deno"), { force: true });
  rmSync(join(box.state, "marketplace/assay/skills/build"), { recursive: true });
  assert.match(await troubles(box, installed), /^fail plugin: .*skills\/build\/SKILL\.md/);
  await succeeds(box.assay(["install"], { env }));
  assert.equal(await troubles(box, installed), "");
});

Deno.test("the canary shows a shim that lets everything through, or cannot run", async () => {
  await using box = await sandbox();
  box.write({ "hooks/shim.sh": "#!/bin/sh\nexit 0\n" }, box.plugin);
  assert.match(await troubles(box), /^fail plugin: .*hooks\/shim\.sh.*\nfail hooks: A canary that must be denied/);
  chmodSync(join(box.plugin, "hooks/shim.sh"), 0o644);
  assert.match(await troubles(box), /fail hooks: The shim does not run/);
});

Deno.test("doctor reports without a daemon, a config, a database, git or a home", async () => {
  await using box = await sandbox();
  const junk = "not a database".repeat(99), database = join(box.state, "assay.db");
  box.write({ "config.json": { guards: { secrets: "no" } }, "assay.db": junk }, box.state);
  chmodSync(box.state, 0o755);
  assert.match(await troubles(box), /^warn daemon.*\nfail config: .*guards\.secrets.*\nfail state.*\nfail database/);
  assert.equal(readFileSync(database, "utf8"), junk);

  rmSync(database);
  chmodSync(box.state, 0o700);
  mkdirSync(join(box.state, "run/daemon.lock"), { recursive: true });
  assert.match(await troubles(box), /^fail daemon.*\nfail hooks: .*without the daemon/);
  assert.match(await troubles(box, { env: { PATH: box.home } }), /fail git: git is not on PATH/);
  assert.match(await troubles(box, { env: { HOME: "", DENO_DIR: join(box.home, "deno") } }), /^fail doctor: Neither/);
});

Deno.test("doctor names guards that are off, and a config that awaits trust", async () => {
  await using box = await sandbox({ files: { ".assay/config.json": { guards: { secrets: false } } } });
  assert.match(await troubles(box), /^warn config: .*guards\.secrets.*assay config trust`\.$/);
  await box.assay(["config", "trust"]);
  assert.match(await troubles(box), /^warn config: Switched off: secrets\. →/);
  await box.assay(["off"]);
  assert.match(await troubles(box), /^warn config: .*off in this repository.*assay on/);
});

Deno.test("doctor finds a chain without a session or a worktree, and its remedy works", async () => {
  await using box = await sandbox({ files: QUICK.files });
  const linked = join(box.home, "linked");
  box.git("worktree", "add", "-q", linked);
  await using agent = await chainSession(box, { cwd: linked });
  await agent.plan(QUICK.plan);
  assert.equal(await troubles(box), "");
  await agent.hook("SessionEnd", { reason: "other" });
  assert.match(await troubles(box), /^warn chains: .*Add four.*has no session/);

  box.git("worktree", "remove", "--force", linked);
  const [, remedy] = (await troubles(box)).match(/has lost its worktree.*`assay (.*?)`/);
  await succeeds(box.assay(remedy.split(" ")));
  assert.doesNotMatch(await troubles(box), /lost its worktree/);
});

Deno.test("the doctor skill runs unasked in the real client, and tells a session with hooks from one without", async () => {
  await using box = await sandbox();
  await using bare = await session(box, { plugin: false });
  await bare.say("Hello", ["Hello."]);
  const args = ["--settings", "{}"];
  await using claude = await session(box, { args, mode: "default", person: null });
  const { heard } = await claude.say("/assay:doctor", [
    call("Bash", { command: `"${box.plugin}/assay" doctor` }),
    call("Bash", { command: "touch control" }),
    "Done.",
  ]);
  assert.ok(!existsSync(join(box.project, "control")), "Bash is allowed outright, so this shows nothing");
  assert.match(heard, new RegExp(`✓ session +${claude.id.slice(0, 8)} .* last reached the daemon`));
  assert.match(heard, new RegExp(`✗ session +${bare.id.slice(0, 8)} .* has never reached the daemon`));
});

for (const kind of FORGES) {
  Deno.test(`doctor checks the login at ${kind}`, { ignore: lacksClient(kind) }, async () => {
    await using box = await sandbox();
    await using forge = serveForge(box, kind);
    assert.equal(await troubles(box), "");
    assert.ok(forge.requests.some((request) => request.endsWith("/user")));
    forge.login("expired");
    assert.match(await troubles(box), /^warn forge: .*not logged in.*auth login --hostname/);
  });
}

Deno.test("a later settings file wins, and only managed settings can allow managed hooks alone", () => {
  const statusOf = (sources, env = {}) => checkSilencing(sources, env, "/state").map(({ status }) => status).join();
  const file = (settings, managed = false) => ({ file: "settings.json", settings, managed });
  assert.equal(statusOf([file({ disableAllHooks: true }), file({ disableAllHooks: false })]), "ok");
  assert.equal(statusOf([file({ disableAllHooks: false }), file({ disableAllHooks: true }, true)]), "fail");
  assert.equal(statusOf([file({ allowManagedHooksOnly: true })]), "ok");
  assert.equal(statusOf([file({ allowManagedHooksOnly: true }, true)]), "fail");
  assert.equal(statusOf([], { CLAUDE_CODE_SAFE_MODE: "1" }), "fail");
  assert.equal(statusOf([], { disableAllHooks: "1" }), "ok");
});

Deno.test("a session that works on without its hooks is red, and a plugin of another build is noted", () => {
  const live = [{ id: "a", cwd: "/project", state: "working", updatedAt: 600_000 }];
  assert.equal(checkSessions(live, { a: 599_000 })[0].status, "ok");
  assert.equal(checkSessions(live, { a: 1000 })[0].status, "fail");
  assert.equal(checkSessions([{ ...live[0], state: "idle" }], { a: 1000 })[0].status, "ok");
  assert.match(checkVersions({ version: "9.0.0", builtAt: 4e9 }, undefined).detail, /but the plugin is 9\.0\.0/);
});
