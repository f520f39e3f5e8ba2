import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { gitLine } from "./run.ts";

export interface Worktree {
  /** The top folder, with symlinks resolved. */
  readonly root: string;
  readonly gitDir: string;
  /** Shared by all worktrees of one repository. */
  readonly commonDir: string;
}

/** The innermost worktree that holds `path`, which need not exist. No process is started: hooks call this. */
export function findWorktree(path: string): Worktree | undefined {
  let folder = path;
  while (!existsSync(folder)) folder = dirname(folder);
  for (folder = realpathSync.native(folder);; folder = dirname(folder)) {
    const found = worktreeAt(folder);
    if (found || folder === dirname(folder)) return found;
  }
}

function worktreeAt(root: string): Worktree | undefined {
  const marker = join(root, ".git");
  if (existsSync(`${marker}/HEAD`)) return { root, gitDir: marker, commonDir: marker };
  if (!existsSync(marker) || !statSync(marker).isFile()) return undefined;
  const gitDir = resolve(root, readFileSync(marker, "utf8").replace(/^gitdir:/, "").trim());
  const pointer = join(gitDir, "commondir");
  const commonDir = existsSync(pointer) ? resolve(gitDir, readFileSync(pointer, "utf8").trim()) : gitDir;
  return { root, gitDir, commonDir };
}

/** The branch that is checked out or being rebased; "HEAD" when detached. */
export async function currentBranch({ root, gitDir }: Worktree): Promise<string> {
  const head = readFileSync(join(gitDir, "HEAD"), "utf8").trim();
  // A reftable repository keeps a placeholder in that file.
  if (head.endsWith("/.invalid")) return await gitLine(root, ["branch", "--show-current"]) || "HEAD";
  if (head.startsWith("ref:")) return head.replace(/^ref: refs\/heads\//, "");
  const rebasing = ["rebase-merge", "rebase-apply"].map((state) => join(gitDir, state, "head-name")).find(existsSync);
  return rebasing && readFileSync(rebasing, "utf8").match(/^refs\/heads\/(.+)/)?.[1] || "HEAD";
}

/** HEAD's commit id; undefined before the first commit. */
export async function headCommit({ root }: Worktree): Promise<string | undefined> {
  return await gitLine(root, ["rev-parse", "--quiet", "--verify", "HEAD^{commit}"], { accept: [1] }) || undefined;
}
