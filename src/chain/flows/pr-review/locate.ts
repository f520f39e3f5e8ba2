// Which pull request the user means, and its commits.
import * as z from "zod";
import { Refusal, UsageError } from "../../../core/errors.ts";
import { oneLine } from "../../../core/text.ts";
import type { Forge, Head, PullRequest, Repository } from "../../../forge/forge.ts";
import { baseRemoteOf, parseRemoteUrl, remoteNames, repositoryOf } from "../../../forge/remotes.ts";
import { hasObject } from "../../../git/history.ts";
import { defaultRemote } from "../../../git/notes.ts";
import { git, gitLine } from "../../../git/run.ts";
import type { Chain } from "../../chain.ts";
import type { RunSetting } from "../../runs.ts";

export const pullRequestName = z.union([z.number(), z.string().trim().max(500)]).optional();

export interface Location {
  remote: string;
  repository: Repository;
  /** Without one, the request of the current branch is meant. */
  number?: number;
}

const NUMBER = /^[#!]?([1-9]\d{0,8})$/;
const ADDRESS =
  /^https?:\/\/(?:www\.)?([^/:]+)(?::\d+)?\/(.+?)(?:\/-)?\/(?:pull|merge_requests)\/([1-9]\d{0,8})(?:[/?#].*)?$/i;

export async function remoteFor(
  root: string,
  { host, path }: Pick<Repository, "host" | "path">,
  purpose: "fetch" | "push",
): Promise<string> {
  for (const remote of await remoteNames(root)) {
    const found = await repositoryOf(root, remote, purpose).catch(() => undefined);
    if (found?.host === host.toLowerCase() && found.path.toLowerCase() === path.toLowerCase()) return remote;
  }
  throw new Refusal(
    `No remote of this repository is ${
      oneLine(`${host}/${path}`)
    }. If the user agrees, add one with \`git remote add\`.`,
  );
}

/** An address counts only if it is that of a remote, so the user's login goes to no other host. */
export async function locate(root: string, named: string | number = ""): Promise<Location> {
  const [, host, path, inAddress] = `${named}`.match(ADDRESS) ?? [],
    number = inAddress ?? `${named}`.match(NUMBER)?.[1];
  if (named !== "" && !number) {
    throw new UsageError(`"${oneLine(`${named}`)}" is not the number or the address of a pull request.`);
  }
  const remote = host
    ? await remoteFor(root, { host, path }, "fetch")
    : await baseRemoteOf(root, await defaultRemote(root, "fetch") ?? "origin");
  return { remote, repository: await repositoryOf(root, remote, "fetch"), number: number ? Number(number) : undefined };
}

/** What `branch` follows. For a fork, `gh pr checkout` sets the request's own ref, or an address in place of a remote. */
async function followedBy(root: string, branch: string): Promise<{ number?: number; head?: Head }> {
  const [remote, ref] = await Promise.all(
    ["remote", "merge"].map((key) => gitLine(root, ["config", "--get", `branch.${branch}.${key}`], { accept: [1] })),
  );
  const number = ref.match(/^refs\/(?:pull|merge-requests)\/(\d+)\/head$/)?.[1];
  if (number) return { number: Number(number) };
  const source = parseRemoteUrl(remote) ?? await repositoryOf(root, remote, "fetch").catch(() => undefined);
  return { head: source && { repository: source.path, branch: ref.replace(/^refs\/heads\//, "") } };
}

export async function findRequest(
  { place: { root, branch } }: Chain,
  forge: Forge,
  number?: number,
): Promise<PullRequest> {
  if (number) return await forge.pullRequest(number);
  const followed = await followedBy(root, branch);
  if (followed.number) return await forge.pullRequest(followed.number);
  const { path } = await repositoryOf(root, await defaultRemote(root, "push") ?? "origin", "push");
  const own = await forge.pullRequestFrom({ repository: path, branch });
  const other = own?.state !== "open" && followed.head && await forge.pullRequestFrom(followed.head);
  // A branch may follow the one that it was cut from, whose request is not its own.
  const isCheckedOut = other && other.head.commit === await gitLine(root, ["rev-parse", "HEAD"]);
  const found = isCheckedOut || other && followed.head!.branch === branch ? other : own;
  if (found) return await forge.pullRequest(found.number);
  throw new Refusal(`The branch ${branch} has no pull request. Give a number as "pr".`);
}

const OBJECTS_ONLY = ["--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc", "--refmap="];

/** Brings in the request's commits. No ref moves, nothing is checked out and no hook runs. */
export async function fetchCommits(
  root: string,
  remote: string,
  request: PullRequest,
  { env }: RunSetting,
): Promise<void> {
  const { head, base, ref } = request;
  for (const [commit, source] of [[head.commit, ref], [base.commit, base.commit]]) {
    if (!/^[0-9a-f]{40,64}$/.test(commit)) throw new Refusal("The forge names no commit for the request yet.");
    if (await hasObject(root, commit)) continue;
    const fetch = ["-c", "core.hooksPath=/dev/null", "fetch", "--quiet", ...OBJECTS_ONLY, "--", remote, source];
    await git(root, fetch, { env: { ...env, GIT_TERMINAL_PROMPT: "0" } });
    if (!await hasObject(root, commit)) throw new Refusal("The request was pushed to just now.");
  }
}
