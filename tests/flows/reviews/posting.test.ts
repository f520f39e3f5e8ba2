import assert from "node:assert/strict";
import { QUICK } from "../../support/chain.ts";
import { lacksClient } from "../../support/forge.ts";
import { openPull, scene, start } from "./support.ts";

const bash = (command) => ["Bash", { command }];
const POSTS = [
  ...[
    "gh pr review 1 --approve",
    "cd /tmp && gh pr comment -R acme/app 1 -b list",
    "gh api repos/acme/app/pulls/1/reviews --input review.json",
    "gh api repos/acme/app/pulls/1/comments/7/replies -f body=Done",
    `gh api graphql -f query='mutation { resolveReviewThread(input: {threadId: "T"}) { thread { id } } }'`,
    "glab mr note 1 -m Done",
    "glab api -X PUT 'projects/:id/merge_requests/1/discussions/abc?resolved=true'",
  ].map(bash),
  ["mcp__github__pull_request_review_write", {}],
  ["mcp__gitlab__resolve_merge_request_thread", {}],
];
const READS = [
  ...[
    "gh pr view 1 --comments",
    "gh pr review --help",
    "gh api repos/acme/app/pulls/1/comments",
    "gh api graphql -f query='{ viewer { login } }'",
    "glab mr note list 1",
  ].map(bash),
  ["mcp__github__get_pull_request_review", {}],
];

Deno.test("the model's own posts ask only while pr-review or pr-fix is at work", {
  ignore: lacksClient("github"),
}, async () => {
  await using s = await scene({ kind: "github" });
  const { box, forge, agent } = s;
  forge.addThread(openPull(box, forge, QUICK.work), { path: "app.txt", line: 1 });
  async function expect(calls, verdict) {
    for (const [tool, input] of calls) {
      const said = await agent.hook("PreToolUse", { tool_name: tool, tool_input: input });
      assert.equal(said.verdict, verdict, input.command ?? tool);
    }
  }
  await expect(POSTS, undefined);
  for (const flow of ["pr-review", "pr-fix"]) {
    await start(agent, flow);
    await expect(POSTS, "ask");
    await expect(READS, undefined);
    await agent.decide("abandon");
    await expect(POSTS, undefined);
  }
});
