import { deepStrictEqual, equal, match, ok } from "node:assert";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { guardFixture } from "../guards/fixture.ts";
import { run, sandbox } from "../support/sandbox.ts";
import { fakeSecret } from "../support/secrets.ts";

const read = (box, name) => readFileSync(join(box.project, name), "utf8");
const status = (box) => box.git("status", "--porcelain", "-uall");

/** Shows the hook a command, and returns the id of the snapshot that it offers. */
async function snapshotBefore(box, command) {
  const { reason } = await box.before("Bash", { command });
  return reason.match(/assay undo (\w+)/)[1];
}

Deno.test("a snapshot leaves index, stash and branch alone, and holds no ignored file", async () => {
  await using box = await guardFixture();
  const state =
    () => [readFileSync(join(box.project, ".git/index")), box.git("stash", "list"), box.git("branch", "-v")];
  const before = state(), id = await snapshotBefore(box, "git clean -fdx");
  deepStrictEqual(state(), before);
  const held = box.git("ls-tree", "-r", "--name-only", `refs/assay/undo/${id}`).split("\n");
  ok(held.includes("src/draft.ts") && !held.includes(".env") && !held.includes("dist/app.js"));
  equal(await snapshotBefore(box, "git clean -fdx"), id);
  deepStrictEqual((await box.json(["undo"])).snapshots.map((row) => [row.id, row.before]), [[id, "git clean -fdx"]]);
});

Deno.test("undo brings back edits, new files and what was staged, and can be undone in turn", async () => {
  await using box = await sandbox({ files: { "a.txt": "a\n", "b.txt": "b\n", "old.txt": "old\n" } });
  box.git("config", "core.autocrlf", "input");
  box.write({ "a.txt": "staged\n" });
  box.git("add", "a.txt");
  box.write({ "a.txt": "edited\n", "new dir/é *.txt": "one\r\ntwo\r\n", "run.sh": "#!/bin/sh\n" });
  rmSync(join(box.project, "old.txt"));
  const wanted = status(box), id = await snapshotBefore(box, "git reset --hard && git clean -fd");
  box.git("reset", "-q", "--hard");
  box.git("clean", "-qfd");
  box.write({ "b.txt": "later commit\n" });
  box.commit();
  box.write({ "a.txt": "later edit\n" });

  const { undo } = await box.json(["undo", id]);
  equal(status(box), wanted);
  deepStrictEqual(["a.txt", "b.txt", "new dir/é *.txt"].map((name) => read(box, name)), [
    "edited\n",
    "later commit\n",
    "one\r\ntwo\r\n",
  ]);
  equal(box.git("show", ":a.txt"), "staged");
  ok(statSync(join(box.project, "run.sh")).mode & 0o100);
  match((await box.assay(["undo", id])).stdout, /Nothing to restore/);

  await box.json(["undo", undo]);
  equal(status(box), " M a.txt");
  equal(read(box, "a.txt"), "later edit\n");
  await box.json(["undo", "last"]);
  equal(status(box), wanted);
});

Deno.test("undo restores a deleted folder whole, or only the paths given", async () => {
  await using box = await guardFixture();
  const wanted = status(box), id = await snapshotBefore(box, "rm -rf src");
  rmSync(join(box.project, "src"), { recursive: true });
  deepStrictEqual((await box.json(["undo", id, "src/draft.ts"])).files, ["src/draft.ts"]);
  await box.json(["undo", id.slice(0, 6)]);
  equal(status(box), wanted);
});

Deno.test("dropped stashes and deleted branches come back, even after garbage collection", async () => {
  await using box = await sandbox();
  box.git("switch", "-qc", "topic");
  box.write({ "t.txt": "t\n" });
  box.commit();
  box.git("switch", "-q", "main");
  for (const name of ["first", "second"]) {
    box.write({ "README.md": name });
    box.git("stash", "push", "-qm", name);
  }
  box.write({ "README.md": "before" });
  const state = () => [box.git("stash", "list", "--format=%H %gs"), box.git("rev-parse", "topic")];
  const wanted = state(), id = await snapshotBefore(box, "git stash clear; git branch -D topic");
  box.git("stash", "clear");
  box.git("branch", "-D", "topic");
  box.git("reflog", "expire", "--expire=now", "--all");
  box.git("gc", "-q", "--prune=now");
  box.write({ "README.md": "after" });
  await box.json(["undo", id]);
  deepStrictEqual(state(), wanted);
  equal(read(box, "README.md"), "after");
});

Deno.test("a removed worktree is made again, with its edits", async () => {
  await using box = await guardFixture();
  const id = await snapshotBefore(box, "git worktree remove --force ../project-hotfix");
  box.git("worktree", "remove", "--force", "../project-hotfix");
  await box.json(["undo", id]);
  equal(read(box, "../project-hotfix/src/app.ts"), "const limit = 11;\n");
  equal(box.git("-C", "../project-hotfix", "branch", "--show-current"), "hotfix");
});

Deno.test("a snapshot works before the first commit, beside a nested repository and during a conflict", async () => {
  await using box = await sandbox();
  box.git("switch", "-q", "--orphan", "fresh");
  box.write({ "README.md": "fresh\n" });
  box.git("init", "-q", "nested");
  const first = await snapshotBefore(box, "rm README.md");
  rmSync(join(box.project, "README.md"));
  await box.json(["undo", first]);
  equal(read(box, "README.md"), "fresh\n");

  rmSync(join(box.project, "nested"), { recursive: true });
  box.commit();
  await run("git", ["merge", "--allow-unrelated-histories", "main"], { cwd: box.project, env: box.env });
  equal(status(box), "AA README.md");
  box.write({ "README.md": "resolved\n" });
  const second = await snapshotBefore(box, "git reset --hard");
  box.git("reset", "-q", "--hard");
  await box.json(["undo", second]);
  equal(read(box, "README.md"), "resolved\n");
});

Deno.test("snapshots expire after undo.keepDays", async () => {
  await using box = await sandbox();
  box.write({ "new.txt": "new\n" });
  const ref = `refs/assay/undo/${await snapshotBefore(box, "git clean -f")}`;
  const aged = execFileSync("git", ["commit-tree", `${ref}^{tree}`], {
    cwd: box.project,
    env: { ...box.env, GIT_COMMITTER_DATE: new Date(Date.now() - 3 * 86_400_000).toISOString() },
    input: box.git("log", "-1", "--format=%B", ref),
    encoding: "utf8",
  });
  box.git("update-ref", ref, aged.trim());
  equal((await box.json(["undo"])).snapshots.length, 1);
  box.write({ "config.json": { undo: { keepDays: 2 } } }, box.state);
  equal((await box.json(["undo"])).snapshots.length, 0);
  equal(box.git("for-each-ref", "refs/assay"), "");
});

Deno.test("restoring is a person's to do, and a wrong id says how to find the right one", async () => {
  await using box = await sandbox();
  equal((await box.before("Bash", { command: "assay undo last" })).verdict, "deny");
  const { code, stderr } = await box.assay(["undo", "0000"]);
  equal(code, 1);
  match(stderr, /No snapshot matches "0000"\. Run `assay undo`/);
});

Deno.test("a snapshot leaves out an untracked file that holds a credential, and says so", async () => {
  await using box = await guardFixture();
  box.write({ "token.txt": fakeSecret("github-pat") });
  const { reason } = await box.before("Bash", { command: "git clean -fd" }), id = reason.match(/assay undo (\w+)/)[1];
  match(reason, /except token\.txt/);
  const held = box.git("ls-tree", "-r", "--name-only", `refs/assay/undo/${id}`).split("\n");
  ok(held.includes("src/draft.ts") && !held.includes("token.txt"));
  rmSync(join(box.project, "src/draft.ts"));
  deepStrictEqual((await box.json(["undo", id])).files, ["src/draft.ts"]);
  equal(read(box, "token.txt"), fakeSecret("github-pat"));
});

Deno.test("a snapshot that was taken without the daemon is restored without it", async () => {
  await using box = await sandbox();
  box.write({ ".assay": "not a folder", "project/README.md": "unsaved\n" }, box.home);
  const id = await snapshotBefore(box, "git reset --hard");
  box.git("reset", "--hard");
  equal((await box.assay(["undo", "restore", id])).code, 0);
  equal(read(box, "README.md"), "unsaved\n");
});
