import assert from "node:assert/strict";
import { join } from "node:path";
import { BUILDER, QUICK } from "../../support/chain.ts";
import { cite, MADE, offered, OLD, pass, started } from "./support.ts";

const refusal = async (agent, result) => {
  const { isError, text } = await agent.file(result);
  assert.ok(isError, text);
  return text;
};

Deno.test("a report is filed only when its evidence exists and suits its status", async () => {
  await using team = await started("team");
  const analyst = await team.seat(), honest = team.results.requirements;
  for (
    const [change, why] of [
      [{ evidence: [] }, /A pass needs `evidence`/],
      [{ evidence: [OLD, cite("app.txt", "nine")] }, /"nine" is not in app\.txt/],
      [{ evidence: [cite("../.gitconfig", "Test")] }, /is not in/],
      [{ evidence: [OLD, { claim: "It passes", run: "true" }] }, /Assay has not run `true`/],
      [{ evidence: ["Trust me"] }, /is neither/],
      [{ status: "pass_with_risks" }, /Name the `risks`/],
      [{ status: "blocked" }, /needs the `question`/],
      [{ question: "Which file?" }, /only with `blocked`/],
      [{ status: "fine" }, /status/],
      [{ criteria: [] }, /Give the `criteria`/],
    ]
  ) assert.match(await refusal(analyst, { ...honest, ...change }), why);
  await team.finish(analyst);

  const architect = await team.seat(), track = (name, ...paths) => ({ name, task: "Build", paths });
  assert.match(await refusal(architect, { ...team.results.design, checks: [] }), /no entry for criterion 1/);
  const tracks = [track("a", "src/"), track("b", "./SRC/b.js")];
  assert.match(await refusal(architect, { ...team.results.design, tracks }), /not independent/);
  await team.finish(architect);

  const [developer] = await team.seats(await team.until(/track all/));
  assert.match(await refusal(developer, pass(OLD)), /You have changed nothing/);
  team.box.write(QUICK.work);
  await team.finish(developer, pass(MADE));

  const keeper = await team.seat(),
    write = (name) => keeper.before("Write", { file_path: join(team.box.project, name) });
  assert.match((await write("app.txt")).reason, /no document/);
  assert.equal((await write("README.md")).verdict, undefined);
  team.box.write({ "app.txt": "four and more one\n", "README.md": "It says four.\n" });
  assert.match(await refusal(keeper, pass(OLD)), /Undo your edits to app\.txt/);
  team.box.write(QUICK.work);
  await team.finish(keeper);

  const judges = await team.seats(await team.until(/review, security, qa/));
  assert.match(await refusal(judges[2], pass(MADE)), /Cite a run/);
  for (const judge of judges) await team.finish(judge);
  const acceptor = await team.seat();
  assert.match(acceptor.brief, /Report of qa[^]*Assay ran `grep -q one app\.txt`/);
  assert.match(await refusal(acceptor, pass(MADE)), /No evidence is marked for criterion 1/);
  await team.finish(acceptor);
  assert.match(await team.until(), /is proven/);
});

Deno.test("a blocking question reaches the person word for word, and only they answer it", async () => {
  await using team = await started("team");
  const question = 'Do you mean "four" as a word,\n  or 4 as a digit?';
  await team.finish(await team.seat(), { status: "blocked", summary: "Unclear.", question });
  assert.ok((await team.next()).includes(question));
  assert.equal(await team.spawn(), undefined);
  assert.ok((await team.next({ submit: { revise: "The word" } })).includes(question));

  const asked = await team.call("decide", { action: "confirm", target: "question-1", reason: "The word, please" });
  assert.equal(asked.verdict, "ask");
  assert.ok(asked.reason.includes(question));
  const analyst = await team.seat();
  assert.ok(analyst.brief.includes(`Q: ${question}\nA: The word, please`));
  await team.finish(analyst, { status: "failure", summary: "The file is unreadable." });
  assert.match(await team.next(), /The file is unreadable[^]*question-2/);
  await team.decide("waive", "question-2");
  assert.match(await team.until(), /is waived/);
});

Deno.test("the person can send a draft back, and sees what the lead leaves out of it", async () => {
  await using team = await started("team");
  await team.until(/the gist/);
  const [analyst] = await team.seats(await team.next({ submit: { revise: "Five as well" } }));
  assert.match(analyst.brief, /sent back[^]*It says four[^]*Five as well/);
  await team.finish(analyst, pass(OLD, { criteria: ["It says five"] }));
  const plan = offered(await team.until(/the gist/), "plan");
  assert.equal(plan.criteria[0].text, "It says five");
  assert.match((await team.plan({ ...plan, ...QUICK.plan })).reason, /Drops or rewords 1 .*It says five/);
});

Deno.test("failures go to builders, a tree is never judged twice, and the person can overrule", async () => {
  await using team = await started("team");
  const { box } = team, [developer] = await team.seats(await team.until(/track all/));
  box.write({ "app.txt": "one\n4\n" });
  assert.match(await team.next(), /Agents are at work/);
  await team.finish(developer, pass(OLD));
  for (const attempt of [1, 2, 3]) {
    const repairer = await team.seat();
    assert.match(repairer.brief, /Your job\n\n`grep -q four app\.txt`: failed/);
    box.write({ "app.txt": `one\n${attempt}\n` });
    await team.finish(repairer, pass(OLD));
  }
  assert.match(await team.next(), /3 builders have not mended criterion-1/);
  assert.equal(await team.spawn({ subagent_type: BUILDER }), undefined);
  await team.decide("confirm", "criterion-1");
  const fourth = await team.seat();
  box.write(QUICK.work);
  await team.finish(fourth, pass(MADE));

  team.results.security = { status: "failure", summary: "Four leaks.", evidence: [MADE] };
  const [repairer] = await team.seats(await team.until());
  assert.match(repairer.brief, /Four leaks/);
  await team.finish(repairer, pass(MADE, { summary: "It is public." }));
  assert.match(await team.next(), /only the user can overrule it[^]*changed nothing: It is public/);
  await team.decide("waive", "security");
  assert.match(await team.until(), /is waived/);
});

Deno.test("an edit after the verdicts takes a builder, and is judged again", async () => {
  await using team = await started("team");
  const { box } = team;
  assert.match(await team.until(), /is proven/);
  assert.match((await box.before("Edit", { file_path: join(box.project, "app.txt") })).reason, /"submit":\{"task"/);
  const [developer] = await team.seats(await team.next({ submit: { task: "Add five" } }));
  assert.match(developer.brief, /Add five/);
  box.write({ "app.txt": "one\nfour\nfive\n" });
  await team.finish(developer, pass(MADE));
  assert.equal((await team.obligation("acceptance")).status, "unmet");
  assert.match(await team.until(), /is proven/);
});

Deno.test("a builder does not cover the lead's shell edit, and a person can call an edit their own", async () => {
  await using team = await started("team");
  const { box } = team, text = await team.until(/track all/);
  box.write({ "lead.txt": "mine\n", "person.txt": "mine\n" });
  const [developer] = await team.seats(text);
  box.write(QUICK.work);
  await team.finish(developer, pass(MADE));
  assert.match(await team.next(), /Next: lead\.txt, person\.txt changed, and no builder did it/);
  Deno.removeSync(join(box.project, "lead.txt"));
  assert.match(await team.next(), /Next: person\.txt changed/);
  assert.match((await team.decide("confirm", "authorship")).reason, /ask for them\?[^]*person\.txt/);
  assert.match(await team.until(), /is proven[^]*authorship: a person answers for the edits to person\.txt/);
});

Deno.test("a builder that dies with its session leaves work that the next one takes up", async () => {
  await using team = await started("team");
  await team.seats(await team.until(/track all/));
  team.box.write({ "app.txt": "one\nfo" });
  await team.hook("SessionEnd", { reason: "other" });
  await team.box.assay(["stop"]);
  assert.match(await team.until(), /is proven/);
});

Deno.test("under strict TDD a builder writes the failing test before any track begins", async () => {
  const plan = { ...QUICK.plan, criteria: [{ text: "It says four", check: "sh test/four.test.sh" }] };
  await using team = await started("team", { plan, config: { strictTdd: true } });
  const [tester] = await team.seats(await team.until());
  assert.match(tester.brief, /write a failing test first/);
  team.box.write({ "test/four.test.sh": "grep -q four app.txt\n" });
  await team.finish(tester, pass(OLD));
  assert.match(await team.until(), /is proven[^]*✓ tdd/);
});

Deno.test("briefs name the tools that are present, and guidance never reaches a verdict", async () => {
  const guidance = [{ skill: "terse", for: ["implementation"], text: "Write short lines" }];
  await using team = await started("team", { details: { guidance }, programs: ["ast-grep"] });
  const [developer] = await team.seats(await team.until(/track all/));
  assert.match(developer.brief, /- Structural search: `ast-grep run[^]*From terse:\n```\nWrite short lines/);
  team.box.write(QUICK.work);
  await team.finish(developer, pass(MADE));
  for (const { brief } of await team.seats(await team.until(/review, security, qa/))) {
    assert.match(brief, /- Text search: Grep/);
    assert.doesNotMatch(brief, /short lines/);
  }
  await team.decide("abandon");
  const start = async (input) => (await team.do("start", { flow: "team", request: "More", ...input })).text;
  assert.match(await start({ details: { guidance: [{ ...guidance[0], for: ["qa"] }] } }), /never a verdict/);
  assert.match(await start({ request: " " }), /Ask the user what to build/);
  assert.match(await start({ details: { from: "nope" } }), /no discovery "nope"/);
});

Deno.test("a panel's critical finding goes to a builder, and the receipt of the mended work verifies", async () => {
  await using team = await started("team");
  const { box } = team, finding = { ...MADE, severity: "critical", claim: "Five is missing" };
  await team.until(/prompt "Review"/);
  await team.review(({ seat }) => seat === "general" && { findings: [finding] });
  const repairer = await team.seat();
  assert.match(repairer.brief, /F1 \(critical\).*Five is missing/);
  box.write({ "app.txt": "one\nfour\nfive\n" });
  await team.finish(repairer, pass(MADE));
  await team.next();
  await team.review(() => ({ verdicts: [{ id: "F1", verdict: "fixed" }] }));
  assert.match(await team.until(), /is proven/);
  box.commit();
  const verified = await box.assay(["verify"]);
  assert.equal(verified.code, 0, verified.stdout + verified.stderr);
});
