import { existsSync } from "node:fs";
import { messageOf, Refusal } from "../../core/errors.ts";
import { git, gitFields, gitLine } from "../../git/run.ts";
import { withScratchIndex } from "../../git/tree.ts";
import { findWorktree, type Worktree } from "../../git/worktree.ts";

export interface Uncommitted {
  /** As `git status --short` names them. */
  files: { status: string; path: string }[];
  /** Repositories inside the worktree, which git does not look into. */
  nested: string[];
}

export async function uncommittedIn({ root }: Worktree): Promise<Uncommitted> {
  const entries = await gitFields(root, ["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames"]);
  const all = entries.map((entry) => ({ status: entry.slice(0, 2), path: entry.slice(3) }));
  const isNested = ({ path }: { path: string }) => existsSync(`${root}/${path}/.git`);
  return { files: all.filter((entry) => !isNested(entry)), nested: all.filter(isNested).map(({ path }) => path) };
}

/** The trees of a worktree's index and of its files. The worktree is only read. */
export function treesOf(worktree: Worktree, { files }: Uncommitted): Promise<{ staged: string; whole: string }> {
  return withScratchIndex(worktree, async (env) => {
    const staged = await gitLine(worktree.root, ["write-tree"], { env });
    const input = files.map(({ path }) => `${path}\0`).join("");
    await git(worktree.root, ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { env, input });
    return { staged, whole: await gitLine(worktree.root, ["write-tree"], { env }) };
  });
}

/** Copies uncommitted work into a clean worktree on the same commit, staged as it was. Returns its tree. */
export async function carryWork(from: Worktree, work: Uncommitted, to: Worktree): Promise<string> {
  const { staged, whole } = await treesOf(from, work);
  await git(to.root, ["update-index", "-q", "--refresh"]);
  await git(to.root, ["read-tree", "-m", "-u", "HEAD", whole]);
  await git(to.root, ["read-tree", "--reset", staged]);
  return whole;
}

/** Makes a worktree on a new branch and fills it. If that fails, neither is left behind. */
export async function addWorktree<Result>(
  repository: string,
  { path, branch, start }: { path: string; branch: string; start: string },
  fill: (worktree: Worktree) => Promise<Result>,
): Promise<Result> {
  await git(repository, ["worktree", "add", "--quiet", "--no-track", "-b", branch, "--", path, start]);
  try {
    return await fill(findWorktree(path)!);
  } catch (error) {
    await git(repository, ["worktree", "remove", "--force", "--", path]);
    await git(repository, ["branch", "-D", "--", branch]);
    throw new Refusal(`Nothing was taken over, because the work could not be copied: ${messageOf(error)}`);
  }
}

export async function branchExists(repository: string, branch: string): Promise<boolean> {
  return Boolean(
    await gitLine(repository, ["rev-parse", "--quiet", "--verify", `refs/heads/${branch}`], { accept: [1] }),
  );
}
