import type { Api } from "../api.ts";
import { type Forge, openOrNewest, type PullRequest, type Repository } from "../forge.ts";
import { checksOf, type Pipeline } from "./checks.ts";
import { type DiffRefs, inert, publishReview, unresolvedThreads } from "./notes.ts";

interface MergeRequest {
  iid: number;
  web_url: string;
  title: string;
  description: string | null;
  author: { username: string };
  state: "opened" | "locked" | "closed" | "merged";
  draft: boolean;
  created_at: string;
  has_conflicts: boolean;
  sha: string;
  source_branch: string;
  target_branch: string;
  source_project_id: number | null;
  target_project_id: number;
  /** Lists leave these out, and a new request has none for a moment. */
  diff_refs?: DiffRefs | null;
  head_pipeline?: Pipeline | null;
}

interface Project {
  id: number;
  path_with_namespace: string;
  default_branch: string;
  only_allow_merge_if_pipeline_succeeds?: boolean | null;
}

const STATES = { opened: "open", locked: "open", closed: "closed", merged: "merged" } as const;

const projectAt = (path: string | number): string => `projects/${encodeURIComponent(path)}`;

export function gitlab(repository: Repository, api: Api): Forge {
  const project = projectAt(repository.path), at = (number: number) => `${project}/merge_requests/${number}`;
  const read = (number: number) => api.get<MergeRequest>(at(number));
  const idOf = async (path: string) => (await api.get<Project>(projectAt(path))).id;
  const threadAt = (number: number, id: string) => `${at(number)}/discussions/${encodeURIComponent(id)}`;

  async function sourceOf({ source_project_id: source, target_project_id: target }: MergeRequest): Promise<string> {
    if (source === target) return repository.path;
    return source ? (await api.get<Project>(projectAt(source))).path_with_namespace : "";
  }

  const pullRequestOf = async (request: MergeRequest): Promise<PullRequest> => ({
    number: request.iid,
    url: request.web_url,
    title: request.title,
    body: request.description ?? "",
    author: request.author.username,
    state: STATES[request.state],
    draft: request.draft,
    createdAt: Date.parse(request.created_at),
    conflicts: request.has_conflicts,
    head: { repository: await sourceOf(request), branch: request.source_branch, commit: request.sha },
    base: { branch: request.target_branch, commit: request.diff_refs?.start_sha ?? "" },
    ref: `refs/merge-requests/${request.iid}/head`,
  });

  return {
    repository,
    user: async () => (await api.get<{ username: string }>("user")).username,
    defaultBranch: async () => (await api.get<Project>(project)).default_branch,
    pullRequest: async (number) => await pullRequestOf(await read(number)),
    async pullRequestFrom(head) {
      const query = `state=all&source_branch=${encodeURIComponent(head.branch)}`;
      const listed = await api.list<MergeRequest>(`${project}/merge_requests?${query}`);
      // Other people's forks have branches of that name too.
      const source = listed.length > 0 && await idOf(head.repository);
      const found = openOrNewest(
        listed.filter(({ source_project_id }) => source_project_id === source)
          .map(({ iid, state }) => ({ number: iid, state: STATES[state] })),
      );
      return found && await pullRequestOf(await read(found.number));
    },
    open: async ({ head, base, title, body }) =>
      await pullRequestOf(
        await api.send("POST", `${projectAt(head.repository)}/merge_requests`, {
          source_branch: head.branch,
          target_branch: base,
          target_project_id: await idOf(repository.path),
          title,
          description: inert(body),
        }),
      ),
    setBody: (number, body) => api.send("PUT", at(number), { description: inert(body) }),
    async checks({ number, head }) {
      const checks = await checksOf(api, (await read(number)).head_pipeline, head.commit);
      const missing = checks.length === 0 && (await api.get<Project>(project)).only_allow_merge_if_pipeline_succeeds;
      return missing ? [{ name: "pipeline", state: "missing", group: true }] : checks;
    },
    publishReview: async ({ number, head }, review) =>
      await publishReview(api, at(number), (await read(number)).diff_refs, head.commit, review),
    reviewBodies: async (number) => (await api.list<{ body: string }>(`${at(number)}/notes`)).map(({ body }) => body),
    unresolvedThreads: async (number) => await unresolvedThreads(api, at(number), (await read(number)).sha),
    reply: (number, thread, body) => api.send("POST", `${threadAt(number, thread)}/notes`, { body: inert(body) }),
    resolve: (number, thread) => api.send("PUT", threadAt(number, thread), { resolved: true }),
  };
}
