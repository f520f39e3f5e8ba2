import { git, gitFields, gitLine } from "./run.ts";
import { isTrackerPath } from "./tracker-files.ts";

export interface Commit {
  id: string;
  tree: string;
  parent?: string;
  /** Committer time, in whole seconds. */
  seconds: number;
}

/** First-parent history, newest first. `limits` are arguments of `git rev-list` besides HEAD. */
export async function firstParents(root: string, limits: string[]): Promise<Commit[]> {
  const options = ["--first-parent", "--ignore-missing", "--no-commit-header", "--format=%H %T %ct %P"];
  const lines = (await git(root, ["rev-list", ...options, "HEAD", ...limits, "--"])).split("\n").filter(Boolean);
  return lines.map((line) => {
    const [id, tree, seconds, parent] = line.split(" ");
    return { id, tree, seconds: Number(seconds), parent: parent || undefined };
  });
}

/** The files that this branch's commits changed after `from` and since a time. What a merge brought in is not its work. */
export async function committedSince(root: string, from: string | undefined, sinceMs: number): Promise<string[]> {
  const commits = ["--root", "--first-parent", "--no-merges", `--max-age=${Math.floor(sinceMs / 1000)}`];
  const format = ["--no-renames", "--no-show-signature", "--name-only", "--format=", "-z"];
  const range = ["--ignore-missing", "HEAD", ...from ? [`^${from}`] : [], "--"];
  const paths = new Set(await gitFields(root, ["log", ...commits, ...format, ...range]));
  return [...paths].filter((path) => path && !isTrackerPath(path));
}

/** The tree of a commit; without one, the empty tree. */
export function treeOf(root: string, commit: string | undefined): Promise<string> {
  return commit ? gitLine(root, ["rev-parse", `${commit}^{tree}`]) : gitLine(root, ["mktree"], { input: "" });
}

/** Whether HEAD holds every commit of `branch`. A branch that is gone was renamed or merged. */
export async function containsBranch(root: string, branch: string): Promise<boolean> {
  return await gitLine(root, ["rev-list", "-1", "--ignore-missing", `refs/heads/${branch}`, "^HEAD", "--"]) === "";
}

/** False for an object that git has collected. */
export async function hasObject(root: string, id: string): Promise<boolean> {
  return !(await gitLine(root, ["cat-file", "--batch-check"], { input: `${id}\n` })).endsWith("missing");
}
