import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { call, session } from "../support/client.ts";
import { addressOf, startDaemon, untilGone } from "../support/daemon.ts";
import { serveModel } from "../support/model.ts";
import { ASSAY, run, sandbox } from "../support/sandbox.ts";
import { ABSENT, copyOfRepository, loaded, machine, PRESENT, succeeds } from "./machine.ts";

for (const [scope, file] of [["project", "settings.json"], ["local", "settings.local.json"]]) {
  Deno.test(`--scope ${scope} loads the plugin in that repository alone, until it is uninstalled`, async () => {
    await using box = await sandbox({ files: { "src/a": "" } }), model = serveModel();
    const env = await machine(box, model), settings = join(box.project, ".claude", file);
    const outside = await box.assay(["install", "--scope", scope], { env, cwd: box.home });
    assert.deepEqual([outside.code, existsSync(box.state)], [2, false]);

    for (const cwd of [join(box.project, "src"), box.project]) {
      await succeeds(box.assay(["install", "--scope", scope], { env, cwd }));
    }
    assert.deepEqual(JSON.parse(readFileSync(settings, "utf8")), { enabledPlugins: { "assay@assay": true } });
    assert.deepEqual(await loaded(box), PRESENT);
    assert.deepEqual(await loaded(box, { cwd: join(box.home, "tmp") }), ABSENT);

    await succeeds(box.assay(["uninstall"], { env }));
    assert.deepEqual(await loaded(box), ABSENT);
  });
}

Deno.test("the repository's marketplace says how to get Assay, and works once its command is on PATH", async () => {
  await using box = await sandbox(), model = serveModel();
  const env = await machine(box, model), options = { env: { PATH: env.PATH } };
  await succeeds(run("claude", ["plugin", "marketplace", "add", copyOfRepository(box)], { env, cwd: box.project }));
  await succeeds(run("claude", ["plugin", "install", "assay@assay"], { env, cwd: box.project }));
  {
    await using claude = await session(box, { plugin: false, person: null, ...options });
    const { heard } = await claude.say("Hello", [call("Bash", { command: "echo $((6 * 7))" }), "Done."]);
    assert.match(heard, /42/);
    const said = claude.events.filter(({ subtype }) => subtype === "hook_response").map(({ stdout }) => stdout);
    assert.match(JSON.parse(said.join("")).systemMessage, /^Assay is off.*task start$/);
    assert.ok(!existsSync(box.state));
  }

  symlinkSync(ASSAY, join(env.PATH, "assay"));
  assert.deepEqual(await loaded(box, options), PRESENT);
  Deno.removeSync(join(env.PATH, "assay"));
  {
    await using claude = await session(box, { plugin: false, ...options });
    const { heard } = await claude.say("/assay:doctor", function* () {
      const command = JSON.stringify(claude.requests.at(-1).body).match(/```sh\\n(.*?)\\n/)[1].replaceAll("\\", "");
      yield call("Bash", { command });
      yield call("Bash", { command: command.replace(/doctor$/, "off") });
      yield "Done.";
    });
    assert.match(heard, /✓ registration[^]*✓ hooks[^]*is a person's command/);
  }

  await succeeds(box.assay(["install"], { env }));
  assert.deepEqual(await loaded(box, options), PRESENT);
});

Deno.test("uninstall says what stays, and --purge deletes it", async () => {
  await using box = await sandbox(), model = serveModel();
  const env = await machine(box, model, { withClaude: false }), { pid } = await startDaemon(box);
  await box.assay(["off"]);
  assert.match(
    await succeeds(box.assay(["uninstall"], { env })),
    /still in .*\.assay.*delete that folder[^]*refs\/notes\/assay/,
  );
  await untilGone(pid);
  assert.ok(existsSync(join(box.state, "assay.db")));

  await startDaemon(box);
  for (const _ of ["once", "again"]) await succeeds(box.assay(["uninstall", "--purge"], { env }));
  assert.deepEqual([existsSync(box.state), addressOf(box)], [false, undefined]);
});

Deno.test("--purge deletes only Assay's own from a state folder that holds other things", async () => {
  await using box = await sandbox(), model = serveModel();
  const shared = join(box.home, "shared"), env = { ...await machine(box, model), ASSAY_HOME: shared };
  box.write({ "bin/tool": "mine", "notes.txt": "mine" }, shared);
  for (const args of [["install"], ["off"], ["trail", "list"]]) await succeeds(box.assay(args, { env }));

  assert.match(await succeeds(box.assay(["uninstall", "--purge"], { env })), /not Assay's/);
  assert.deepEqual(readdirSync(shared, { recursive: true }).sort(), ["bin", "bin/tool", "notes.txt"]);
});

Deno.test("writing the plugin again removes what an earlier version wrote, and nothing else", async () => {
  await using box = await sandbox();
  const files = { "skills/dropped/SKILL.md": "0", "../outside": "0" };
  box.write({ ...files, "inventory.json": { files }, "mine.txt": "" }, box.plugin);
  await succeeds(box.assay(["install", "--dir", box.plugin]));
  const left = [...Object.keys(files), "mine.txt"].filter((name) => existsSync(join(box.plugin, name)));
  assert.deepEqual(left, ["../outside", "mine.txt"]);
});

Deno.test("a client that fails does not stop an uninstall, which says what is left to do", async () => {
  await using box = await sandbox();
  await succeeds(box.assay(["install", "--no-register"]));
  box.write({ "bin/claude": "#!/bin/sh\necho 'Invalid settings' >&2; exit 1\n" }, box.home);
  const { code, stdout } = await box.assay(["uninstall"], { env: { PATH: `${box.home}/bin:${box.env.PATH}` } });
  assert.match(stdout, /Invalid settings[^]*claude plugin marketplace remove assay/);
  assert.deepEqual([code, existsSync(join(box.state, "marketplace"))], [1, false]);
});
