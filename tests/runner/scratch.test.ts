import assert from "node:assert/strict";
import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { Refusal } from "../../src/core/errors.ts";
import { ScratchCheckouts } from "../../src/runner/scratch.ts";
import { repository } from "./support.ts";

const LIST = "find . -path ./.git -prune -o -type f -exec grep -H '' {} + | LC_ALL=C sort";
const text = (text) => ({ mode: "100644", text });

Deno.test("the checkout holds the base with the overlay, and the worktree is left as it was", async () => {
  await using repo = repository({ "a": "old", "sub/gone": "x", "run": "#!/bin/sh\necho ran" }, "my café");
  repo.write({ "a": "new", "b é": "test" });
  const overlay = new Map([["b é", { mode: "100644", id: repo.sh("git hash-object -w 'b é'") }], ["sub/gone", null]]);
  const look = () => repo.sh(`${LIST}; cksum .git/index; git for-each-ref; git worktree list`), before = look();
  const command = `cat a 'b é' c; ./run; ls -d sub 2>/dev/null; echo spoilt > '${repo.root}/a'; git branch other`;
  assert.equal(await repo.onBase(command, { overlay: overlay.set("c", text("!")) }), "oldtest!ran");
  assert.equal(look(), before);
});

Deno.test("any order of trees and overlays shows exactly that content", async () => {
  await using repo = repository({ "a": "0", "d/b": "0" });
  const trees = [[repo.base, { "a": "0", "d/b": "0" }]];
  for (const files of [{ "a": "1", "d": "1" }, { "a/x": "2", "d/b": "0", "n": "2" }]) {
    repo.sh("rm -rf a d n");
    repo.write(files);
    trees.push([await repo.current(), files]);
  }
  await repo.warm();
  const overlay = fc.dictionary(fc.constantFrom("n", "t/u"), fc.constantFrom("x", "y", null));
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...trees), overlay, fc.boolean(), async ([tree, files], laid, isCurrent) => {
      const overlay = new Map(Object.entries(laid).map(([path, body]) => [path, body && text(body)]));
      const expected = Object.entries({ ...files, ...laid }).filter(([, body]) => body).map((it) =>
        `./${it.join(":")}`
      );
      assert.equal(await repo.onBase(LIST, { tree, overlay, isCurrent }), expected.sort().join("\n"));
    }),
    { seed: 1, numRuns: 30 },
  );
});

Deno.test("what a run of the change built or broke is gone when the base runs again", async () => {
  await using repo = repository({ "a": "old", "b": "kept", ".gitignore": "dist" });
  await repo.warm();
  repo.write({ "a": "new" });
  const tree = await repo.current();
  for (const damage of ["rm b", "git add -Af; git -c user.name=a -c user.email=a@b commit -qm x", "rm -rf .git"]) {
    await repo.onBase(`mkdir dist; cp a dist; ${damage}`, { tree });
    assert.equal(await repo.onBase("cat a b; ls; git status --short"), "oldkepta\nb");
  }
});

Deno.test("a later daemon takes the checkout over and cleans it", async () => {
  await using repo = repository({ "a": "old" });
  await repo.onBase("echo > a; touch junk .git/marker");
  const earlier = repo.scratch;
  repo.scratch = new ScratchCheckouts(repo.state);
  assert.equal(await repo.onBase("cat a; ls . .git/marker | grep -c -e junk -e marker"), "old1");
  await earlier.discard(repo.worktree);
});

Deno.test("tests find a repository with the history, the tags and the same line ends", async () => {
  await using repo = repository({ "sub/a.txt": "one\n", ".gitattributes": "*.txt eol=crlf" });
  repo.sh("git tag -am One v1");
  const command = "git describe; git log --format=%s; git rev-parse --show-prefix; cat a.txt b.txt | wc -c | xargs";
  const more = { folder: "sub", overlay: new Map([["sub/b.txt", text("two\n")]]), env: { GIT_DIR: "/nowhere" } };
  assert.equal(await repo.onBase(command, more), "v1\nStart\nsub/\n10");
});

Deno.test("a submodule is checked out at the base's commit", async () => {
  await using repo = repository({ "a": "" });
  repo.sh(`git init -q ../lib; cd ../lib; echo one > f; git add f; git commit -qm One; cd "$OLDPWD"
    git -c protocol.file.allow=always submodule -q add ../lib lib; git commit -qm Lib`);
  repo.base = repo.sh("git rev-parse HEAD^{tree}");
  repo.sh("cd lib; echo two > f; git commit -qam Two");
  assert.equal(await repo.onBase("cat lib/f"), "one");
  assert.equal(await repo.onBase("cat lib/f", { tree: await repo.current() }), "two");
  assert.equal(await repo.onBase("cat lib/f"), "one");
  repo.sh(`git update-index --cacheinfo 160000,${"1".repeat(40)},lib`);
  await assert.rejects(repo.onBase("true", { tree: repo.sh("git write-tree") }), /submodule lib lacks commit 1111/);
});

Deno.test("content that cannot be set up is refused with the reason", async () => {
  await using repo = repository({ "a": "x" });
  await assert.rejects(repo.onBase("true", { tree: "1".repeat(40) }), Refusal);
  await assert.rejects(repo.onBase("true", { folder: "new" }), /has no folder new/);
  assert.equal(await repo.onBase("cat a"), "x");
});

Deno.test("runs that are asked for at once take turns", async () => {
  await using repo = repository({ "a": "x" });
  const runs = ["1", "2", "3"].map((it) => repo.onBase("sleep 0.1; cat a", { overlay: new Map([["a", text(it)]]) }));
  assert.deepEqual(await Promise.all(runs), ["1", "2", "3"]);
});

Deno.test("an abandoned checkout expires, and a recent one stays", async () => {
  await using repo = repository({ "a": "x" });
  const slots = () => readdirSync(join(repo.state, "scratch"));
  await repo.warm();
  await repo.scratch.expire();
  assert.equal(slots().length, 1);
  utimesSync(join(repo.state, "scratch", slots()[0]), 1, 1);
  await repo.scratch.expire();
  assert.deepEqual(slots(), []);
});
