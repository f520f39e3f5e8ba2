import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ABSENT, copyOfRepository, loaded, machine, PRESENT, succeeds } from "../setup/machine.ts";
import { serveModel } from "../support/model.ts";
import { REPO, run, sandbox } from "../support/sandbox.ts";

Deno.test("a session loads the plugin after install and a second install, and not after uninstall", async () => {
  await using box = await sandbox(), model = serveModel();
  const env = await machine(box, model), settings = join(env.CLAUDE_CONFIG_DIR, "settings.json");
  box.write({ "settings.json": { theme: "light" } }, env.CLAUDE_CONFIG_DIR);
  const command = join(box.state, "bin/assay");

  assert.match(await succeeds(box.assay(["install"], { env })), /assay:build/);
  assert.deepEqual(await loaded(box), PRESENT);
  assert.ok(existsSync(join(box.state, "run/address")), "the session's hooks did not start the daemon");

  await succeeds(run(command, ["install"], { env }));
  assert.deepEqual(await loaded(box), PRESENT);

  await succeeds(run(command, ["uninstall"], { env }));
  assert.deepEqual(await loaded(box), ABSENT);
  assert.ok(!existsSync(join(box.state, "run/address")) && !existsSync(command));
  assert.doesNotMatch(readFileSync(settings, "utf8"), /assay/);
  assert.match(readFileSync(settings, "utf8"), /"theme": "light"/);
  await succeeds(box.assay(["uninstall"], { env }));
});

Deno.test("install switches a disabled plugin on again", async () => {
  await using box = await sandbox(), model = serveModel();
  const env = await machine(box, model);
  await succeeds(box.assay(["install"], { env }));
  await succeeds(run("claude", ["plugin", "disable", "assay@assay"], { env, cwd: box.project }));

  await succeeds(box.assay(["install"], { env }));
  assert.deepEqual(await loaded(box), PRESENT);
});

Deno.test("install into another state folder moves the registration there", async () => {
  await using box = await sandbox(), model = serveModel();
  const env = await machine(box, model), first = join(box.home, "première maison");
  await succeeds(box.assay(["install"], { env: { ...env, ASSAY_HOME: first } }));
  await succeeds(box.assay(["install"], { env }));
  Deno.removeSync(first, { recursive: true });

  assert.deepEqual(await loaded(box), PRESENT);
});

Deno.test("the written plugin, the repository's plugin and their marketplaces pass the client's strict validation", async () => {
  await using box = await sandbox(), model = serveModel();
  const env = await machine(box, model);
  await succeeds(box.assay(["install"], { env }));
  for (const folder of [box.plugin, join(box.state, "marketplace"), REPO, join(REPO, "plugin")]) {
    await succeeds(run("claude", ["plugin", "validate", "--strict", folder], { env, cwd: box.project }));
  }
});

for (const withClaude of [true, false]) {
  Deno.test(`the start task leaves a daemon and says what to do, ${withClaude ? "with" : "without"} Claude Code`, async () => {
    await using box = await sandbox(), model = serveModel();
    const env = await machine(box, model, { withClaude });
    const args = ["run", "-A", "--no-config", "scripts/start.ts"];

    const said = await succeeds(run(Deno.execPath(), args, { env, cwd: REPO }));
    assert.match(said, withClaude ? /\/assay:build/ : /Install Claude Code/);
    assert.ok(existsSync(join(box.state, "run/address")));
  });
}

for (const scope of ["global", "local"]) {
  Deno.test(`the npm package brings its own runtime to a ${scope} install`, async () => {
    await using box = await sandbox(), model = serveModel();
    const prefix = join(box.home, "npm prefix"), own = { clearEnv: false, cwd: REPO };
    await succeeds(run(Deno.execPath(), ["run", "-A", "scripts/pack.ts", box.home], own));
    const archive = join(box.home, readdirSync(box.home).find((name) => name.endsWith(".tgz")));
    const flags = [`--global=${scope === "global"}`, "--ignore-scripts", "--prefer-offline", "--no-audit"];
    await succeeds(run("npm", ["install", "--prefix", prefix, ...flags, archive], own));

    const env = await machine(box, model);
    const assay = join(prefix, scope === "global" ? "bin/assay" : "node_modules/.bin/assay");
    await succeeds(run(assay, ["install"], { env }));
    assert.ok(JSON.parse(await succeeds(run(assay, ["status", "--json"], { env, cwd: box.project }))).daemon.pid);
    Deno.removeSync(prefix, { recursive: true });
    assert.deepEqual(await loaded(box), PRESENT);
  });
}

Deno.test("npm builds and installs the package from a git URL, and it outlives the checkout", async () => {
  await using box = await sandbox(), model = serveModel();
  const prefix = join(box.home, "npm prefix"), checkout = copyOfRepository(box);
  const flags = ["--global", "--install-links", "--prefer-offline", "--no-audit", "--prefix", prefix];
  await succeeds(run("npm", ["install", ...flags, `git+file://${checkout}`], { clearEnv: false, cwd: box.home }));
  Deno.removeSync(checkout, { recursive: true });

  const env = await machine(box, model), assay = join(prefix, "bin/assay");
  assert.ok(JSON.parse(await succeeds(run(assay, ["status", "--json"], { env, cwd: box.project }))).daemon.pid);
  await succeeds(run(assay, ["install"], { env }));
  assert.deepEqual(await loaded(box), PRESENT);
});
