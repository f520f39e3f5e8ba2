import type { Api } from "../api.ts";
import {
  type Forge,
  type Head,
  type InlineComment,
  openOrNewest,
  type PullRequest,
  type Repository,
} from "../forge.ts";
import { checksOn, requiredOn } from "./checks.ts";
import { reply, resolve, unresolvedThreads } from "./threads.ts";

interface Pull {
  number: number;
  html_url: string;
  title: string;
  body: string | null;
  user: { login: string } | null;
  state: "open" | "closed";
  draft?: boolean;
  created_at: string;
  merged_at: string | null;
  /** Lists leave it out. */
  mergeable?: boolean | null;
  head: { ref: string; sha: string; repo: { full_name: string } | null };
  base: { ref: string; sha: string };
}

function pullRequestOf({ number, head, base, ...pull }: Pull): PullRequest {
  return {
    number,
    url: pull.html_url,
    title: pull.title,
    body: pull.body ?? "",
    author: pull.user?.login ?? "ghost",
    state: pull.merged_at ? "merged" : pull.state,
    draft: pull.draft ?? false,
    createdAt: Date.parse(pull.created_at),
    conflicts: pull.mergeable === false,
    head: { repository: head.repo?.full_name ?? "", branch: head.ref, commit: head.sha },
    base: { branch: base.ref, commit: base.sha },
    ref: `refs/pull/${number}/head`,
  };
}

const labelOf = ({ repository, branch }: Head): string => `${repository.split("/")[0]}:${branch}`;

const anchored = ({ path, line, oldLine, body }: InlineComment) =>
  line === undefined ? { path, body, line: oldLine, side: "LEFT" } : { path, body, line, side: "RIGHT" };

export function github(repository: Repository, api: Api): Forge {
  const repo = `repos/${repository.path}`, pulls = `${repo}/pulls`;
  const pullRequest = async (number: number) => pullRequestOf(await api.get(`${pulls}/${number}`));
  // Checks are polled, and a branch's rules hardly change meanwhile.
  const required = new Map<string, string[]>();
  return {
    repository,
    pullRequest,
    user: async () => (await api.get<{ login: string }>("user")).login,
    defaultBranch: async () => (await api.get<{ default_branch: string }>(repo)).default_branch,
    async pullRequestFrom(head) {
      const listed = await api.list<Pull>(`${pulls}?state=all&head=${encodeURIComponent(labelOf(head))}`);
      const found = openOrNewest(listed.map(pullRequestOf).filter((pull) => pull.head.branch === head.branch));
      return found && await pullRequest(found.number);
    },
    async open({ head, ...request }) {
      // The owner alone does not tell apart a fork within one organisation.
      const fork = head.repository === repository.path ? {} : { head_repo: head.repository };
      return pullRequestOf(await api.send("POST", pulls, { ...request, head: labelOf(head), ...fork }));
    },
    setBody: (number, body) => api.send("PATCH", `${pulls}/${number}`, { body }),
    async checks({ head, base: { branch } }) {
      if (!required.has(branch)) required.set(branch, await requiredOn(api, repo, branch));
      return await checksOn(api, repo, head.commit, required.get(branch)!);
    },
    publishReview: ({ number, head }, { body, comments }) =>
      api.send("POST", `${pulls}/${number}/reviews`, {
        commit_id: head.commit,
        event: "COMMENT",
        body,
        comments: comments.map(anchored),
      }),
    async reviewBodies(number) {
      const reviews = await api.list<{ state: string; body: string }>(`${pulls}/${number}/reviews`);
      return reviews.filter(({ state }) => state !== "PENDING").map(({ body }) => body);
    },
    unresolvedThreads: (number) => unresolvedThreads(api, repository.path, number),
    reply: (_, thread, body) => reply(api, thread, body),
    resolve: (_, thread) => resolve(api, thread),
  };
}
