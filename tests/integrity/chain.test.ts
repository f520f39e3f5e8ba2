import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { openChain, QUICK } from "../support/chain.ts";

const makefile = (recipe) => ({ Makefile: `test:\n\t${recipe}\n` });

Deno.test("a changed target is not run until a person accepts it, and a further change asks again", async () => {
  const files = { ...QUICK.files, ...makefile("grep -q one app.txt") };
  await using chain = await openChain({ ...QUICK, files, plan: { ...QUICK.plan, suite: "make test" } });
  const { box } = chain, marker = join(box.home, "ran");
  box.write(makefile(`touch ${marker}`));
  assert.match(await chain.next(), /Makefile \(script\): target "test" changed: `grep -q one app.txt` → `touch/);
  assert.equal(existsSync(marker), false);

  await chain.decide("accept");
  box.write({ Makefile: `${makefile(`touch ${marker}`).Makefile}docs:\n\ttrue\n` });
  assert.match(await chain.next(), /Spawn/);
  assert.equal(existsSync(marker), true);

  box.write(makefile("true"));
  await chain.next();
  assert.equal((await chain.obligation("test-changes")).status, "unmet");
});
