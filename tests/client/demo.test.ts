import assert from "node:assert/strict";
import { REPO, run } from "../support/sandbox.ts";

Deno.test("the demo says that it is scripted, and plays a chain from a held turn to a proof", async () => {
  const { code, stdout, stderr } = await run(Deno.execPath(), ["run", "-A", "scripts/demo.ts"], {
    cwd: REPO,
    clearEnv: false,
  });

  assert.equal(code, 0, stdout + stderr);
  assert.match(
    stdout,
    /^This demo is scripted[^]*not proven[^]*even count[^]*unsupported[^]*F1 critical, fixed[^]*is proven/,
  );
});
