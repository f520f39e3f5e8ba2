import { join } from "node:path";
import { entryAt, isFolder, realPath } from "../../core/files.ts";
import { git, gitFields } from "../../git/run.ts";
import type { KeptStash } from "../../git/snapshots.ts";
import { listStashes } from "../../git/stashes.ts";
import { currentBranch, type Worktree } from "../../git/worktree.ts";
import { holdsCredentials, isDisposable } from "./disposable.ts";

/** A file whose content is in no commit. */
export interface Change {
  readonly path: string;
  state: "tracked" | "untracked" | "ignored";
  staged: boolean;
  unstaged: boolean;
  /** HEAD does not have it. */
  readonly isNew: boolean;
  readonly conflicted: boolean;
  /** A submodule or a nested repository. */
  readonly isRepository: boolean;
}

/** A stash on disk, or one that an earlier step of the same command would make. */
export type Stash = KeptStash | { readonly changes: readonly Change[] };

function changeOf(root: string, entry: string): Change | undefined {
  const [index, tree] = entry, name = entry.slice(3), path = join(root, name).replace(/\/$/, "");
  const state = index === "?" ? "untracked" : index === "!" ? "ignored" : "tracked", tracked = state === "tracked";
  const conflicted = /U|AA|DD/.test(index + tree);
  const staged = tracked && /[MAT]/.test(index), unstaged = !tracked || conflicted || /[MAT]/.test(tree);
  // Bringing back a deleted file loses nothing.
  if (!staged && !unstaged) return undefined;
  const isNew = !tracked || index === "A" || tree === "A";
  if (isDisposable(name, !isNew) || state === "ignored" && (name.endsWith("/") || !holdsCredentials(name))) return;
  const isRepository = tracked ? isFolder(path) : name.endsWith("/");
  return { path, state, staged, unstaged, isNew, conflicted, isRepository };
}

/** A worktree as it would be at some step of a command. Git is asked once, and only for what a step needs. */
export class Checkout {
  /** Branches that an earlier step would merge, push or copy. */
  readonly securedBranches = new Set<string>();
  /** Set once a step would change branch. */
  switchedTo?: string;
  #changes?: Set<Change>;
  #stashes?: Stash[];

  constructor(readonly worktree: Worktree) {}

  async changes(): Promise<Set<Change>> {
    if (this.#changes) return this.#changes;
    const { root } = this.worktree;
    const status = ["status", "--porcelain", "-z", "--untracked-files=all", "--ignored=matching", "--no-renames"];
    return this.#changes = new Set((await gitFields(root, status)).flatMap((entry) => changeOf(root, entry) ?? []));
  }

  /** Removes and returns the changes that pass `test`. */
  async take(test: (change: Change) => boolean): Promise<Change[]> {
    const changes = await this.changes(), taken = [...changes].filter(test);
    for (const change of taken) changes.delete(change);
    return taken;
  }

  async stashes(): Promise<Stash[]> {
    return this.#stashes ??= await listStashes(this.worktree);
  }

  async branch(): Promise<string> {
    return this.switchedTo ?? await currentBranch(this.worktree);
  }

  /** The lines that a git command prints. Exit code 1 means none. */
  async lines(...args: string[]): Promise<string[]> {
    return (await git(this.worktree.root, args, { accept: [1] })).split("\n").filter(Boolean);
  }

  /** Whether the file `name` has the content of the blob `revision`. */
  async holds(name: string, revision: string): Promise<boolean> {
    if (!entryAt(join(this.worktree.root, name))?.isFile()) return false;
    const [[own], [other]] = await Promise.all([
      this.lines("hash-object", "--", name),
      this.lines("rev-parse", revision),
    ]);
    return own === other;
  }

  /** The tops of the repository's other worktrees that still exist. */
  async linkedRoots(): Promise<string[]> {
    if (!isFolder(join(this.worktree.commonDir, "worktrees"))) return [];
    const roots = (await this.lines("worktree", "list", "--porcelain")).flatMap((line) =>
      line.match(/^worktree (.*)/)?.[1] ?? []
    );
    return roots.slice(1).filter(isFolder).map((root) => realPath(root));
  }

  async commitOf(revision: string): Promise<string | undefined> {
    return (await this.lines("rev-parse", "--quiet", "--verify", "--end-of-options", `${revision}^{commit}`))[0];
  }
}
