import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { QUICK } from "../../support/chain.ts";
import { until } from "../../support/daemon.ts";
import { cite, MADE, pass, started, worktreeIn } from "./support.ts";

const tracks = [{ name: "a", task: "Do a", paths: ["a"] }, { name: "b", task: "Do b", paths: ["b"] }];
const NOTE = { "b/ñew note.txt": "bee\r\n" }, NOTED = cite("b/ñew note.txt", "bee");

async function atWork(options) {
  const team = await started("team", { tracks, ...options });
  const agents = await team.seats(await team.until(/track a, track b/));
  const [a, b] = agents.map((agent) => ({ ...agent, root: worktreeIn(agent.brief) }));
  return Object.assign(team, { a, b, read: (name) => readFileSync(join(team.box.project, name), "utf8") });
}

const isTidy = (box) => !existsSync(join(box.project, ".assay-tracks")) && !box.git("worktree", "list").includes("\n");

Deno.test("tracks are no part of the change, keep to their worktrees, and merge without touching the index", async () => {
  await using team = await atWork({ files: { ...QUICK.files, "old.txt": "old\n" } });
  const { box, a, b } = team, write = (root) => ({ file_path: join(root, "app.txt"), content: "" });
  assert.equal(box.git("status", "--porcelain"), "");
  assert.equal((await a.before("Write", write(a.root))).verdict, undefined);
  assert.match((await a.before("Write", write(box.project))).reason, /Edit only there/);
  assert.match((await a.before("Write", write(b.root))).reason, /belongs to the seat track b/);
  assert.match((await box.before("Write", write(a.root))).reason, /belongs to the seat track a/);

  box.write({ ...QUICK.work, "__pycache__/x.pyc": "\0a" }, a.root);
  box.write({ ...NOTE, "b/run": "#!/bin/sh\n", "__pycache__/x.pyc": "\0b" }, b.root);
  rmSync(join(b.root, "old.txt"));
  box.gitIn(a.root, "commit", "-qam", "A builder commits all the same");
  await team.finish(a, pass(MADE));
  await team.finish(b, pass(NOTED));
  box.write({ "late.txt": "Written after the builder had ended\n" }, b.root);

  assert.match(await team.until(), /is proven[^]*2 tracks merged/);
  assert.equal(box.git("status", "--porcelain"), " M app.txt\n D old.txt\n?? b/");
  assert.equal(team.read("b/ñew note.txt"), "bee\r\n");
  assert.ok(Deno.statSync(join(box.project, "b/run")).mode & 0o100);
  assert.ok(isTidy(box));
});

Deno.test("a conflict goes to a builder, who cannot leave its markers", async () => {
  await using team = await atWork();
  const { box, a, b } = team;
  box.write(QUICK.work, a.root);
  box.write({ "app.txt": `${QUICK.files["app.txt"]}five\n` }, b.root);
  await team.finish(a, pass(MADE));
  await team.finish(b, pass(cite("app.txt", "five")));
  const resolver = await team.seat();
  assert.match(resolver.brief, /conflicts in:\n- app\.txt/);
  assert.match(team.read("app.txt"), /<{7}.*\nfour\n={7}\nfive\n>{7}/);
  assert.match((await resolver.file(pass(MADE))).text, /Conflict markers remain in app\.txt/);
  box.write({ "app.txt": "one\nfour\nfive\n" });
  await team.finish(resolver, pass(MADE));
  assert.match(await team.until(), /is proven/);
  assert.ok(isTidy(box));
});

Deno.test("a track survives a question, and a worktree that was deleted is made again", async () => {
  await using team = await atWork();
  const { box, a, b } = team;
  box.write(QUICK.work, a.root);
  await team.finish(a, { status: "blocked", summary: "Nearly done.", question: "Is four enough?" });
  rmSync(b.root, { recursive: true });
  await b.end();
  await team.decide("confirm", "question-1");
  const [again, anew] = await team.seats(await team.next());
  await team.finish(again, pass(MADE));
  box.write(NOTE, worktreeIn(anew.brief));
  await team.finish(anew, pass(NOTED));
  assert.match(await team.until(), /is proven/);
  assert.ok(isTidy(box));
});

Deno.test("a merge overwrites no file of the person's", async () => {
  await using team = await started("team", { tracks, untracked: { "b/ñew note.txt": "Mine\n" } });
  const { box } = team, [a, b] = await team.seats(await team.until(/track a, track b/));
  box.write(QUICK.work, worktreeIn(a.brief));
  box.write(NOTE, worktreeIn(b.brief));
  await team.finish(a, pass(MADE));
  await team.finish(b, pass(NOTED));
  assert.match(await team.next(), /could not be merged[^]*ask the user to move it/);
  Deno.renameSync(join(box.project, "b/ñew note.txt"), join(box.home, "note.txt"));
  assert.equal(readFileSync(join(box.home, "note.txt"), "utf8"), "Mine\n");
  assert.match(await team.until(), /is proven/);
});

for (
  const [how, leave] of Object.entries({
    "abandoning": (team) => team.decide("abandon"),
    "turning to a plain build": (team) => team.plan({ ...QUICK.plan, flow: "build" }),
    "a waiver": async (team) => (await team.decide("waive", "implementation"), await team.next()),
  })
) {
  Deno.test(`${how} removes the worktrees, and undo brings unmerged work back`, async () => {
    await using team = await atWork();
    const { box, a, b } = team;
    box.write(NOTE, b.root);
    await a.end();
    await b.end();
    await leave(team);
    await until(() => isTidy(box), "the worktrees are gone");
    const [id] = (await box.assay(["undo"])).stdout.split("\n").find((line) => /track b/.test(line)).match(
      /[\da-f]{8}/,
    );
    assert.equal((await box.assay(["undo", id])).code, 0);
    assert.equal(readFileSync(join(b.root, "b/ñew note.txt"), "utf8"), "bee\r\n");
  });
}

Deno.test("while builders are at work, each shell writes only in its own worktree", async () => {
  await using team = await atWork();
  const { box, a, b } = team, writing = (root) => ({ command: `cd ${root} && echo more >> app.txt` });
  assert.equal((await a.before("Bash", writing(a.root))).verdict, undefined);
  assert.match((await a.before("Bash", writing(box.project))).reason, /outside your worktree/);
  assert.match((await a.before("Bash", writing(b.root))).reason, /outside your worktree/);
  assert.match((await box.before("Bash", writing(a.root))).reason, /a builder is at work/);

  await using alone = await started("team");
  const [developer] = await alone.seats(await alone.until(/track all/));
  assert.equal((await developer.before("Bash", writing(alone.box.project))).verdict, undefined);
  assert.match((await alone.box.before("Bash", writing(alone.box.project))).reason, /a builder is at work/);
  assert.equal((await alone.box.before("Bash", { command: "git diff > /tmp/diff.txt" })).verdict, undefined);
});

Deno.test("what the lead puts in a worktree before its builder comes is not merged", async () => {
  await using team = await started("team", { tracks });
  const { box } = team, text = await team.until(/track a, track b/);
  const [, root] = box.git("worktree", "list", "--porcelain").match(/worktree (.*-a)$/m);
  box.write({ "planted.txt": "The lead's\n" }, root);
  const [a, b] = await team.seats(text);
  box.write(QUICK.work, root);
  box.write(NOTE, worktreeIn(b.brief));
  await team.finish(a, pass(MADE));
  await team.finish(b, pass(NOTED));
  assert.match(await team.until(), /is proven/);
  assert.ok(!existsSync(join(box.project, "planted.txt")));
});

Deno.test("a worktree stays when it holds something of which no copy can be kept", async () => {
  await using team = await atWork();
  const { box, a, b } = team;
  box.write(QUICK.work, a.root);
  box.write(NOTE, b.root);
  box.gitIn(b.root, "init", "-q", "experiment");
  await team.finish(a, pass(MADE));
  await team.finish(b, pass(NOTED));
  assert.match(await team.next(), /No copy of experiment\/ can be kept\. So .*-b stays/);
  assert.match(await team.until(), /is proven/);
  assert.deepEqual([a.root, b.root].map(existsSync), [false, true]);
  assert.equal(box.git("status", "--porcelain"), " M app.txt\n?? b/");
});

Deno.test("a track has copies of the ignored packages and settings, which lead to its own code", async () => {
  const untracked = { ".venv/pyvenv.cfg": "", ".venv/.gitignore": "*\n", ".env.test": "A=1\n", "dist/old.js": "" };
  await using team = await started("team", {
    tracks,
    files: { ...QUICK.files, ".gitignore": "node_modules/\n.env*\ndist/\n" },
    untracked: { ...untracked, "web/node_modules/pad/index.js": "" },
  });
  team.box.write({ ".venv/lib/app.pth": `${team.box.project}/src\n` });
  const [a, b] = await team.seats(await team.until(/track a, track b/)), root = worktreeIn(b.brief);
  const present = ["web/node_modules/pad/index.js", ".env.test", "dist"].map((path) => existsSync(join(root, path)));
  assert.deepEqual(present, [true, true, false]);
  assert.equal(readFileSync(join(root, ".venv/lib/app.pth"), "utf8"), `${root}/src\n`);
  team.box.write(QUICK.work, worktreeIn(a.brief));
  team.box.write(NOTE, root);
  await team.finish(a, pass(MADE));
  await team.finish(b, pass(NOTED));
  assert.match(await team.until(), /is proven/);
  assert.ok(isTidy(team.box) && existsSync(join(team.box.project, ".env.test")));
});
