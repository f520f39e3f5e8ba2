import { gitLine } from "../../git/run.ts";
import type { Worktree } from "../../git/worktree.ts";
import { type GitCall, textsOf } from "../effects/effects.ts";
import { parseOptions } from "../effects/options.ts";

export interface Destination {
  readonly remote: string;
  readonly branch: string;
}

const PUSH = {
  valued: "-o --push-option --repo --receive-pack --exec",
  flags: "--dry-run --delete --tags --all --mirror",
};
const CURRENT_BRANCH = /\$\(git (branch --show-current|rev-parse --abbrev-ref HEAD|symbolic-ref --short HEAD)\)/g;

/** GitLab merges on a push option. */
export const asksForMerge = ({ args }: GitCall): boolean =>
  textsOf(parseOptions(args, PUSH).values("-o", "--push-option")).some((text) =>
    /^merge_request\.(auto_)?merge/.test(text)
  );

/** Where a bare `git push` sends `branch`. */
export async function defaultDestination({ root }: Worktree, branch: string): Promise<Destination> {
  const format = "--format=%(push:remotename) %(push:lstrip=3)";
  const [remote, name] = (await gitLine(root, ["for-each-ref", format, `refs/heads/${branch}`])).split(" ");
  return { remote: remote || "origin", branch: name || branch };
}

/** Whether `source` is plainly not the work on the current branch: another branch or a tag that lacks its last commit. */
async function isOtherWork({ root }: Worktree, source: string): Promise<boolean> {
  const refs = [source, `refs/heads/${source}`, `refs/tags/${source}`];
  return await gitLine(root, ["for-each-ref", "--no-contains=HEAD", "--", ...refs]) !== "";
}

/** Where a push would publish the work on `branch`. */
export async function destinationsOf(call: GitCall, worktree: Worktree, branch: string): Promise<Destination[]> {
  const options = parseOptions(call.args, PUSH), [named, ...refspecs] = textsOf(options.operands);
  if (options.has("-n", "--dry-run", "-d", "--delete", "-h", "--help")) return [];
  const usual = await defaultDestination(worktree, branch),
    remote = named ?? options.value("--repo")?.text ?? usual.remote;
  if (options.has("--all", "--branches", "--mirror")) return [{ remote, branch: "every branch" }];
  if (refspecs.length === 0 && options.has("--tags")) {
    return await gitLine(worktree.root, ["tag", "--contains", "HEAD"]) ? [{ remote, branch: "its tags" }] : [];
  }
  if (refspecs.length === 0) return [remote === usual.remote ? usual : { remote, branch }];
  const destinations: Destination[] = [];
  for (const refspec of refspecs) {
    const [source, target = source] = refspec.replace(CURRENT_BRANCH, "HEAD").replace(/^\+/, "").split(":")
      .map((name) => name === "HEAD" || name === "@" ? branch : name.replace(/^refs\/heads\//, ""));
    if (source === branch || source && !await isOtherWork(worktree, source)) {
      destinations.push({ remote, branch: target });
    }
  }
  return destinations;
}

/** Whether Git has recorded a push to `destination` since `time`. */
export async function pushedSince({ root }: Worktree, { remote, branch }: Destination, time: number): Promise<boolean> {
  const log = ["reflog", "show", "--date=unix", "--format=%gd %gs", "-n50", `refs/remotes/${remote}/${branch}`, "--"];
  const entries = (await gitLine(root, log, { accept: [128] })).matchAll(/@\{(\d+)\} update by push/g);
  return [...entries].some(([, seconds]) => Number(seconds) * 1000 > time);
}
