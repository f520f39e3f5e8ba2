import assert from "node:assert/strict";
import { join } from "node:path";
import { OWASP_IDS } from "../../src/tracker/vocabulary.ts";
import { withRemote } from "../receipt/support.ts";
import { CODE, PLAN, PROJECT } from "../support/chain.ts";
import { following, implementing } from "../support/implementer.ts";
import { assayCall, call } from "../support/model.ts";
import { project } from "../support/played.ts";
import { colleague, succeeds, unmet } from "./support.ts";

const doing = (operation, input) => assayCall("do", { operation, input });

Deno.test("through the real client a feature is bootstrapped, proven, accepted and ready, until its source changes", async () => {
  await using played = await project({ files: { ...PROJECT, "VISION.md": "# Sums\n\nUsers double numbers.\n" } });
  const { box, claude } = played, remote = join(box.home, "remote.git");
  withRemote(box);
  let key;
  await claude.say("/assay:bootstrap VISION.md", function* () {
    const heard = yield doing("track", {
      product: { name: "Sums", vision: "VISION.md", tiers: ["free", "pro"] },
      features: [{ title: "Doubling", tier: "pro", criteria: [PLAN.criteria[0].text] }],
      journeys: [{ title: "First sum", type: "critical", steps: [{ feature: "Doubling" }] }],
    });
    key = heard.match(/Added (doubling-\w+)/)[1];
    return "Tracked.";
  });
  assert.match(JSON.stringify(claude.questions), /Add 1 feature: Doubling/);
  assert.deepEqual(await unmet(box), ["proof", "acceptance", "journey"]);

  const turn = await claude.say(`/assay:implement ${key}`, function* () {
    assert.match(yield doing("implement", { feature: key }), /word for word:\n- "double\(n\) is twice n"/);
    yield* implementing(box, { plan: { ...PLAN, feature: key } });
    yield* following();
    yield call("Bash", { command: "git add -A && git commit -qm 'Add double' && git push -q origin main" });
    assert.match(yield call("Bash", { command: `assay feature accept ${key}` }), /a person's command/);
    const file_path = join(box.project, ".assay/features/other.yaml");
    assert.match(yield call("Write", { file_path, content: "title: Other\n" }), /only through Assay/);
    return "It is proven and committed.";
  });
  assert.match(turn.notices, new RegExp(`version 1 of "Add double" waits.*/features/${key}`));
  assert.deepEqual(await unmet(box), ["acceptance"]);
  await succeeds(box, "verify");

  assert.match(await succeeds(box, "feature", "accept", key), /Accepted version 1.*\nPushed/);
  assert.deepEqual(await unmet(box), []);
  await using other = colleague(box, remote, "--depth=1");
  const check = ["release", "check"];
  assert.deepEqual(await other.assay(check), await box.assay(check));
  assert.deepEqual(await other.json(["feature", "show", key]), await box.json(["feature", "show", key]));
  await succeeds(other, "verify", "--command", PLAN.suite);

  box.write({ "src/math.js": CODE["src/math.js"].replace("n * 2", "n + n") });
  assert.deepEqual(await unmet(box), ["proof", "acceptance", "journey"]);
  box.commit();
  box.git("push", "-q", "origin", "main");
  other.git("pull", "-q");
  assert.deepEqual(await unmet(other), ["proof", "acceptance", "journey"]);
  assert.deepEqual(await other.assay(check), await box.assay(check));
});

Deno.test("through the real client a ghost scan finds a feature, and a seat reviews its security", async () => {
  const owasp = Object.fromEntries(OWASP_IDS.map((id) => [id, "n/a"]));
  const persona = () => [assayCall("report", { findings: [], result: { owasp } }), "Filed."];
  await using played = await project({ persona });
  const { box, claude } = played;
  await claude.say("/assay:ghost-scan", [
    doing("ghost-scan", {
      candidates: [{ title: "Adding", claims: [{ claim: "It adds", path: "src/math.js", quote: "(a, b) => a + b" }] }],
    }),
    doing("ghost-pick", { numbers: [1] }),
    "Tracked.",
  ]);
  assert.match(JSON.stringify(claude.questions), /Track 1 feature/);
  await claude.say("/assay:security-review adding", function* () {
    yield doing("track", { features: [{ edit: "adding", security: { classification: "restricted" } }] });
    yield doing("start", { flow: "security-review", details: { feature: "adding" } });
    return yield* following();
  });
  const { checklist } = await box.json(["feature", "show", "adding"]);
  assert.match(checklist.find(({ id }) => id === "security").detail, /^approved by the security seat/);
});
