// GitLab's side of the stand-in in forge.ts.
import { Hono } from "hono";

const STATUSES = { pending: "running", held: "manual", failed: "failed", passed: "success", skipped: "skipped" };

const statusOf = (checks) =>
  STATUSES[Object.keys(STATUSES).find((state) => checks.some((check) => check.state === state))];

export function gitlabRoutes(forge) {
  const app = new Hono(), project = "/v4/projects/:project", request = `${project}/merge_requests/:number`;
  const pipelines = [], jobs = [];
  let lastDraft = 0;
  const paths = () => [...forge.repositories.keys()], idOf = (path) => paths().indexOf(path) + 1;
  const pathOf = (c) => paths().find((path) => [path, `${idOf(path)}`].includes(c.req.param("project")));
  const pullOf = (c) => forge.pulls[c.req.param("number") - 1];
  const threadOf = (c) => pullOf(c).threads.find(({ id }) => id === c.req.param("id"));
  /** GitLab runs the quick actions in any text that it is given. */
  const obeying = (pull, text) => (/^\/merge\b/m.test(text) && (pull.state = "merged"), text);
  const listed = (pull) => ({
    iid: pull.number,
    web_url: `https://${forge.host}/${forge.repository.path}/-/merge_requests/${pull.number}`,
    title: pull.title,
    description: pull.body || null,
    author: { username: pull.author },
    state: pull.state === "open" ? "opened" : pull.state,
    draft: pull.draft,
    created_at: pull.createdAt,
    has_conflicts: pull.conflicts,
    sha: forge.headOf(pull),
    source_branch: pull.branch,
    target_branch: pull.base,
    source_project_id: idOf(pull.repository),
    target_project_id: 1,
  });
  const refsOf = (pull) => ({
    base_sha: forge.git("merge-base", pull.base, forge.headOf(pull)),
    start_sha: forge.tip(pull.base),
    head_sha: pull.commit,
  });
  /** Until a new commit has a pipeline, the request keeps its last one. A check with `group` only sets its status. */
  function whole(pull) {
    const sha = forge.headOf(pull), checks = forge.ci(sha);
    const status = statusOf(checks);
    if (status) pull.pipeline = { id: pipelines.push(checks), project_id: 1, sha, ref: pull.branch, status };
    return { ...listed(pull), diff_refs: refsOf(pull), head_pipeline: pull.pipeline ?? null };
  }

  app.get("/v4/user", (c) => c.json({ username: "me" }));
  app.use(`${project}/*`, (c, next) => pathOf(c) ? next() : c.json({ message: "404 Project Not Found" }, 404));
  app.use(`${request}/*`, (c, next) => pullOf(c) ? next() : c.notFound());
  app.get(project, (c) =>
    c.json({
      id: idOf(pathOf(c)),
      path_with_namespace: pathOf(c),
      only_allow_merge_if_pipeline_succeeds: forge.required.length > 0,
      default_branch: forge.git("symbolic-ref", "--short", "HEAD"),
    }));
  app.get(`${project}/merge_requests`, (c) => {
    const branch = c.req.query("source_branch");
    return forge.page(c, forge.pulls.filter((pull) => !branch || pull.branch === branch).toReversed().map(listed));
  });
  app.post(`${project}/merge_requests`, async (c) => {
    const { source_branch: branch, target_branch: base, target_project_id, title, description } = await c.req.json();
    const repository = pathOf(c), same = (pull) => pull.repository === repository && pull.branch === branch;
    if ((target_project_id ?? idOf(repository)) !== 1 || !forge.tip(branch, repository) || !forge.tip(base)) {
      return c.json({ message: { source_branch: ["does not exist"] } }, 400);
    }
    if (forge.pulls.some((pull) => pull.state === "open" && same(pull) && pull.base === base)) {
      return c.json({ message: ["Another open merge request already exists for this source branch"] }, 409);
    }
    const pull = forge.addPull({ repository, branch, base, title, author: "me" });
    pull.body = obeying(pull, description);
    return c.json(listed(pull), 201);
  });
  app.get(request, (c) => c.json(whole(pullOf(c))));
  app.put(request, async (c) => {
    pullOf(c).body = obeying(pullOf(c), (await c.req.json()).description);
    return c.json(listed(pullOf(c)));
  });

  app.get(`${project}/pipelines/:id/jobs`, (c) =>
    forge.page(
      c,
      pipelines[c.req.param("id") - 1].filter(({ group, child }) => !group && !child).map((check) => ({
        id: jobs.push(check),
        name: check.name,
        status: STATUSES[check.state],
        allow_failure: false,
        web_url: `https://${forge.host}/jobs/${jobs.length}`,
      })),
    ));
  // A check with `child`, a list of checks, is a trigger job that does not wait for them.
  app.get(`${project}/pipelines/:id/bridges`, (c) =>
    forge.page(
      c,
      pipelines[c.req.param("id") - 1].filter(({ child }) => child).map(({ name, state, child }) => ({
        name,
        status: STATUSES[state],
        allow_failure: false,
        downstream_pipeline: {
          id: pipelines.push(child),
          project_id: 1,
          source: "parent_pipeline",
          status: statusOf(child),
        },
      })),
    ));
  app.get(`${project}/jobs/:id/trace`, (c) => {
    const { log } = jobs[c.req.param("id") - 1];
    return log === undefined ? c.notFound() : c.text(log);
  });

  app.get(`${request}/notes`, (c) => forge.page(c, pullOf(c).reviews.map(({ body }) => ({ body }))));
  app.get(`${request}/draft_notes`, (c) => forge.page(c, pullOf(c).drafts));
  app.post(`${request}/draft_notes`, async (c) => {
    const draft = { id: ++lastDraft, ...await c.req.json() }, { position } = draft, pull = pullOf(c);
    const valid = !position || Object.entries(refsOf(pull)).every(([name, sha]) => position[name] === sha) &&
        forge.diffLines(pull, position.new_path)
          .some(({ line, oldLine }) => line === position.new_line && oldLine === position.old_line);
    if (!valid) return c.json({ message: { line_code: ["must be a valid line code"] } }, 400);
    pull.drafts.push(draft);
    return c.json(draft, 201);
  });
  app.delete(`${request}/draft_notes/:id`, (c) => {
    pullOf(c).drafts = pullOf(c).drafts.filter(({ id }) => `${id}` !== c.req.param("id"));
    return c.body(null, 204);
  });
  app.post(`${request}/draft_notes/bulk_publish`, (c) => {
    const pull = pullOf(c), drafts = pull.drafts.splice(0);
    const comments = drafts.filter(({ position }) => position).map(({ note, position }) => ({
      path: position.new_path,
      ...position.new_line ? { line: position.new_line } : { oldLine: position.old_line },
      body: obeying(pull, note),
    }));
    const body = drafts.filter(({ position }) => !position).map(({ note }) => obeying(pull, note)).join("\n");
    pull.reviews.push({ body, commit: pull.commit, comments });
    for (const { body, ...place } of comments) forge.addThread(pull, { ...place, comments: [{ author: "me", body }] });
    return c.body(null, 204);
  });

  app.get(`${request}/discussions`, (c) => {
    const head = forge.headOf(pullOf(c));
    const threads = pullOf(c).threads.map(({ id, path, line, resolved, outdated, comments }) => {
      const position = path && { head_sha: outdated ? "0".repeat(40) : head, new_path: path, new_line: line };
      const note = { system: false, resolvable: true, resolved, position };
      return { id, notes: comments.map(({ author, body }) => ({ ...note, author: { username: author }, body })) };
    });
    const event = { body: "added 1 commit", author: { username: "author" }, system: true, resolvable: false };
    return forge.page(c, [{ id: "event", notes: [event] }, ...threads]);
  });
  app.use(`${request}/discussions/:id/*`, (c, next) => threadOf(c) ? next() : c.notFound());
  app.post(`${request}/discussions/:id/notes`, async (c) => {
    const body = obeying(pullOf(c), (await c.req.json()).body);
    return c.json({ id: threadOf(c).comments.push({ author: "me", body }) }, 201);
  });
  app.put(`${request}/discussions/:id`, async (c) => {
    threadOf(c).resolved = (await c.req.json()).resolved;
    return c.json({ id: threadOf(c).id });
  });
  return app;
}
