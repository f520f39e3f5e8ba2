import { join } from "node:path";
import { expectVerdicts, guardFixture } from "./fixture.ts";

Deno.test("once switched on, writes into another checkout are denied by file tool and by shell", async () => {
  await using box = await guardFixture();
  const write = (name) => ["Write", { file_path: join(box.home, name), content: "a\n" }];
  const edit = ["Edit", { file_path: join(box.home, "project-hotfix/src/app.ts"), old_string: "11", new_string: "12" }];
  await expectVerdicts(box, "pass", [edit, "git -C ../other-repo commit -m x"]);

  await box.assay(["on", "sibling-checkout"]);
  box.git("worktree", "add", "-q", ".worktrees/inner");
  box.git("init", "-q", "vendor/library");
  await expectVerdicts(box, "deny sibling-checkout", [
    edit,
    write("other-repo/new/file.md"),
    write("project/.worktrees/inner/a.ts"),
    "echo a >> ../project-hotfix/README.md",
    "cp src/app.ts ../other-repo/",
    "cd ../project-hotfix && sed -i s/a/b/ src/*.ts",
    "cd ../other-repo && npm install",
    "npx prettier --write ../other-repo/notes.md",
    "mkdir ../other-repo/docs",
    "git -C ../other-repo commit -m x",
    "cd ../project-hotfix && git stash",
  ]);
  await expectVerdicts(box, "pass", [
    write("project/src/new.ts"),
    write("project/vendor/library/a.ts"),
    write("notes.md"),
    "cp ../project-hotfix/src/app.ts /tmp/theirs.ts",
    "npm install && npx eslint --config ../other-repo/notes.md --fix src",
    "cd ../other-repo && npm test && cargo fmt --check",
    "diff -r src ../project-hotfix/src",
    "git -C ../project-hotfix log -3 && git -C ../project-hotfix stash list",
    "git worktree add ../project-next",
  ]);

  const inWorktree = { cwd: join(box.project, ".worktrees/inner") };
  await expectVerdicts(box, "pass", [write("project/.worktrees/inner/a.ts")], inWorktree);
  await expectVerdicts(box, "deny sibling-checkout", [write("project/src/new.ts")], inWorktree);
});
