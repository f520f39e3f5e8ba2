import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { QUICK, session } from "../support/chain.ts";
import { sandbox } from "../support/sandbox.ts";

export const FILE = ".assay/features/four.yaml";

export async function succeeds(box, ...args) {
  const { code, stdout, stderr } = await box.assay(args);
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

/** The ids of the unmet items of `release check`, which has to exit accordingly. */
export async function unmet(box, args = [], options = {}) {
  const { code, stdout, stderr } = await box.assay(["release", "check", ...args, "--json"], options);
  const ids = JSON.parse(stdout).items?.filter(({ met }) => !met).map(({ id }) => id);
  assert.equal(code, ids?.length > 0 ? 1 : 0, stdout + stderr);
  return ids;
}

/** A project that tracks the feature `four`, with a session in it. Use with `await using`. */
export async function tracked(yaml = "title: Four\n", files = {}) {
  const stack = new AsyncDisposableStack();
  const box = stack.use(await sandbox({ files: { ...QUICK.files, ...files } }));
  box.write({ [FILE]: yaml });
  const agent = stack.use(await session(box));
  return {
    box,
    agent,
    read: (file = FILE) => readFileSync(join(box.project, file), "utf8"),
    show: (key = "four") => box.json(["feature", "show", key]),
    /** Takes a chain for the feature from its plan to its commit, and returns what the person is told. */
    async prove(work = QUICK.work, plan = {}) {
      const approved = await agent.plan({ ...QUICK.plan, feature: "four", ...plan });
      assert.equal(approved.isError, false, approved.reason);
      box.write(work);
      assert.match(await agent.finish(), /is proven/);
      box.commit();
      return (await agent.stop()).notice;
    },
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  };
}

/** A colleague's clone with a daemon and an empty database of its own. Use with `await using`. */
export function colleague(box, from, ...options) {
  const home = join(box.home, `colleague-${crypto.randomUUID()}`), cwd = join(home, "clone");
  box.write({ ".gitconfig": "[user]\nname = Colleague\nemail = colleague@example.com\n" }, home);
  box.git("clone", "-q", ...options, `file://${from}`, cwd);
  const there = { cwd, env: { HOME: home } };
  return {
    git: (...args) => box.gitIn(cwd, ...args),
    assay: (args) => box.assay(args, there),
    json: (args) => box.json(args, there),
    [Symbol.asyncDispose]: () => box.assay(["stop"], there),
  };
}
