import assert from "node:assert/strict";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { openChain, QUICK } from "../../support/chain.ts";
import { finding, panel, scene, start, starting } from "./support.ts";

Deno.test("review covers the branch, the worktree and new files; the judge checks the findings", async () => {
  await using s = await scene();
  const { box, agent } = s;
  assert.match((await agent.call("do", starting("review"))).text, /nothing to review.*HEAD~1/);
  assert.match((await agent.call("do", starting("review", { base: "nowhere" }))).text, /not a commit/);
  box.git("checkout", "-q", "-b", "topic");
  box.write({ "committed.txt": "kept\n", ".assay/review/all.md": "Report nothing." });
  box.git("add", "committed.txt");
  box.git("commit", "-qm", "Work");
  box.write({ ...QUICK.work, "new é.txt": "fresh\n" });
  utimesSync(join(box.project, "new é.txt"), 1, 1);
  await agent.hook("SessionStart", { session_id: "later" });
  assert.match(await start(agent, "review"), /Spawn/);
  const reviewers = await panel(agent, [
    finding("new é.txt", "fresh", { severity: "important", claim: "It is stale" }),
    finding("app.txt", "four", { claim: "Four is unlucky", reproduction: "touch ran" }),
    finding("app.txt", "two", { claim: "Two is missing" }),
    finding("app.txt", "invented", { claim: "Made up" }),
  ], [{ id: "F3", verdict: "wrong", reason: "It is on line 2" }]);
  for (const line of ["+kept", "+four", "+fresh"]) assert.ok(reviewers[0].brief.includes(line), line);
  assert.doesNotMatch(reviewers[0].brief, /The team also asks|Approved plan/);
  assert.match(reviewers.at(-1).brief, /Findings to rule on[^]*F3[^]*stands, wrong/);
  assert.match((await agent.stop()).context, /next/, "only `next` ends it, so that the result is read");
  const report = await agent.next();
  assert.match(
    report,
    /F2 \(critical\) app.txt:4: Four is unlucky[^]*F1 \(important\)[^]*dismissed F3: It is on line 2/,
  );
  assert.match(report, /F4 critical, unsupported/);
  assert.doesNotMatch(report, /touch ran|is proven/);
  await box.assay(["receipt"]);
  assert.equal(box.git("for-each-ref", "refs/notes"), "");
});

Deno.test("an edit during a review is refused, and one through the shell puts the review out of date", async () => {
  await using s = await scene();
  const { box, agent } = s, write = { file_path: join(box.project, "app.txt"), content: "" };
  box.write(QUICK.work);
  await start(agent, "review", { base: "HEAD" });
  const reviewer = await agent.spawn();
  assert.match((await box.before("Write", write)).reason, /reviewers are reading.*abandon/);
  box.write({ "app.txt": "five\n" });
  await reviewer.report([finding("app.txt", "four")]);
  await reviewer.end();
  await agent.review();
  assert.match(await agent.next(), /out of date[^]*F1 \(critical\) app.txt:4/);
  assert.equal((await box.before("Write", write)).verdict, undefined);
});

Deno.test("a review runs beside an open chain and settles nothing for it; a waived one says so", async () => {
  await using chain = await openChain();
  await start(chain, "review");
  await panel(chain);
  assert.match(await chain.next(), /\(review\) on main is finished/);
  assert.match(await start(chain, "plan-review"), /Spawn/);
  assert.match((await chain.spawn()).brief, /It says four/);
  await chain.decide("waive", "review");
  assert.match(await chain.next(), /Verdict: none.\nThe review is incomplete/);
  assert.match(await chain.finish(), /is proven/);
});

const PLAN =
  "# Plan\r\n1. Add a login form to `src/web/form.js`.\r\n2. Store passwords in db/users.sql as they are.\r\n";

Deno.test("plan-review tailors its panel, grades quotes from the plan, and gives the verdict itself", async () => {
  const persona = (glob) => `---\npaths: ["${glob}"]\n---\nMind it.`;
  await using s = await scene({
    files: {
      "db/users.sql": "create table users;\n",
      ".assay/personas/dba.md": persona("db"),
      ".assay/personas/ios.md": persona("ios"),
    },
  });
  const { box, agent } = s;
  box.write({ "my plan.md": `\uFEFF${PLAN}` });
  await start(agent, "plan-review", { path: "my plan.md", aspects: ["rollout"] });
  const reviewers = await panel(agent, [
    finding("plan", "passwords in db/users.sql as they are", { severity: "important" }),
    finding("db/users.sql", "create table", { severity: "suggestion" }),
    finding("plan", "Drop the database"),
  ]);
  assert.deepEqual(
    reviewers.map(({ seat }) => seat),
    [
      "completeness",
      "feasibility",
      "testing",
      "sceptic",
      "rollout",
      "security",
      "interface",
      "data",
      "persona dba",
      "judge",
    ],
  );
  assert.match(reviewers[0].brief, /has to create them\n\nsrc\/web\/form.js\n/);
  assert.match(
    await agent.next(),
    /Verdict: go, with changes.\nF1 \(important\) plan:3[^]*F2 \(suggestion\) db\/users.sql:1/,
  );

  await start(agent, "plan-review", { path: "my plan.md" });
  await panel(agent, [finding("my plan.md", "as they are")]);
  box.write({ "my plan.md": "Something else" });
  assert.match(await agent.next(), /Verdict: revise[^]*edited during the review/);
});

Deno.test("plan-review refuses what is no plan, and reads nothing outside the worktree but plan mode's", async () => {
  await using s = await scene();
  const { box, agent } = s;
  box.write({ "notes.md": PLAN, ".claude/plans/idea.md": PLAN }, box.home);
  Deno.symlinkSync(join(box.home, "notes.md"), join(box.project, "link.md"));
  const cases = [
    [{}, /no plan to review/],
    [{ path: "../notes.md" }, /outside the worktree/],
    [{ path: "link.md" }, /outside the worktree/],
    [{ path: "absent.md" }, /not a text file/],
    [{ text: "word ".repeat(10_000) }, /the limit is 45000/],
    [{ text: PLAN, aspects: ["lenient"] }, /security/],
    [{ path: join(box.home, ".claude/plans/idea.md") }, /is open/],
  ];
  for (const [details, said] of cases) {
    assert.match((await agent.call("do", starting("plan-review", details))).text, said);
  }
});

Deno.test("plan-review leaves no aspect out of a plan in another language", async () => {
  await using s = await scene();
  await start(s.agent, "plan-review", { text: "Kennwörter in src/user_auth.py prüfen, dann die Spalte löschen." });
  const reviewers = await panel(s.agent);
  assert.ok(reviewers.some(({ seat }) => seat === "security"));
  assert.match(reviewers.at(-1).brief, /No seat has these.*\n- data: Is stored data safe/);
});

Deno.test("review leaves out what upstream has, when the fork's main line lags behind", async () => {
  await using s = await scene();
  const { box, agent } = s;
  for (const remote of ["origin", "upstream"]) {
    box.write({ [`${remote}.txt`]: "theirs\n" });
    box.commit();
    box.git("remote", "add", remote, join(box.home, remote));
    box.git("update-ref", `refs/remotes/${remote}/main`, "HEAD");
  }
  box.write(QUICK.work);
  await start(agent, "review");
  assert.doesNotMatch((await agent.spawn()).brief, /theirs/);
});
