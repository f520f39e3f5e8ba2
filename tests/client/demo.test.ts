import assert from "node:assert/strict";
import { REPO, run } from "../support/sandbox.ts";

Deno.test("the demo says that it is scripted, and plays a chain from a held turn to a proof", async () => {
  const { code, stdout, stderr } = await run(Deno.execPath(), ["run", "-A", "scripts/demo.ts"], {
    cwd: REPO,
    clearEnv: false,
  });

  assert.equal(code, 0, stdout + stderr);
  const commandTo = (what) => stdout.match(new RegExp(`^  ${what} *│ (.*)`, "m"))[1];
  const shell = (command) => run("sh", ["-c", command], { env: { PATH: Deno.env.get("PATH") } });
  const { url } = JSON.parse((await shell(commandTo("browse"))).stdout);
  const entry = await fetch(url, { redirect: "manual" }), cookie = entry.headers.get("set-cookie").split(";")[0];
  await entry.body?.cancel();
  const page = await (await fetch(new URL("/chains", url), { headers: { cookie } })).text();
  assert.equal((await shell(commandTo("clean up"))).code, 0);
  assert.match(page, /Add median/);
  assert.match(
    stdout,
    /^This demo is scripted[^]*not proven[^]*even count[^]*unsupported[^]*F1 critical, fixed[^]*is proven/,
  );
});
