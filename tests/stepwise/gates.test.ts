import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { session } from "../support/chain.ts";
import { callIn, CLAIM, COVERED, DRAFT, lead, LIB, LOUD, SOUND, STEPS, TASK } from "./support.ts";

const { steps: _, ...PLAN } = DRAFT;

Deno.test("no plan is put to the person before the task, the research and the critic", async () => {
  await using it = await lead();
  const refusal = async (plan = PLAN) => (await it.plan({ ...plan, flow: "stepwise" })).reason;
  assert.match(await refusal(), /begins with a task/);
  await it.start("stepwise");
  assert.match(await it.next(), /Interview the user[^]*Make it shout/);
  assert.match(await it.submit({ task: { ...TASK, interview: [{ question: "How loud?" }] } }), /interview\[0\].answer/);
  await it.submit({ task: TASK, plan: DRAFT });
  assert.match(await refusal(), /task is unmet/);
  assert.match((await it.decide("confirm", "task")).reason, /Goal: Shout[^]*2\. The parting is loud/);
  await it.next();
  assert.match(await refusal(), /research-1 is unmet/);
  await it.seat(COVERED);
  assert.match(await refusal(), /critic is unmet/);

  const critic = await it.seat({ blocking: ["Step 2 forgets the empty name"] });
  assert.match(critic.brief, /The greeting is here[^]*### Step 2: Make part loud/);
  assert.match(critic.next, /rejected:\n- Step 2 forgets/);
  assert.match(await it.submit({ plan: DRAFT }), /rejected/, "the same plan gets no second critic");
  await it.submit({ plan: { risks: ["An empty name"] } });
  const second = await it.seat(SOUND);
  assert.match(second.brief, /Blocked the last draft[^]*forgets the empty name/);
  assert.match(await refusal({ ...PLAN, suite: "true" }), /not the plan that the critic saw/);

  it.box.write({ "lib.sh": LOUD });
  assert.match((await it.edit("lib.sh")).reason, /no code changes before the user has approved/);
  assert.match(await refusal(), /untouched is unmet/);
  const [, source] = (await it.next()).match(/lib.sh was modified outside any step[^]*(--source=\w+)/);
  it.box.git("restore", source, "--", "lib.sh");
  assert.match((await it.plan(callIn(second.next))).reason, /Step 1: Make greet loud \(lib.sh, test\/greet.sh\)/);
  assert.match(await it.next(), /Spawn 1 builder \(implementer 1\)/);
});

Deno.test("a plan is refused with all of its faults", async () => {
  await using it = await lead({ files: { "lib.sh": LIB, ".gitignore": "out/\n" } });
  await it.confirmed();
  const modify = (anchor, path = "lib.sh") => ({ path, action: "modify", anchor, change: "x" });
  const told = await it.submit({
    plan: {
      ...DRAFT,
      criteria: [DRAFT.criteria[0], { text: "Something easier" }],
      steps: [
        { ...STEPS[0], files: [modify("echo"), modify("nowhere"), modify("x", "gone.sh")] },
        { ...STEPS[1], covers: [3], tests: ["lib2.sh", "out/test/a.sh"], checks: [] },
        { title: "Own tests", files: [{ path: "test/own.sh", action: "create", change: "x" }], checks: ["true"] },
      ],
    },
  });
  const faults = [
    "criterion is missing: The parting is loud",
    "No step covers criterion 2",
    "occurs more than once (lines 2 and 6)",
    '"nowhere" is not in the file',
    "gone.sh: there is no such file",
    "there is no criterion 3",
    "lib2.sh is not a test file",
    "it has no check",
    'Step 3: it has no `tests`, so name some or say why in "untested"',
    "test/own.sh is the test writer's",
    "git ignores out/test/a.sh",
  ];
  for (const fault of faults) assert.ok(told.includes(fault), `${fault}\n${told}`);
  const outside = { ...DRAFT, steps: [{ ...STEPS[0], files: [modify("x", "../lib.sh")] }] };
  assert.match(await it.submit({ plan: outside }), /outside the worktree/);
});

Deno.test("research needs real quotes, and goes on in another session from where it stopped", async () => {
  await using it = await lead();
  await it.confirmed();
  const invented = { ...CLAIM, claim: "There is a volume knob", quote: "VOLUME=11" }, first = await it.spawn();
  assert.match((await first.file({ status: "covered", claims: [invented] })).text, /not covered without/);
  const partial = { status: "partial", resumeAt: "the function part", claims: [{ ...CLAIM, line: 6 }, invented] };
  assert.match((await first.file(partial)).text, /"VOLUME=11" is not in lib.sh/);
  await first.end();
  await it.hook("SessionEnd", { reason: "other" });
  await it.box.assay(["stop"]);
  assert.match(
    (await it.box.assay(["stepwise", "status"])).stdout,
    /library: partial, 1 quote; goes on at the function/,
  );

  await using later = await session(it.box, { session_id: "session-2" });
  assert.match(await later.next(), /researcher of library/);
  const { brief } = await later.spawn();
  assert.match(brief, /lib.sh:1, moved[^]*Go on from here\n\nthe function part/);
  assert.doesNotMatch(brief, /volume knob/);
});

Deno.test("imported notes are graded like research, and the export starts another chain", async () => {
  const notes = '\uFEFF# Notes\r\n\r\n- It greets: `lib.sh:2` `echo "hello $1"`\r\n- It parts (lib.sh:5)\r\n' +
    "  ```sh\r\n  part() {\r\n  ```\r\n- It sings `lib.sh:9` `sing() {`\r\n";
  await using it = await lead({ files: { "lib.sh": LIB, "my nötes.MD": notes, ".env": "A=1\n" } });
  await it.confirmed();
  assert.match(await it.submit({ notes: { area: "library", file: ".env" } }), /not the right kind of file/);
  assert.match(await it.submit({ notes: { area: "library", text: "Trust me." } }), /cite nothing/);
  assert.match(await it.submit({ notes: { area: "library", text: "`lib.sh:1` `sing`" } }), /0 of 1[^]*researcher of/);
  assert.match(await it.submit({ notes: { area: "Library", file: "my nötes.MD" } }), /2 of 3 quotes[^]*Plan the work/);
  await it.submit({ plan: DRAFT });

  assert.match((await it.do("stepwise", { action: "export", folder: "../out" })).text, /outside the worktree/);
  const [, json, markdown] = (await it.do("stepwise", { action: "export", folder: "docs" })).text.match(
    /Wrote (\S+) and (\S+)\./,
  );
  assert.match(readFileSync(markdown, "utf8"), /^# Shout[^]*It greets[^]*### Step 2: Make part loud/);
  assert.match(await it.next(), /\(critic\)/, "the export is no edit");
  const { files } = await it.box.json(["stepwise", "export", "--out", `${it.box.home}/out`]);
  assert.deepEqual(JSON.parse(readFileSync(files[0], "utf8")).plan, JSON.parse(readFileSync(json, "utf8")).plan);

  await it.decide("abandon");
  it.box.write({ "lib.sh": LIB.replace("part()", "leave()") });
  await it.start("stepwise", { from: json });
  assert.match(await it.next(), /no longer fits[^]*"part\(\) \{" is not in the file[^]*"confirm","target":"task"/);
});

Deno.test("a person can waive every gate, and the chain then ends as waived", async () => {
  await using it = await lead();
  await it.start("stepwise");
  for (const gate of ["task", "plan"]) await it.decide("waive", gate);
  assert.match(await it.next(), /has waived the steps/);
  await it.plan({ title: "Shout", criteria: [{ text: "Loud", check: "grep -q HELLO lib.sh" }] });
  assert.equal((await it.edit("lib.sh")).verdict, undefined);
  it.box.write({ "lib.sh": LOUD });
  assert.match(await it.finish(), /is waived/);
});
