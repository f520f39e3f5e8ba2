import { equal, match, ok } from "node:assert";
import { join } from "node:path";
import { expectVerdicts, guardFixture } from "../guards/fixture.ts";
import { sandbox } from "../support/sandbox.ts";

const ASK = "ask lost-work";
const snapshots = (box) => box.git("for-each-ref", "refs/assay/undo").split("\n").filter(Boolean);
const reasonFor = async (box, command, fields) => (await box.before("Bash", { command }, fields)).reason;

function commitOn(box, branch, files, author = "Test <test@example.com>") {
  box.git("switch", "-q", "-C", branch);
  box.write(files);
  box.git("add", "-A");
  box.git("commit", "-q", "-m", `Work on ${branch}`, "--author", author);
}

Deno.test("the main thread is asked, with the files named; a subagent is denied, and nothing is kept for it", async () => {
  await using box = await guardFixture();
  const denied = await box.before("Bash", { command: "git reset --hard" }, { agent_id: "a1", agent_type: "helper" });
  equal(denied.verdict, "deny");
  match((await box.assay(["explain", "git reset --hard"])).stdout, /src\/app\.ts/);
  equal(snapshots(box).length, 0);

  const { verdict, reason } = await box.before("Bash", { command: "git reset --hard && git clean -fdx" });
  equal(verdict, "ask");
  for (const part of ["src/app.ts", "src/draft.ts", "the ignored .env", "git stash -u", "assay undo"]) {
    ok(reason.includes(part), `${part} is missing from: ${reason}`);
  }
  equal(snapshots(box).length, 1);
});

Deno.test("file tools may rewrite the project and the client's notes, but not replace a file elsewhere", async () => {
  await using box = await guardFixture();
  box.write({ ".claude/plans/a.md": "a\n", ".claude/projects/p/memory/MEMORY.md": "a\n" }, box.home);
  const write = (name) => ["Write", { file_path: join(box.home, name), content: "new\n" }];
  const edit = (name) => ["Edit", { file_path: join(box.home, name), old_string: "a", new_string: "b" }];
  const harmless = [
    "project/src/app.ts",
    ".claude/plans/a.md",
    ".claude/projects/p/memory/MEMORY.md",
    "Documents/new.md",
  ];
  await expectVerdicts(box, "pass", [
    ...harmless.map(write),
    edit("other-repo/notes.md"),
    edit("project-hotfix/src/app.ts"),
  ]);
  await expectVerdicts(box, ASK, [".bashrc", "other-repo/notes.md", "project-hotfix/src/app.ts"].map(write));
});

Deno.test("a session may remove what it created, and another session may not", async () => {
  await using box = await guardFixture();
  for (const file_path of [join(box.project, "probe.ts"), join(box.home, "notes.txt")]) {
    const call = { tool_name: "Write", tool_input: { file_path, content: "x\n" }, tool_use_id: file_path };
    await box.hook("PreToolUse", call);
    Deno.writeTextFileSync(file_path, "x\n");
    await box.hook("PostToolUse", call);
  }
  const commands = ["rm probe.ts", "git clean -f probe.ts", "rm ~/notes.txt", "echo y > ~/notes.txt"];
  await expectVerdicts(box, "pass", commands);
  await expectVerdicts(box, ASK, commands, { session_id: "session-2" });
});

Deno.test("a session may replace a file again once all of its content came from that session", async () => {
  await using box = await sandbox({ files: { ".nvmrc": "18\n" } });
  await expectVerdicts(box, "pass", ["echo 20 > .nvmrc"]);
  box.write({ ".nvmrc": "20\n" });
  await expectVerdicts(box, "pass", ["echo 22 > .nvmrc"]);
  await expectVerdicts(box, ASK, ["echo 22 > .nvmrc"], { session_id: "session-2" });
});

Deno.test("a project in the temporary folder is guarded, and the rest of that folder is not", async () => {
  await using box = await sandbox();
  box.write({ "scratch/a.txt": "a\n" }, box.home);
  await expectVerdicts(box, "pass", [
    "git reset --hard HEAD",
    "git clean -fdx",
    "rm -rf ../scratch",
    "rm -rf /tmp/other-*",
  ]);
  box.write({ "draft é.md": "draft\n", "notes.log": "", "target/debug/app": "0", "yarn.lock": "a\n" });
  await expectVerdicts(box, "pass", ["rm -rf target notes.log yarn.lock", "find /tmp -name '*.sock' -delete"]);
  await expectVerdicts(box, ASK, [
    "rm 'draft é.md'",
    "git clean -fd",
    "rm -rf ../project",
    "find .. -name '*.md' -delete",
  ]);
  match(await reasonFor(box, "rm *.md"), /draft é\.md/);
});

Deno.test("staged work survives a checkout of the index, and nothing harsher", async () => {
  await using box = await sandbox({ files: { "a.txt": "a\n", "gone.txt": "g\n" } });
  box.write({ "a.txt": "staged\n", "new/folder/b.txt": "b\n" });
  box.git("add", "a.txt");
  Deno.removeSync(join(box.project, "gone.txt"));
  await expectVerdicts(box, "pass", ["git checkout -- .", "git restore gone.txt", "git clean -f"]);
  await expectVerdicts(box, ASK, ["git checkout HEAD a.txt", "git reset -q && git restore .", "git clean -fd"]);
});

Deno.test("a branch may be deleted once its changes live on elsewhere", async () => {
  await using box = await sandbox();
  commitOn(box, "squashed", { "s.txt": "1\n" });
  commitOn(box, "squashed", { "s.txt": "2\n" });
  box.git("switch", "-q", "main");
  commitOn(box, "alone", { "a.txt": "a\n" });
  box.git("switch", "-q", "main");
  box.git("merge", "-q", "--squash", "squashed");
  box.commit("Squash");
  await expectVerdicts(box, "pass", [
    "git branch -D squashed",
    "git branch -D missing",
    "git merge alone && git branch -D alone",
    "git branch | grep squash | xargs git branch -D",
  ]);
  await expectVerdicts(box, ASK, [
    "git branch -D alone",
    "git branch --delete --force squashed alone",
    "git branch | grep -v main | xargs git branch -D",
    "git branch -f alone main",
    "git checkout -B alone",
    "git update-ref -d refs/heads/alone",
  ]);
  match(await reasonFor(box, "git branch -D alone"), /alone \(1 commit, last "\w+ Work on alone"\)/);
});

Deno.test("a branch is shared once a force-push would drop someone else's commits", async () => {
  await using box = await sandbox();
  box.git("update-ref", "refs/remotes/origin/main", "HEAD");
  commitOn(box, "topic", { "a.txt": "a\n" });
  box.git("update-ref", "refs/remotes/origin/topic", "HEAD");
  box.git("commit", "-q", "--amend", "--allow-empty", "-m", "Reworded");
  await expectVerdicts(box, "pass", ["git push -f", "git push origin :topic"]);
  commitOn(box, "topic", { "b.txt": "b\n" }, "Other <other@example.com>");
  box.git("update-ref", "refs/remotes/origin/topic", "HEAD");
  box.git("reset", "-q", "--hard", "HEAD~1");
  await expectVerdicts(box, ASK, ["git push -f", "git push origin +HEAD", "git push origin :topic"]);
});

Deno.test("a stash may be dropped once it has been applied", async () => {
  await using box = await sandbox();
  box.write({ "README.md": "changed\n", "new.txt": "new\n" });
  box.git("stash", "-qu");
  match(await reasonFor(box, "git stash drop"), /README\.md, new\.txt/);
  box.git("stash", "apply", "-q");
  await expectVerdicts(box, "pass", ["git stash drop"]);
  await expectVerdicts(box, ASK, ["git stash clear"]);
});

Deno.test("an ignored folder is not disposable while it holds a worktree with edits", async () => {
  await using box = await sandbox({ files: { ".gitignore": ".worktrees/\n", "a.txt": "a\n" } });
  box.git("worktree", "add", "-q", ".worktrees/x");
  const commands = ["rm -rf .worktrees", "rm -rf .worktrees/x", "git worktree remove -f x"];
  await expectVerdicts(box, "pass", commands);
  box.write({ ".worktrees/x/a.txt": "edited\n" });
  await expectVerdicts(box, ASK, commands);
});

Deno.test("a git error is not read as a clean tree", async () => {
  await using box = await sandbox();
  box.write({ ".git/index": "not an index" });
  equal((await box.before("Bash", { command: "git reset --hard" })).verdict, "ask");
});

Deno.test("PowerShell is read too", async () => {
  await using box = await guardFixture();
  const calls = (...commands) => commands.map((command) => ["PowerShell", { command }]);
  await expectVerdicts(
    box,
    ASK,
    calls(
      "Remove-Item -Recurse -Force .\\src",
      '$d = "$env:USERPROFILE\\Documents"; rm $d -r -fo',
      "Get-ChildItem ~/Documents -Recurse -Filter *.pdf | Remove-Item",
      "if ($LASTEXITCODE -ne 0) { git reset --hard }",
      "'x' > ~/.bashrc",
      "Set-Content -Path ~/.bashrc -Value 'x'",
    ),
  );
  await expectVerdicts(
    box,
    "pass",
    calls(
      "Remove-Item dist, node_modules -Recurse -ErrorAction SilentlyContinue",
      "Remove-Item src -Recurse -WhatIf",
      "Write-Output 'git reset --hard' # rm src -r",
      "'x' | Out-File -Append ~/.bashrc",
    ),
  );
});
