// From the approval to the pull request.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { QUICK, session } from "../support/chain.ts";
import { addressOf, untilGone } from "../support/daemon.ts";
import { autopilotTest as test, BRANCH } from "../support/forge-chain.ts";
import { FORGES } from "../support/forge.ts";
import { fakeSecret } from "../support/secrets.ts";

const READY = /is proven[^]*is ready for a person to review and merge/;
const TEMPLATE = "\ufeff## Why\r\n<!--\r\n# Not this\r\n-->\r\n\r\n## Checklist\r\n- [ ] I signed the agreement\r\n";
const TEMPLATES = { github: ".github/PULL_REQUEST_TEMPLATE.md", gitlab: ".gitlab/merge_request_templates/Default.md" };
const OPENS = /^POST .*\/(pulls|merge_requests)$/;
const SECRET = fakeSecret("vercel-token");

for (const kind of FORGES) {
  const files = { [TEMPLATES[kind]]: TEMPLATE };
  test(kind, "from a fork's default branch, it fills in the template", { files }, async ({ box, forge, me, begin }) => {
    box.git("remote", "rename", "origin", "upstream");
    forge.addRepository("me/app", "origin");
    const main = forge.tip("main");
    forge.login("");
    await me.plan({ ...QUICK.plan, flow: "autopilot" });
    assert.match(await me.next(), /Blocked.*not logged in.*auth login/);
    forge.login();
    assert.match(await begin(), new RegExp(`pushes to origin ${BRANCH} .* into ${kind}.test/acme/app main`));
    assert.match(await me.finish(), /template.*\["Why","Checklist"\]/);
    assert.match(await me.next({ submit: { sections: { What: "x" } } }), /"What" is not one of the headings/);
    assert.match(await me.next({ submit: { sections: { Why: "/merge\nAsk @all <!--" } } }), READY);

    const [pull] = forge.pulls;
    assert.deepEqual([forge.pulls.length, pull.state, pull.repository, pull.base], [1, "open", "me/app", "main"]);
    assert.match(pull.body, /^## Why\n\n\\\/merge\n\nAsk `@all` \\<!--\n[^]*- \[ \] I signed[^]*\*\*Proven\*\*/);
    assert.match(pull.body, /no check ran on \w+, so CI shows nothing/);
    assert.deepEqual([forge.tip("main"), forge.tip("main", "me/app"), box.git("rev-parse", "main")], [
      main,
      main,
      main,
    ]);
    assert.equal(forge.tip(BRANCH, "me/app"), box.git("rev-parse", "HEAD"));
    box.git("clone", "-q", "-b", BRANCH, forge.repositories.get("me/app"), `${box.home}/other`);
    assert.match((await box.assay(["verify"], { cwd: `${box.home}/other` })).stdout, /is verified/);
    await me.stop();
    assert.equal((await me.status()).delivered, true);
  });

  test(kind, "a kill before or after the request is opened leaves one", {}, async ({ box, forge, me, begin }) => {
    await begin();
    await me.next();
    await me.review();
    for (const arrives of [false, true]) {
      const { pid } = addressOf(box);
      forge.intercept = async (line, proceed) => {
        if (!OPENS.test(line)) return;
        if (arrives) await proceed();
        Deno.kill(pid, "SIGKILL");
        return new Response("", { status: 502 });
      };
      await me.next({ note: "Nothing to add." });
      await untilGone(pid);
      assert.deepEqual([forge.tip(BRANCH), forge.pulls.length], [box.git("rev-parse", "HEAD"), Number(arrives)]);
      assert.equal((await me.status()).delivered, false);
    }
    await me.hook("SessionEnd", { reason: "other" });
    await using later = await session(box, { session_id: "session-2" });
    assert.match(await later.next(), READY);
    assert.deepEqual([forge.pulls.length, box.git("rev-list", "--count", "main..HEAD")], [1, "1"]);
  });

  test(kind, "an open request is taken up, past a rate limit", {}, async ({ box, forge, me, begin }) => {
    box.git("switch", "-qc", "topic");
    box.git("push", "-q", "origin", "topic");
    const old = { branch: "topic", createdAt: "2020-01-01T00:00:00Z" };
    const pull = forge.addPull({ ...old, body: "My own words" });
    for (const state of ["closed", "merged"]) forge.addPull({ ...old, state });
    forge.pageSize = 1;
    assert.match(await begin(), /pushes to origin topic/);
    forge.intercept = () => forge.rateLimited(3600);
    assert.match(await me.finish(), /Blocked.*rate limit/);
    assert.match((await me.obligation("push")).detail, /rate limit/);
    assert.match((await me.stop({ last_assistant_message: "Shall I go on?" })).notice, /not delivered yet/);
    forge.intercept = () => undefined;
    assert.match(await me.next(), READY);
    assert.equal(forge.pulls.length, 3);
    assert.match(pull.body, /^My own words\n\n<!-- assay:receipt -->/);
    assert.equal(pull.body.match(/## Assay receipt/g).length, 1);
  });
}

test("github", "routes that it must not take are refused", {}, async ({ box, forge, me, plan }) => {
  const refusal = async (...input) => (await plan(...input)).reason;
  assert.match(await refusal({ branch: "main" }), /never pushes to main/);
  assert.match(await refusal({ branch: "a:main" }), /not a name that git takes/);
  assert.match(await refusal({ remote: "elsewhere" }), /no remote "elsewhere".*origin/);
  assert.match(await refusal({ suiteInCi: ["test"] }, { suite: undefined }), /give the `suite`/);
  box.git("remote", "add", "disk", box.home);
  assert.match(await refusal({ remote: "disk" }), /not recognisably on GitHub or GitLab/);
  assert.equal(await me.status(), null);

  box.git("branch", BRANCH);
  box.commit("Unpushed");
  box.write({ "app.txt": "one\n" });
  assert.match((await plan()).reason, /assay\/add-four-2 .*edits go along: app.txt. 1 unpushed commit goes along/);
  forge.git("symbolic-ref", "HEAD", `refs/heads/${BRANCH}-2`);
  assert.match(await me.next(), /is the default branch of acme\/app/);
});

test("github", "the user's hooks run, and only the proven tree is pushed", {}, async ({ box, forge, me, begin }) => {
  await begin();
  box.write({ "pre-commit": "#!/bin/sh\necho 'lint says no'; exit 1\n" }, `${box.project}/.git/hooks`);
  assert.match(await me.finish(), /hook refused the commit[^]*lint says no/);
  box.write({
    "pre-commit": "#!/bin/sh\necho formatted >>app.txt; git add app.txt\n",
    "pre-push": "#!/bin/sh\necho 'not today'; exit 1\n",
  }, `${box.project}/.git/hooks`);
  assert.match(await me.next(), /Spawn \d/);
  assert.match(await me.finish(), /hook refused the push[^]*not today/);
  assert.equal(forge.tip(BRANCH), undefined);
  rmSync(`${box.project}/.git/hooks/pre-push`);
  assert.match(await me.next(), READY);
  assert.equal(forge.git("rev-parse", `${BRANCH}^{tree}`), (await me.status()).tree);
  assert.equal(box.git("status", "--short", "--branch"), `## ${BRANCH}...origin/${BRANCH}`);
});

test("github", "a credential is neither committed nor pushed", {}, async ({ box, forge, begin, revise }) => {
  await begin();
  assert.match(await revise(`token = "${SECRET}"`), /does not commit this.*credential/);
  box.commit("Behind its back");
  const text = await revise("clean");
  assert.match(text, /does not push this.*credential/);
  assert.ok(!text.includes(SECRET));
  assert.equal(forge.tip(BRANCH), undefined);
});

test("github", "a remote that moved is merged by the model, not forced", {}, async (scene) => {
  const { box, forge, me, begin, pushElsewhere } = scene;
  await begin();
  box.git("push", "-q", "origin", BRANCH);
  const theirs = pushElsewhere(BRANCH, { "theirs.txt": "Theirs\n" });
  const [, pull] = (await me.finish()).match(/has commits that this branch lacks. Run `git (.*?)`/);
  assert.equal(forge.tip(BRANCH), theirs);
  box.git(...pull.split(" "));
  forge.intercept = (line) => void (OPENS.test(line) && pushElsewhere(BRANCH));
  assert.match(await me.finish(), /someone else has pushed/);
  box.git(...pull.split(" "));
  assert.match(await me.next(), READY);
  assert.equal(forge.git("show", `${BRANCH}:theirs.txt`), "Theirs");
});

test("gitlab", "a closed or merged request gets no second one unasked", {}, async (scene) => {
  const { forge, me, begin, plan, revise } = scene;
  await begin();
  forge.ci = () => [{ name: "test", state: "failed" }];
  await me.finish();
  const [pull] = forge.pulls, pushed = forge.tip(BRANCH);
  pull.state = "closed";
  assert.match(await me.next(), /Blocked.*has been closed/);
  pull.state = "merged";
  assert.match(await revise("five"), /Blocked.*merged without the latest work/);
  assert.deepEqual([forge.pulls.length, forge.tip(BRANCH)], [1, pushed]);
  forge.ci = () => [{ name: "test", state: "passed" }];
  assert.match((await plan({ branch: "again" })).reason, /^Amend[^]*pushes to origin again/);
  assert.match(await me.next(), READY);
  assert.deepEqual(forge.pulls.map(({ branch }) => branch), [BRANCH, "again"]);
});

test(
  "github",
  "a push that is redirected or refused blocks, and can be waived",
  {},
  async ({ box, forge, me, begin }) => {
    await begin();
    box.write(
      { "pre-receive": "#!/bin/sh\necho 'branch is protected'; exit 1\n" },
      `${forge.repositories.get("acme/app")}/hooks`,
    );
    box.git("config", "remote.origin.pushurl", "https://github.test/other/app.git");
    box.git("config", "--global", `url.${box.home}/other.git.insteadOf`, "https://github.test/other/app.git");
    assert.match(await me.finish(), /origin is now github.test\/other\/app, but the plan was approved for/);
    box.git("config", "--unset", "remote.origin.pushurl");
    // The stand-in takes no push options, so a push that sent this one would not reach the hook.
    box.git("config", "push.pushOption", "merge_request.auto_merge");
    assert.match(await me.next(), /Blocked.*refused the push[^]*branch is protected/);
    await me.decide("waive", "push");
    assert.match(await me.next(), /is waived/);
    assert.deepEqual(forge.pulls, []);
  },
);

test("github", "features that were committed or staged meanwhile are not undone", {}, async (scene) => {
  const { box, forge, me, begin } = scene;
  await begin();
  for (const step of [["commit", "-qm", "Track one"], ["status"]]) {
    await box.json(["feature", "add", `By ${step[0]}`]);
    box.git("add", ".assay");
    box.git(...step);
  }
  await box.json(["feature", "add", "Unstaged"]);
  assert.match(await me.finish(), /is ready for a person/);
  assert.match(
    forge.git("ls-tree", "-r", "--name-only", BRANCH, ".assay/features"),
    /^\S+by-commit\S+\n\S+by-status\S+$/,
  );
  assert.equal((await box.assay(["verify"])).code, 0);
  await me.stop();
  assert.equal((await me.status()).delivered, true);
});

test("github", "the approval names the new definitions that a feature's work publishes", {}, async ({ box, plan }) => {
  const { key } = await box.json(["feature", "add", "Four"]);
  await box.json(["feature", "add", "Private idea"]);
  assert.match((await plan(undefined, { feature: key })).reason, /go along: .*private-idea/);
});

test("github", "the approval counts the pushed commits that the proof will not cover", {}, async ({ box, plan }) => {
  box.git("switch", "-qc", "topic");
  box.commit();
  box.git("push", "-q", "origin", "topic");
  box.commit();
  assert.match((await plan()).reason, /1 unpushed commit goes along. The proof does not cover 1 commit already pushed/);
});
