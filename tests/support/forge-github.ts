// GitHub's side of the stand-in in forge.ts.
import { Hono } from "hono";

const CONCLUSIONS = {
  passed: "success",
  failed: "failure",
  skipped: "skipped",
  held: "action_required",
  cancelled: "cancelled",
};

export function githubRoutes(forge) {
  const app = new Hono(), repo = "/v3/repos/:owner/:name", jobs = [];
  const pathOf = (c) => `${c.req.param("owner")}/${c.req.param("name")}`;
  const pullOf = (c) => forge.pulls[c.req.param("number") - 1];
  const labelOf = ({ repository, branch }) => `${repository.split("/")[0]}:${branch}`;
  const invalid = (c, message) => c.json({ message: "Validation Failed", errors: [{ message }] }, 422);
  const listed = (pull) => ({
    number: pull.number,
    html_url: `https://${forge.host}/${forge.repository.path}/pull/${pull.number}`,
    title: pull.title,
    body: pull.body || null,
    user: { login: pull.author },
    state: pull.state === "open" ? "open" : "closed",
    draft: pull.draft,
    created_at: pull.createdAt,
    merged_at: pull.state === "merged" ? pull.createdAt : null,
    head: { ref: pull.branch, sha: forge.headOf(pull), repo: { full_name: pull.repository } },
    base: { ref: pull.base, sha: forge.tip(pull.base) },
  });
  const whole = (pull) => ({ ...listed(pull), mergeable: !pull.conflicts });
  const progress = (state) => ({
    status: state === "pending" ? "in_progress" : "completed",
    conclusion: CONCLUSIONS[state] ?? null,
  });
  /** A check with `group` is a workflow run, and one with `status` a commit status. */
  const checks = (commit, kind) =>
    forge.ci(commit).filter(({ group, status }) => (group ? "workflow" : status ? "status" : "run") === kind);

  app.get("/v3/user", (c) => c.json({ login: "me" }));
  app.use(`${repo}/*`, (c, next) => forge.repositories.has(pathOf(c)) ? next() : c.notFound());
  app.use(`${repo}/pulls/:number/*`, (c, next) => pullOf(c) ? next() : c.notFound());
  app.get(repo, (c) => c.json({ default_branch: forge.git("symbolic-ref", "--short", "HEAD") }));
  app.get(`${repo}/pulls`, (c) => {
    const { head, state = "open" } = c.req.query();
    const found = forge.pulls.filter((pull) =>
      (!head || labelOf(pull) === head) && ["all", pull.state].includes(state)
    );
    return forge.page(c, found.toReversed().map(listed));
  });
  app.post(`${repo}/pulls`, async (c) => {
    const { head, base, title, body } = await c.req.json(), [owner, branch] = head.split(":");
    const repository = [...forge.repositories.keys()].find((path) => path.startsWith(`${owner}/`));
    if (!repository || !forge.tip(branch, repository) || !forge.tip(base)) return invalid(c, "head or base is invalid");
    if (body.length > 65_536) return invalid(c, "body is too long (maximum is 65536 characters)");
    if (forge.pulls.some((pull) => pull.state === "open" && labelOf(pull) === head && pull.base === base)) {
      return invalid(c, `A pull request already exists for ${head}.`);
    }
    return c.json(whole(forge.addPull({ repository, branch, base, title, body, author: "me" })), 201);
  });
  app.get(`${repo}/pulls/:number`, (c) => c.json(whole(pullOf(c))));
  app.patch(`${repo}/pulls/:number`, async (c) => c.json(whole(Object.assign(pullOf(c), await c.req.json()))));

  app.get(`${repo}/branches/:branch`, (c) => {
    const contexts = forge.required.slice(0, 1), enforcement_level = contexts.length > 0 ? "everyone" : "off";
    return c.json({ protection: { required_status_checks: { enforcement_level, contexts } } });
  });
  app.get(`${repo}/rules/branches/:branch`, (c) => {
    const required_status_checks = forge.required.slice(1).map((context) => ({ context }));
    return required_status_checks.length > 0
      ? c.json([{ type: "deletion" }, { type: "required_status_checks", parameters: { required_status_checks } }])
      : c.json({ message: "Upgrade to GitHub Pro or make this repository public to enable this feature." }, 403);
  });
  app.get(`${repo}/actions/runs`, (c) => {
    const runs = checks(c.req.query("head_sha"), "workflow")
      .map(({ name, state }, id) => ({
        id,
        name,
        workflow_id: id,
        check_suite_id: id + 1,
        event: "pull_request",
        ...progress(state),
      }));
    return forge.page(c, runs, (workflow_runs) => ({ total_count: runs.length, workflow_runs }));
  });
  app.get(`${repo}/commits/:commit/check-runs`, (c) => {
    const runs = checks(c.req.param("commit"), "run").map((check) => ({
      id: jobs.push(check),
      name: check.name,
      ...progress(check.state),
      html_url: `https://${forge.host}/jobs/${jobs.length}`,
      app: { slug: "github-actions" },
      check_suite: { id: 1 },
      output: { title: null, summary: null, text: null },
    }));
    return forge.page(c, runs, (check_runs) => ({ total_count: runs.length, check_runs }));
  });
  app.get(`${repo}/commits/:commit/status`, (c) => {
    const all = checks(c.req.param("commit"), "status")
      .map(({ name, state, log }) => ({ context: name, state: CONCLUSIONS[state] ?? state, description: log }));
    return forge.page(c, all, (statuses) => ({ total_count: all.length, statuses }));
  });
  app.get(`${repo}/actions/jobs/:id/logs`, (c) => c.redirect(`/api/logs/${c.req.param("id")}`));
  app.get("/logs/:id", (c) => {
    const { log } = jobs[c.req.param("id") - 1];
    return log === undefined ? c.notFound() : c.text(log.replace(/^/gm, "2027-01-01T00:00:00.0000000Z "));
  });

  app.get(
    `${repo}/pulls/:number/reviews`,
    (c) => forge.page(c, pullOf(c).reviews.map(({ body }) => ({ body, state: "COMMENTED" }))),
  );
  app.post(`${repo}/pulls/:number/reviews`, async (c) => {
    const { commit_id: commit, event, body, comments: sent = [] } = await c.req.json(), pull = pullOf(c);
    if (event !== "COMMENT" || !body) return invalid(c, "Only a comment with a body is expected here");
    const comments = sent.map(({ path, line, side, body }) => ({
      path,
      [side === "LEFT" ? "oldLine" : "line"]: line,
      body,
    }));
    const inDiff = ({ path, line, oldLine }) =>
      forge.diffLines(pull, path).some((shown) => line ? shown.line === line : oldLine && shown.oldLine === oldLine);
    if (!comments.every(inDiff)) {
      return c.json({ message: "Unprocessable Entity", errors: ["Line could not be resolved"] }, 422);
    }
    pull.reviews.push({ body, commit, comments });
    for (const { body, ...place } of comments) forge.addThread(pull, { ...place, comments: [{ author: "me", body }] });
    return c.json({ id: pull.reviews.length });
  });

  app.post("/graphql", async (c) => {
    const { query, variables } = await c.req.json(), data = graphql(forge, query, variables);
    return c.json(
      data ? { data } : { data: null, errors: [{ type: "NOT_FOUND", message: "Could not resolve to a node" }] },
    );
  });
  return app;
}

/** Tells the operations apart by a field's name; it does not check them against GitHub's schema. */
function graphql(forge, query, { id, number, after, body }) {
  const connection = (items, from) => {
    const start = Number(from ?? 0), end = start + forge.pageSize;
    return { nodes: items.slice(start, end), pageInfo: { hasNextPage: end < items.length, endCursor: `${end}` } };
  };
  const commentsOf = ({ comments }, from) =>
    connection(comments.map(({ author, body }) => ({ author: { login: author }, body })), from);
  if (query.includes("reviewThreads(")) {
    const threads = forge.pulls[number - 1]?.threads.map((thread) => ({
      id: thread.id,
      isResolved: thread.resolved,
      isOutdated: thread.outdated,
      path: thread.path,
      line: thread.outdated ? null : thread.line,
      originalLine: thread.line,
      comments: commentsOf(thread),
    }));
    return threads && { repository: { pullRequest: { reviewThreads: connection(threads, after) } } };
  }
  const thread = forge.pulls.flatMap(({ threads }) => threads).find((thread) => thread.id === id);
  if (!thread) return undefined;
  if (query.includes("resolveReviewThread(")) {
    thread.resolved = true;
    return { resolveReviewThread: { thread: { id } } };
  }
  if (query.includes("addPullRequestReviewThreadReply(")) {
    return { addPullRequestReviewThreadReply: { comment: { id: thread.comments.push({ author: "me", body }) } } };
  }
  return { node: { comments: commentsOf(thread, after) } };
}
