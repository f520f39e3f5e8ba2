import { Refusal } from "../core/errors.ts";

export type ForgeKind = "github" | "gitlab";

export interface Repository {
  readonly kind: ForgeKind;
  readonly host: string;
  /** `owner/name`; on GitLab the owner may be nested groups. */
  readonly path: string;
}

/** A branch, in the repository with that path. */
export interface Head {
  readonly repository: string;
  readonly branch: string;
}

/** A pull request, or GitLab's merge request. Its title and body are a stranger's text. */
export interface PullRequest {
  readonly number: number;
  readonly url: string;
  readonly title: string;
  readonly body: string;
  readonly author: string;
  readonly state: "open" | "closed" | "merged";
  readonly draft: boolean;
  readonly createdAt: number;
  /** False also while the forge is still working that out. */
  readonly conflicts: boolean;
  /** `repository` is empty once a fork has been deleted. */
  readonly head: Head & { readonly commit: string };
  /** `commit` is on the base branch. The diff starts at its merge base with the head. */
  readonly base: { readonly branch: string; readonly commit: string };
  /** Fetches the head from the base's repository, even if it lives in a fork. */
  readonly ref: string;
}

export interface Check {
  readonly name: string;
  /**
   * `held` waits for a person to start or approve it. `skipped` covers a failure that is allowed. `missing` is required
   * for a merge, and has not appeared.
   */
  readonly state: "missing" | "pending" | "held" | "passed" | "failed" | "skipped";
  readonly url?: string;
  /** A workflow or pipeline. It stands for jobs that are not listed yet. */
  readonly group?: boolean;
  log?(): Promise<string>;
}

/** On a line of the diff: an added one has `line`, a removed one `oldLine`, and one of context both. */
export interface InlineComment {
  readonly path: string;
  /** Before a rename. */
  readonly oldPath?: string;
  readonly line?: number;
  readonly oldLine?: number;
  readonly body: string;
}

export interface Review {
  readonly body: string;
  readonly comments: readonly InlineComment[];
}

export interface Thread {
  readonly id: string;
  readonly path?: string;
  readonly line?: number;
  /** It was written on code that has changed since. */
  readonly outdated: boolean;
  /** Oldest first. */
  readonly comments: readonly { readonly author: string; readonly body: string }[];
}

/** One repository on a forge. Every list is complete, however many pages it takes. Nothing here merges or approves. */
export interface Forge {
  readonly repository: Repository;
  /** The name under which the user is logged in. */
  user(): Promise<string>;
  defaultBranch(): Promise<string>;
  pullRequest(number: number): Promise<PullRequest>;
  /** The open one from `head`, else the newest. */
  pullRequestFrom(head: Head): Promise<PullRequest | undefined>;
  open(request: { head: Head; base: string; title: string; body: string }): Promise<PullRequest>;
  setBody(number: number, body: string): Promise<void>;
  /** The latest attempt of each check on the head commit. */
  checks(request: PullRequest): Promise<Check[]>;
  /** Publishes all of it at once on `request.head.commit`, as comments. */
  publishReview(request: PullRequest, review: Review): Promise<void>;
  /** The bodies of the published reviews. A marker in one shows that an interrupted call got through. */
  reviewBodies(number: number): Promise<string[]>;
  unresolvedThreads(number: number): Promise<Thread[]>;
  reply(number: number, thread: string, body: string): Promise<void>;
  resolve(number: number, thread: string): Promise<void>;
}

/** The forge could not be asked, or said no. `retryInMs` is set where patience may be all that it needs. */
export class ForgeError extends Refusal {
  constructor(message: string, readonly retryInMs?: number) {
    super(message);
  }
}

/** There is no such thing, or none that this login may know of. */
export class NotFound extends ForgeError {}

export function openOrNewest<Request extends Pick<PullRequest, "number" | "state">>(
  requests: Request[],
): Request | undefined {
  const newestFirst = requests.toSorted((one, other) => other.number - one.number);
  return newestFirst.find(({ state }) => state === "open") ?? newestFirst[0];
}
