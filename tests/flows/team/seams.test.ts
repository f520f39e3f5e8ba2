// What happens between flows: a chain that is dropped, started beside another, or picked up by a later session.
import assert from "node:assert/strict";
import { join } from "node:path";
import { openChain, QUICK, session } from "../../support/chain.ts";
import { cite, MADE, OLD, pass, started } from "./support.ts";

const edit = (box) => ({ file_path: join(box.project, "app.txt"), content: "" });
const DISCOVER = { flow: "discover", request: "Should it say five?" };
const FOUND = pass(OLD, { criteria: ["It says five"] });
const OTHER = { title: "Say five", criteria: [{ text: "It says five", check: "grep -q five app.txt" }] };

Deno.test("the journal and the briefs have the request as the person typed it", async () => {
  await using chain = await openChain();
  await chain.decide("abandon");
  for (const prompt of ["Hello", "/assay:discover Add five, never six", "<task-notification>", "In words"]) {
    await chain.prompt(prompt);
  }
  await chain.do("start", { flow: "discover", request: "Add numbers" });
  await chain.next();
  assert.match((await chain.spawn()).brief, /Add numbers\s+The user's own words:\nAdd five, never six\nIn words/);
  await chain.prompt("Yes"), await chain.prompt("Yes");
  const said = (await chain.box.json(["journal"])).entries.filter(({ by }) => by === "person").map(({ text }) => text);
  assert.deepEqual(said, ["/assay:discover Add five, never six", "In words", "Yes", "Yes"]);
});

Deno.test("a team that was started and dropped holds no later work, and gives way to another plan", async () => {
  await using team = await started("team");
  const { box } = team, { id } = await team.status();
  assert.match((await team.stop()).context, /this turn goes on/);
  assert.doesNotMatch((await team.hook("SessionStart", { source: "compact" })).context, /approved|Criteria/);
  await team.prompt("Never mind. Fix the typo.");
  assert.match((await box.before("Write", edit(box))).reason, /other work, call `decide` with \{"action":"pause"\}/);
  box.write({ "notes.txt": "By the shell\n" });
  const stop = await team.stop();
  assert.equal(stop.context, undefined);
  assert.match(stop.notice, /no approved plan/);
  await team.prompt("Build something else");
  assert.match((await team.plan(OTHER)).reason, /^Approve Assay's plan[^]*Abandons the unfinished "Add four"/);
  assert.notEqual((await team.status()).id, id);
});

Deno.test("a plan that the person declines is not pressed on them, and cannot be waived into a verdict", async () => {
  await using bug = await started("fix-bug");
  await bug.plan({ ...QUICK.plan, flow: "fix-bug" }, { approve: false });
  assert.equal((await bug.stop()).context, undefined);
  assert.match((await bug.decide("waive", "plan")).reason, /nothing to prove/);
});

Deno.test("an unfinished aside has no say in later work, and dropping it does not wake the chain behind", async () => {
  await using chain = await openChain();
  const { box } = chain;
  await chain.do("start", DISCOVER);
  assert.equal((await box.before("Write", edit(box))).verdict, "deny");
  await chain.prompt("Something else");
  assert.equal((await box.before("Write", edit(box))).verdict, undefined);
  assert.match((await chain.decide("pause")).reason, /Should it say five/);
  assert.equal((await chain.stop()).context, undefined);
  assert.match((await chain.decide("pause")).reason, /Add four/);
});

Deno.test("an aside's agents keep the chain behind it from holding, and its outcome waits for `next`", async () => {
  await using chain = await openChain();
  await chain.do("start", DISCOVER);
  await chain.next();
  const analyst = await chain.spawn();
  assert.equal((await chain.stop({ background_tasks: [analyst.task] })).context, undefined);
  await analyst.file(FOUND), await analyst.end();
  assert.equal((await chain.status()).flow, "discover");
  assert.match((await chain.stop()).context, /Should it say five[^\n]*Call Assay's `next`/);
  assert.match(await chain.next(), /is finished[^]*1\. It says five/);
  assert.match(await chain.next(), /Spawn \d reviewer/);
});

Deno.test("another session's aside neither blocks a chain nor is ended by one", async () => {
  await using chain = await openChain();
  await using other = await session(chain.box, { session_id: "other" });
  await other.do("start", DISCOVER);
  await other.next();
  const analyst = await other.spawn();
  assert.match(await chain.next(), /prompt "Review"/);
  await chain.plan(QUICK.plan);
  assert.equal((await analyst.file(FOUND)).isError, false);
  await analyst.end();
  assert.match(await other.next(), /1\. It says five/);
});

Deno.test("`start` sheds neither an edit after the verdict nor a standing finding", async () => {
  await using chain = await openChain();
  const start = () => chain.do("start", { flow: "fix-bug", request: "It is wrong" });
  assert.match(await chain.finish(), /is proven/);
  chain.box.write({ "app.txt": `${QUICK.work["app.txt"]}oops\n` });
  await chain.next();
  await chain.review(() => ({ findings: [{ ...cite("app.txt", "oops"), severity: "critical" }] }));
  assert.match((await start()).text, /is open here/);
  await chain.decide("abandon");
  await start();
  assert.deepEqual((await chain.status()).findings.map(({ fate }) => fate), ["standing"]);
  assert.match((await chain.plan({ ...OTHER, flow: "fix-bug" })).reason, /1 critical finding standing/);
});

Deno.test("a hold names no spawn that would be refused, and a seat's question is shown, not held", async () => {
  await using team = await started("team");
  await team.finish(await team.seat());
  assert.match((await team.stop()).context, /Call Assay's `next`/);
  const question = "Choose: a digit, or a word.";
  await team.finish(await team.seat(), { status: "blocked", summary: "Unclear", question });
  assert.ok((await team.stop()).context.includes(question));
  await team.next();
  assert.ok((await team.stop({ last_assistant_message: "It has a question." })).notice.includes(question));
  const answer = `${"A word. ".repeat(500)}Really.`;
  await team.call("decide", { action: "confirm", reason: answer });
  assert.ok((await team.seat()).brief.includes(answer));
});

Deno.test("a builder is stopped when its chain ends, and dismissed when the chain turns to another flow", async () => {
  await using team = await started("team");
  const [builder] = await team.seats(await team.until(/track all/)), { box } = team;
  assert.match((await team.do("start", DISCOVER)).text, /A builder of "Add four" is changing these files/);
  await team.plan({ ...QUICK.plan, flow: "build" });
  assert.match((await builder.file(pass(MADE))).text, /no open review seat/);
  await team.decide("abandon");
  assert.match((await builder.before("Write", edit(box))).reason, /your chain has ended/);
  assert.match((await builder.before("Bash", { command: "make" })).reason, /your chain has ended/);
});

Deno.test("a team's background agents keep their seats through a restart and `/clear`", async () => {
  await using team = await started("team");
  const { box } = team, [builder] = await team.seats(await team.until(/track all/));
  assert.equal((await team.stop({ background_tasks: [builder.task] })).context, undefined);
  await box.assay(["stop"]);
  await using cleared = await session(box, { session_id: "cleared" });
  await team.hook("SessionEnd", { reason: "clear" });
  await cleared.hook("SessionStart", { source: "clear" });
  assert.equal((await builder.before("Write", edit(box))).verdict, undefined);
  box.write(QUICK.work);
  await team.finish(builder, pass(MADE));
  await cleared.stop();
  assert.match(await cleared.next(), /Spawn 1 builder \(knowledge\)/);
});
