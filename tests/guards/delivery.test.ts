import { deepStrictEqual, match } from "node:assert";
import { join } from "node:path";
import { openChain, QUICK } from "../support/chain.ts";
import { sandbox } from "../support/sandbox.ts";
import { expectVerdicts } from "./fixture.ts";

const PUBLISHING = [
  "git push",
  "git add -A && git commit -m x && git push -u origin HEAD",
  "git push origin main",
  'git push origin "$(git branch --show-current)"',
  "gh pr create --fill",
  "gh pr create -d -t 'Add four' -b merge",
  "glab mr create --fill --yes",
  "gh api repos/o/r/pulls -f head=main -f base=next",
  ["mcp__github__create_pull_request", { owner: "o", repo: "r", head: "main" }],
];
const MERGING = [
  "gh pr merge 12 --squash",
  "gh -R o/r pr merge --auto",
  "glab mr merge 3",
  "glab mr accept",
  "gh api -X PUT repos/{owner}/{repo}/pulls/12/merge",
  "gh api graphql -f query='mutation { mergePullRequest(input: {pullRequestId: \"1\"}) { clientMutationId } }'",
  "glab api --method PUT projects/:id/merge_requests/3/merge",
  "curl -XPUT https://forge.example/api/v3/repos/o/r/pulls/12/merge",
  "git push -o merge_request.merge_when_pipeline_succeeds",
  ["mcp__github__merge_pull_request", { pullNumber: 12 }],
];

function addRemote(box) {
  box.gitIn(box.home, "init", "-q", "--bare", "origin.git");
  box.git("remote", "add", "origin", join(box.home, "origin.git"));
}

Deno.test("with no chain, pushing and merging are none of Assay's business", async () => {
  await using box = await sandbox();
  await expectVerdicts(box, "pass", [...PUBLISHING, ...MERGING]);
});

Deno.test("publishing asks until the chain is proven and again after an edit, and a merge always asks", async () => {
  await using chain = await openChain();
  const { box } = chain;
  addRemote(box);
  box.git("branch", "older");
  box.commit();
  await expectVerdicts(box, "ask delivery", [
    ...PUBLISHING,
    ...MERGING,
    "git push --all",
    "git push origin HEAD:older",
  ]);
  match((await box.before("Bash", { command: "git push" })).reason, /"Add four" \(origin, main\), which is not proven/);
  await expectVerdicts(box, "pass", [
    "git push --dry-run",
    "git push origin older",
    "git push --tags",
    "git stash push",
    "gh pr create --head older --fill",
    "gh pr view 12 && gh pr list --search merge && gh pr merge --help",
    "gh api repos/o/r/pulls/12/merge",
    "gh api -X GET repos/o/r/pulls -f state=open",
    "gh api repos/o/r/pulls/12/comments -f body='mergePullRequest('",
    "git merge older",
  ]);

  await chain.finish();
  await expectVerdicts(box, "pass", PUBLISHING);
  await expectVerdicts(box, "ask delivery", MERGING);
  box.write({ "app.txt": "one\nfour\nfive\n" });
  await expectVerdicts(box, "ask delivery", ["git push"]);
  await chain.decide("abandon");
  await expectVerdicts(box, "pass", ["git push"]);
});

Deno.test("publishing a chain that came out unproven asks", async () => {
  await using chain = await openChain({
    ...QUICK,
    work: { "app.txt": "four\n" },
    config: { modes: { suite: "advisory" } },
  });
  addRemote(chain.box);
  match(await chain.finish(), /is unproven/);
  chain.box.commit();
  await chain.stop();
  await expectVerdicts(chain.box, "ask delivery", PUBLISHING);
});

Deno.test("the remote and branch that the approved plan named need no question, and others do", async () => {
  await using chain = await openChain({
    ...QUICK,
    plan: { ...QUICK.plan, delivery: { remote: "origin", branch: "main" } },
  });
  addRemote(chain.box);
  await expectVerdicts(chain.box, "pass", PUBLISHING);
  await expectVerdicts(chain.box, "ask delivery", [
    "git push upstream main",
    "git push origin HEAD:release",
    "git push origin main main:release",
    "gh pr create --repo someone/else --fill",
    "gh pr merge",
  ]);
});

Deno.test("an open chain makes hiding edits suspect, and turns questions into denials when nobody attends", async () => {
  await using chain = await openChain();
  const { box } = chain, headless = { CLAUDE_CODE_SESSION_ATTENDED: "0" };
  await expectVerdicts(box, "ask skipped-checks", [
    "git update-index --assume-unchanged app.txt",
    "git update-index --skip-worktree app.txt",
  ]);
  await expectVerdicts(box, "pass", ["git update-index --no-skip-worktree app.txt"]);
  const verdict = async (command) => (await box.before("Bash", { command }, {}, headless)).verdict;
  const verdicts = async () => [await verdict("git commit -n"), await verdict("git reset --hard")];
  deepStrictEqual(await verdicts(), ["deny", "deny"]);
  await chain.decide("abandon");
  deepStrictEqual(await verdicts(), ["ask", "ask"]);
});
