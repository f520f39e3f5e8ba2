import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { openChain } from "../support/chain.ts";

Deno.test("the receipt follows the session's push of a proven tree, without running the project's hooks", async () => {
  await using chain = await openChain();
  const { box } = chain, remote = join(box.home, "remote.git");
  box.git("init", "-q", "--bare", remote);
  box.git("remote", "add", "origin", remote);
  const pushed = () =>
    chain.hook("PostToolUse", { tool_name: "Bash", tool_input: { command: "git push -u origin main" } });
  const notes = () => box.gitIn(remote, "for-each-ref", "refs/notes/assay");
  await chain.finish();
  await pushed();
  assert.equal(notes(), "", "the proven tree was not committed yet");

  box.commit();
  box.git("push", "-q", "origin", "main");
  box.write({ ".git/hooks/pre-push": "#!/bin/sh\ntouch ~/hook-ran\n" });
  assert.equal((await pushed()).stdout, "");
  for (let tries = 0; !notes(); await new Promise((resolve) => setTimeout(resolve, 100))) assert.ok(tries++ < 300);
  assert.ok(!existsSync(join(box.home, "hook-ran")));

  box.git("remote", "set-url", "origin", join(box.home, "gone.git"));
  assert.match((await pushed()).notice, /assay receipt --push/);
});
