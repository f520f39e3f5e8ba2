import assert from "node:assert/strict";
import { addressOf, bystander, startDaemon, until, untilGone } from "../support/daemon.ts";
import { sandbox } from "../support/sandbox.ts";

Deno.test("every route refuses a request without the token, and the token changes with each daemon", async () => {
  await using box = await sandbox();
  const old = await startDaemon(box);
  await box.assay(["stop"]);
  const { port, token } = await startDaemon(box);
  const status = async (path, headers, method = "POST") => {
    const body = JSON.stringify({ input: {}, cwd: box.project, env: {} });
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, headers, body });
    await response.text();
    return response.status;
  };

  for (const path of ["/hook", "/operations/status", "/retire"]) {
    for (const headers of [{}, { authorization: "Bearer " }, { authorization: `Bearer ${old.token}` }]) {
      assert.equal(await status(path, headers), 401, path);
    }
    assert.equal(await status(path, { origin: "https://example.com" }, "OPTIONS"), 401);
  }
  assert.equal(await status("/operations/status", { authorization: `Bearer ${token}` }), 200);
});

for (const caller of ["shim", "command line"]) {
  for (const reused of [false, true]) {
    const name = `the ${caller} sends nothing to a killed daemon's port${reused ? ", even if its pid is in use" : ""}`;
    // Without /proc the shim can only ask whether the pid is alive.
    Deno.test(name, { ignore: reused && caller === "shim" && Deno.build.os !== "linux" }, async () => {
      await using box = await sandbox();
      const { pid, port, token, builtAt } = await startDaemon(box);
      Deno.kill(pid, "SIGKILL");
      await untilGone(pid);
      // The daemon's last thread, or another test's connection, may hold the port for a while.
      using newcomer = await until(() => Promise.try(bystander, port).catch(() => {}), "the port is free", 150_000);
      if (reused) box.write({ "run/address": `${Deno.pid} ${port} ${token} ${builtAt}\n` }, box.state);

      if (caller === "shim") assert.equal((await box.before("Bash", { command: "ls" })).stdout, "");
      else assert.equal((await box.assay(["status"])).code, 0);
      assert.equal(newcomer.connections, 0);
      assert.notEqual(addressOf(box).port, port);
    });
  }
}

Deno.test("proxy settings are ignored by the shim, its fallback and the command line", async () => {
  using proxy = bystander();
  const names = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"].flatMap((name) => [name, name.toLowerCase()]);
  await using box = await sandbox({
    env: Object.fromEntries(names.map((name) => [name, `http://127.0.0.1:${proxy.port}`])),
  });

  for (const daemon of ["down", "up"]) assert.equal((await box.before("Bash", { command: "ls" })).stdout, "", daemon);
  assert.equal((await box.json(["status"])).daemon.pid, addressOf(box).pid);
  assert.equal(proxy.connections, 0);
});
