import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { addressOf } from "../support/daemon.ts";
import { run } from "../support/sandbox.ts";
import { assertFinishes, assertUsable, faultBox, startBehind, working } from "./support.ts";

/** Unlike a missing program, a missing privilege is a reason to skip in CI too. */
async function cannot(command, ...args) {
  return await run(command, args, { clearEnv: false }).then(({ code }) => code !== 0, () => true);
}

/** Puts the state folder on a small file system that only the sandbox's own processes see. */
async function smallDisk(box) {
  mkdirSync(box.state, { recursive: true });
  const script = 'mount -t tmpfs -o size=8m,mode=700 tmpfs "$0" && echo mounted && exec cat';
  const holder = spawn("unshare", ["--mount", "sh", "-c", script, box.state]), closed = once(holder, "close");
  await Promise.race([once(holder.stdout, "data"), closed.then(() => assert.fail("the mount failed"))]);
  startBehind(box, ["nsenter", `--target=${holder.pid}`, "--mount", `--wd=${box.project}`]);
  const ballast = `/proc/${holder.pid}/root${box.state}/ballast`;
  return {
    fill: () => assert.throws(() => writeFileSync(ballast, new Uint8Array(9 << 20), { flag: "a" }), /ENOSPC/),
    free: () => rmSync(ballast),
    async [Symbol.asyncDispose]() {
      await box.assay(["stop"]);
      box.assay = () => {};
      holder.stdin.end();
      await closed;
    },
  };
}

/** With `disk` full in the middle of a review, nothing is taken for done, and the chain goes on afterwards. */
async function assertSurvives(box, self, disk) {
  assert.match(await self.next(), /Spawn \d/);
  const before = await self.status();
  await disk.fill();

  assert.match(await assertUsable(box), /assay\.db: .*Free some disk space/);
  assert.equal(await self.spawn(), undefined);
  const refused = await box.assay(["decide", "abandon"]);
  assert.equal(refused.code, 1);
  assert.match(refused.stderr, /Free some disk space/);
  assert.equal((await self.prompt()).verdict, undefined);
  assert.deepEqual(await self.status(), before);

  await disk.free();
  await assertFinishes(self);
  await box.assay(["stop"]);
  assert.equal((await self.status()).state, "proven");
}

Deno.test("a file size limit fails writes cleanly, and the chain goes on once it is lifted", {
  ignore: await cannot("prlimit", "--version"),
}, async () => {
  await using box = await faultBox();
  await using self = await working(box);
  const { pid } = addressOf(box);
  const limit = async (bytes) => assert.ok(!await cannot("prlimit", `--pid=${pid}`, `--fsize=${bytes}:`));
  await assertSurvives(box, self, { fill: () => limit(0), free: () => limit("unlimited") });
});

const ignore = await cannot("unshare", "--mount", "mount", "-t", "tmpfs", "tmpfs", "/mnt");

Deno.test("a full disk fails writes cleanly, and the chain goes on once there is room (needs a mount namespace)", {
  ignore,
}, async () => {
  await using box = await faultBox();
  await using disk = await smallDisk(box);
  await using self = await working(box);
  await assertSurvives(box, self, disk);
});

Deno.test("with the disk full and no daemon, the guards answer and say why (needs a mount namespace)", {
  ignore,
}, async () => {
  await using box = await faultBox();
  await using disk = await smallDisk(box);
  await using self = await working(box);
  await box.assay(["stop"]);
  disk.fill();

  assert.match(await assertUsable(box), /disk space|No space left/);
  disk.free();
  await assertFinishes(self);
});
