// Only GitHub's GraphQL API knows whether a thread is resolved.
import { type Api, MOST_PAGES } from "../api.ts";
import { ForgeError, type Thread } from "../forge.ts";

interface Page<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string };
}

type Comments = Page<{ author: { login: string } | null; body: string }>;

interface ReviewThread {
  id: string;
  isResolved: boolean;
  isOutdated: boolean;
  path: string;
  line: number | null;
  originalLine: number | null;
  comments: Comments;
}

const PAGE_INFO = "pageInfo { hasNextPage endCursor }";
const COMMENTS = `nodes { author { login } body } ${PAGE_INFO}`;
const THREADS = `query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { reviewThreads(first: 100, after: $after) {
    nodes { id isResolved isOutdated path line originalLine comments(first: 50) { ${COMMENTS} } } ${PAGE_INFO}
  } } }
}`;
const MORE_COMMENTS = `query($id: ID!, $after: String) {
  node(id: $id) { ... on PullRequestReviewThread { comments(first: 100, after: $after) { ${COMMENTS} } } }
}`;
const REPLY = `mutation($id: ID!, $body: String!) {
  addPullRequestReviewThreadReply(input: { pullRequestReviewThreadId: $id, body: $body }) { comment { id } }
}`;
const RESOLVE = "mutation($id: ID!) { resolveReviewThread(input: { threadId: $id }) { thread { id } } }";

async function graphql<Data>(api: Api, query: string, variables: object): Promise<Data> {
  return (await api.send<{ data: Data }>("POST", "graphql", { query, variables })).data;
}

async function allNodes<Node>(page: Page<Node>, pageAfter: (cursor: string) => Promise<Page<Node>>): Promise<Node[]> {
  const nodes = [...page.nodes];
  for (let pages = 1; page.pageInfo.hasNextPage; pages++) {
    if (pages === MOST_PAGES) throw new ForgeError(`The threads fill over ${MOST_PAGES} pages, more than Assay reads.`);
    page = await pageAfter(page.pageInfo.endCursor);
    nodes.push(...page.nodes);
  }
  return nodes;
}

export async function unresolvedThreads(api: Api, path: string, number: number): Promise<Thread[]> {
  type Threads = { repository: { pullRequest: { reviewThreads: Page<ReviewThread> } } };
  const [owner, name] = path.split("/"), threads: Thread[] = [];
  const threadsAfter = async (after?: string) =>
    (await graphql<Threads>(api, THREADS, { owner, name, number, after })).repository.pullRequest.reviewThreads;
  for (const { id, isResolved, ...thread } of await allNodes(await threadsAfter(), threadsAfter)) {
    if (isResolved) continue;
    const commentsAfter = async (after: string) =>
      (await graphql<{ node: { comments: Comments } }>(api, MORE_COMMENTS, { id, after })).node.comments;
    const comments = await allNodes(thread.comments, commentsAfter);
    threads.push({
      id,
      path: thread.path,
      line: thread.line ?? thread.originalLine ?? undefined,
      outdated: thread.isOutdated,
      comments: comments.map(({ author, body }) => ({ author: author?.login ?? "ghost", body })),
    });
  }
  return threads;
}

export const reply = (api: Api, id: string, body: string): Promise<void> => graphql(api, REPLY, { id, body });

export const resolve = (api: Api, id: string): Promise<void> => graphql(api, RESOLVE, { id });
