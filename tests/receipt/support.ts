import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { openChain } from "../support/chain.ts";

/** Adds a bare remote to a sandbox, and returns a function that makes fresh clones of it. */
export function withRemote(box) {
  const remote = join(box.home, "remote.git");
  box.git("init", "-q", "--bare", remote);
  box.git("remote", "add", "origin", remote);
  let clones = 0;
  return (...options) => {
    const cwd = join(box.home, `clone-${++clones}`), home = join(box.home, `colleague-${clones}`);
    box.git("clone", "-q", ...options, `file://${remote}`, cwd);
    const git = (...args) => box.gitIn(cwd, ...args);
    // This home does not exist: there is no git identity, and no state folder.
    return { cwd, home, git, assay: (...args) => box.assay(args, { cwd, env: { HOME: home } }) };
  };
}

export async function deliver(box) {
  box.commit("Deliver");
  box.git("push", "-q", "origin", "HEAD");
  const pushed = await box.assay(["receipt", "--push"]);
  assert.equal(pushed.code, 0, pushed.stderr);
}

/** A proven chain that has been committed and pushed. `work` takes it from approved to proven. */
export async function delivered(options, work = (chain) => chain.finish()) {
  const chain = await openChain(options), clone = withRemote(chain.box);
  await work(chain);
  await deliver(chain.box);
  return { ...chain, clone };
}

/** Rewrites the receipt of HEAD in a clone. */
export function forge({ cwd, git }, edit, original = git("notes", "--ref=assay", "show", "HEAD^{tree}")) {
  const receipt = JSON.parse(original), path = join(cwd, "..", "forged.json");
  edit(receipt);
  writeFileSync(path, JSON.stringify(receipt));
  git("notes", "--ref=assay", "add", "-f", "-F", path, "HEAD^{tree}");
}

export function assertFails({ code, stdout, stderr }, pattern, expected = 1) {
  assert.match(stdout + stderr, pattern);
  assert.equal(code, expected);
}
