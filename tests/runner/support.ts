import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readStatus, TreeWriter } from "../../src/git/snapshot.ts";
import { findWorktree } from "../../src/git/worktree.ts";
import { runCommand } from "../../src/runner/run.ts";
import { ScratchCheckouts } from "../../src/runner/scratch.ts";
import { writeFiles } from "../support/sandbox.ts";

/** A folder to run commands in. Use with `using`. */
export function folder(files = {}, name = "project") {
  const home = realpathSync(mkdtempSync("/tmp/assay-runner-")), root = join(home, name);
  const env = { PATH: Deno.env.get("PATH"), HOME: home };
  mkdirSync(root);
  writeFiles(root, files);
  return {
    home,
    root,
    env,
    write: (more) => writeFiles(root, more),
    run: (command, more = {}) => runCommand({ command, root, cwd: root, env, timeoutMs: 60_000, ...more }),
    [Symbol.dispose]: () => rmSync(home, { recursive: true, force: true }),
  };
}

/** A repository whose first commit is `files`, with scratch checkouts. Use with `await using`. */
export function repository(files, name = "project") {
  const place = folder(files, name), { root, home, env } = place, state = join(home, "state");
  const identity = { GIT_AUTHOR_NAME: "Test", GIT_COMMITTER_NAME: "Test", EMAIL: "test@example.com" };
  const sh = (script) =>
    execFileSync("bash", ["-ec", script], { cwd: root, env: { ...env, ...identity }, encoding: "utf8", stdio: "pipe" })
      .trim();
  const base = sh("git init -q && git add -A && git commit -qm Start && git rev-parse HEAD^{tree}");
  const worktree = findWorktree(root);
  const self = {
    ...place,
    sh,
    base,
    state,
    worktree,
    scratch: new ScratchCheckouts(state),
    async current() {
      const status = await readStatus(worktree);
      return new TreeWriter().write(worktree, status, status.untracked.map(({ path }) => path));
    },
    warm: () => self.scratch.warm(worktree, self.base),
    /** What `command` prints on the base, or on `tree`. */
    async onBase(command, { tree = self.base, overlay, isCurrent, ...more } = {}) {
      const request = { command, folder: "", timeoutMs: 60_000, ...more, env: { ...env, ...more.env } };
      return (await self.scratch.run(worktree, { tree, overlay, isCurrent }, request)).tail;
    },
    async [Symbol.asyncDispose]() {
      await self.scratch.discard(worktree);
      place[Symbol.dispose]();
    },
  };
  return self;
}

export async function eventually(condition) {
  for (const end = Date.now() + 30_000; !condition(); await sleep(20)) {
    if (Date.now() > end) throw new Error(`Still false: ${condition}`);
  }
}

/** A zombie that nobody has collected counts as gone. */
export function isAlive(pid) {
  const { stdout } = new Deno.Command("ps", { args: ["-o", "stat=", "-p", String(pid).trim()] }).outputSync();
  return /^\s*[^Z\s]/.test(new TextDecoder().decode(stdout));
}
