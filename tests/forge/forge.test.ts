// The one interface, through the real gh and glab.
import assert from "node:assert/strict";
import { connectForge } from "../../src/forge/connect.ts";
import { FORGES, lacksClient, serveForge } from "../support/forge.ts";
import { sandbox } from "../support/sandbox.ts";

async function withPull(kind) {
  const stack = new AsyncDisposableStack(), box = stack.use(await sandbox({ files: { "a é.txt": "one\ntwo\n" } }));
  const server = stack.use(serveForge(box, kind)), forge = connectForge(server.repository, { env: box.env });
  box.write({ "a é.txt": "one\nthree\n" });
  box.commit();
  box.git("push", "-q", "origin", "HEAD:refs/heads/a/topic");
  const pull = server.addPull({ branch: "a/topic" });
  return { box, server, forge, pull, [Symbol.asyncDispose]: () => stack.disposeAsync() };
}

for (const kind of FORGES) {
  const test = (name, body) =>
    Deno.test(`${kind}: ${name}`, { ignore: lacksClient(kind) }, async () => {
      await using scene = await withPull(kind);
      await body(scene);
    });

  test("a fork's request is opened, told from a namesake, and fetched by its ref", async ({ box, server, forge }) => {
    server.addRepository("me/app", "fork");
    box.commit();
    box.git("push", "-q", "fork", "HEAD:refs/heads/a/topic");
    const head = { repository: "me/app", branch: "a/topic" };
    assert.equal(await forge.pullRequestFrom(head), undefined);
    await forge.open({ head, base: "main", title: "$(id) @file :id {owner}", body: "Text\n/merge" });
    const found = await forge.pullRequestFrom(head), commit = box.git("rev-parse", "HEAD");
    assert.deepEqual([found.number, found.state, found.title], [2, "open", "$(id) @file :id {owner}"]);
    assert.deepEqual([found.head, found.base], [{ ...head, commit }, { branch: "main", commit: server.tip("main") }]);
    assert.match(box.git("ls-remote", "origin", found.ref), new RegExp(`^${commit}`));
    await assert.rejects(forge.open({ head, base: "main", title: "Again", body: "" }), /already exists/);
  });

  test("a review is published whole or not at all", async ({ forge, pull }) => {
    const request = await forge.pullRequest(1), path = "a é.txt";
    const comments = [{ path, line: 2, body: "New" }, { path, oldLine: 2, body: "Old" }];
    const outside = { body: "Summary", comments: [...comments, { path, line: 9, body: "Nowhere" }] };
    await assert.rejects(forge.publishReview(request, outside), /refused.*line/i);
    assert.deepEqual([pull.reviews, pull.drafts], [[], []]);
    await forge.publishReview(request, { body: "Summary", comments });
    assert.deepEqual(pull.reviews, [{ body: "Summary", commit: request.head.commit, comments }]);
    assert.deepEqual(await forge.reviewBodies(1), ["Summary"]);
  });

  test("threads and checks are read to their last page", async ({ server, forge, pull }) => {
    server.pageSize = 2;
    for (let line = 1; line <= 5; line++) server.addThread(pull, { path: "a", line, resolved: line === 2 });
    const last = pull.threads[4];
    for (const body of ["Second", "/merge"]) await forge.reply(1, last.id, body);
    await forge.resolve(1, pull.threads[0].id);
    const threads = await forge.unresolvedThreads(1);
    assert.deepEqual(threads.map(({ line, comments }) => [line, comments.length]), [[3, 1], [4, 1], [5, 3]]);
    assert.equal(pull.state, "open");
    await assert.rejects(forge.resolve(1, "unknown"), /refused/);

    const states = ["passed", "skipped", "pending", "held", "failed"];
    server.ci = () => states.map((state) => ({ name: state, state, log: "\x1b[31mIt broke" }));
    const checks = (await forge.checks(await forge.pullRequest(1))).filter(({ group }) => !group);
    assert.deepEqual(checks.map(({ state }) => state), states);
    assert.match(await checks[4].log(), /It broke/);
  });

  test("a short rate limit is sat out, and other faults name their remedy", async ({ box, server, forge }) => {
    const faults = [server.rateLimited(1), new Response("", { status: 502 })];
    server.intercept = () => faults.shift();
    assert.equal(await forge.user(), "me");
    server.intercept = () => server.rateLimited(3600);
    await assert.rejects(forge.user(), /rate limit of \S+ is used up until \d\d:\d\d/);
    server.intercept = () => undefined;
    await assert.rejects(forge.pullRequest(7), /HTTP 404.*has access/);
    for (const token of ["", "expired"]) {
      server.login(token);
      await assert.rejects(forge.user(), /is not logged in to \S+ Run `\w+ auth login --hostname/);
    }
    await assert.rejects(connectForge(server.repository, { env: { PATH: box.home } }).user(), /not on the PATH/);
  });
}
