import assert from "node:assert/strict";
import { OWASP_IDS } from "../../src/tracker/vocabulary.ts";
import { QUICK } from "../support/chain.ts";
import { succeeds, tracked, unmet } from "./support.ts";

const CODE = { "src/export.js": "export function toCsv(rows) {}\n", "test/export.test.js": "toCsv([['a']]);\n" };
const cite = (path, quote) => ({ claim: "It does this", path, quote });
const CSV = cite("src/export.js", "function toCsv(rows)");
const ALL_OK = { owasp: Object.fromEntries(OWASP_IDS.map((id) => [id, "ok"])) };

Deno.test("a ghost scan keeps only candidates that quote real source, and tracks those that the person picks", async () => {
  await using project = await tracked("title: Four\nbacklog: true\n", CODE);
  const { box, agent } = project;
  const { text } = await agent.do("ghost-scan", {
    candidates: [
      { title: "CSV", claims: [CSV, cite("test/export.test.js", "toCsv([['a']])"), cite("app.txt", "writes a file")] },
      { title: "PDF", claims: [cite("src/pdf.js", "function toPdf(rows)"), cite("src/export.js", "{")] },
      { title: "four", claims: [CSV] },
      { title: "Rows", claims: [CSV] },
    ],
  });
  assert.match(
    text,
    /1\. CSV \(src\/export.js; 2 of 3.*\n2\. Rows.*\nDropped: "PDF" quotes no.*\nDropped: "four" is tracked/,
  );
  assert.match((await agent.do("ghost-pick", { numbers: [1, 2] }, { approve: false })).reason, /Track 2 features/);
  assert.equal((await agent.do("ghost-pick", { numbers: [3] })).verdict, "deny");
  await succeeds(box, "feature", "pick", "1");
  assert.equal((await box.json(["feature", "list"])).features.length, 2);
  assert.deepEqual((await project.show("csv")).files, {
    sources: ["src/export.js"],
    tests: ["test/export.test.js"],
    docs: [],
  });
  assert.deepEqual(await unmet(box), ["proof", "acceptance"]);
  box.git("tag", "v1");
  assert.equal((await project.show("csv")).status, "released");
  assert.deepEqual(await unmet(box), []);
});

Deno.test("a doc is linked only once its claims are found in the feature's code", async () => {
  await using project = await tracked("title: Four\nsources: src\n", CODE);
  const document = async (...claims) =>
    (await project.agent.do("document", { feature: "four", path: "csv.md", claims })).text;
  assert.match(await document(CSV), /Write csv.md first/);
  project.box.write({ "csv.md": "It exports rows as CSV.\n" });
  assert.match(await document(CSV, cite("src/export.js", "function toPdf")), /toPdf" is not in/);
  assert.match(await document(cite("test/export.test.js", "toCsv([['a']])")), /No claim quotes a source/);
  assert.deepEqual((await project.show()).docs, []);
  await document(CSV);
  assert.deepEqual((await project.show()).docs, ["csv.md"]);
});

Deno.test("a security review comes from a seat or a person, and a rejection outlasts a second opinion", async () => {
  await using project = await tracked("title: Four\nsources: src\nsecurity: {classification: confidential}\n", CODE);
  const { box, agent } = project, isReviewed = async () => !(await unmet(box)).includes("security");
  async function review(findings) {
    await agent.do("start", { flow: "security-review", details: { feature: "four", paths: [] } });
    await agent.next();
    assert.equal((await agent.call("report", { findings: [], result: ALL_OK })).verdict, "deny");
    const seat = await agent.spawn();
    assert.match(seat.brief, /confidential[^]*- src\/export.js/);
    assert.match((await seat.file({ owasp: { a01: "ok" } })).text, /Answer a02/);
    await seat.file({ ...ALL_OK, threats: [{ stride: "Tampering", threat: "Formulas in cells" }] }, findings);
    await seat.end();
    return await agent.next();
  }
  assert.equal(await isReviewed(), false);
  assert.match(await review([{ ...cite("src/export.js", "eval(rows)"), severity: "critical" }]), /four: approved/);
  assert.equal(await isReviewed(), true);
  assert.match(await succeeds(box, "feature", "show", "four"), /tampering: Formulas in cells/);
  await succeeds(box, "feature", "edit", "four", "--source", "app.txt");
  assert.equal(await isReviewed(), false);
  assert.match(await review([{ ...CSV, severity: "important" }]), /four: rejected/);
  await succeeds(box, "feature", "edit", "four", "--test", "test");
  await review([]);
  assert.equal(await isReviewed(), false);
  await succeeds(box, "feature", "review", "four", "approved");
  assert.equal(await isReviewed(), true);
  box.write({ "src/export.js": "export const toCsv = eval;\n" });
  assert.equal(await isReviewed(), false);
});

Deno.test("the pilot hands over one step after a yes, and leaves acceptance to the person", async () => {
  await using project = await tracked();
  const { box, agent } = project, pilot = (input) => agent.do("pilot", { feature: "four", ...input });
  assert.match((await pilot()).text, /Next step: implement four/);
  const taken = await pilot({ take: true });
  assert.match(taken.reason, /Take the step "implement" for four/);
  assert.match(taken.text, /^Implement this feature: four/);
  await project.prove(QUICK.work);
  assert.match((await pilot({ take: true })).text, /the user's\. four: nobody has accepted/);
  await succeeds(box, "feature", "accept", "four");
  assert.match((await pilot()).text, /Nothing is left/);
});
