import { lstatSync, type Stats } from "node:fs";
import { Refusal } from "../core/errors.ts";
import { git, gitFields, gitLine } from "./run.ts";
import { withScratchIndex } from "./tree.ts";
import type { Worktree } from "./worktree.ts";

const MAX_UNTRACKED_FILES = 20_000;
const MAX_UNTRACKED_BYTES = 512 * 1024 * 1024;

/** File times come from a clock that ticks up to this coarsely. */
export const FILE_CLOCK_TICK_MS = 10;

export interface UntrackedFile {
  path: string;
  /** When it was last written, made or moved here. */
  changedAt: number;
}

/** How a worktree differs from its index. */
export interface Status {
  readonly untracked: readonly UntrackedFile[];
  readonly modified: readonly string[];
  readonly deleted: readonly string[];
  /** Untracked repositories and worktrees, each with a trailing slash. */
  readonly nested: readonly string[];
  /** Untracked files whose names are not UTF-8, and so cannot be read. */
  readonly misnamed: readonly string[];
  /** Their uncommitted edits are in no tree of this repository. */
  readonly dirtySubmodules: readonly string[];
  readonly stats: ReadonlyMap<string, Stats>;
  readonly index: Stats | undefined;
}

/** No program can set ctime back, but Deno reports it in whole seconds; the other two are exact. */
const changedAt = ({ ctimeMs, mtimeMs, birthtimeMs }: Stats): number => Math.max(ctimeMs, mtimeMs, birthtimeMs);

export async function readStatus({ root, gitDir }: Worktree): Promise<Status> {
  const index = lstatSync(`${gitDir}/index`, { throwIfNoEntry: false });
  const options = ["--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=untracked"];
  const untracked: UntrackedFile[] = [],
    modified: string[] = [],
    deleted: string[] = [],
    nested: string[] = [],
    misnamed: string[] = [];
  const stats = new Map<string, Stats>();
  for (const entry of await gitFields(root, ["status", ...options])) {
    const path = entry.slice(3), code = entry.slice(0, 2);
    // A trailing slash marks a nested repository or worktree, which is a tree of its own.
    if (path.endsWith("/")) nested.push(path);
    if (code[1] === " " || path.endsWith("/")) continue;
    const stat = code[1] === "D" && code !== "UD" ? undefined : lstatSync(`${root}/${path}`, { throwIfNoEntry: false });
    if (stat) stats.set(path, stat);
    if (code !== "??") (stat ? modified : deleted).push(path);
    else if (stat) untracked.push({ path, changedAt: changedAt(stat) });
    else if (path.includes("\ufffd")) misnamed.push(path);
  }
  const dirtySubmodules: string[] = [];
  for (const path of modified.filter((path) => stats.get(path)!.isDirectory())) {
    if (await git(`${root}/${path}`, ["status", "--porcelain", "--untracked-files=no", "."])) {
      dirtySubmodules.push(path);
    }
  }
  return { untracked, modified, deleted, nested, misnamed, dirtySubmodules, stats, index };
}

/** Turns statuses into tree ids without touching the user's index, and remembers the last. */
export class TreeWriter {
  private last?: { fingerprint: string; tree: string };

  /** The tree of the worktree with only the `included` ones of its untracked files. */
  async write(worktree: Worktree, status: Status, included: readonly string[]): Promise<string> {
    checkSize(status, included);
    const present = [...status.modified, ...included];
    const stats = [status.index, ...present.map((path) => status.stats.get(path))];
    const stamps = stats.map((stat) => stat && [stat.ino, stat.size, stat.mtimeMs, stat.ctimeMs]);
    const fingerprint = JSON.stringify([worktree.root, present, status.deleted, stamps]);
    if (this.last?.fingerprint === fingerprint) return this.last.tree;
    // A file this fresh could change again without getting a new time.
    const settled = stats.every((stat) => !stat || changedAt(stat) < Date.now() - FILE_CLOCK_TICK_MS);
    const tree = await withScratchIndex(worktree, async (env) => {
      const update = (options: string[], paths: readonly string[]) =>
        paths.length > 0 &&
        git(worktree.root, ["update-index", ...options, "-z", "--stdin"], {
          env,
          input: `${paths.join("\0")}\0`,
        });
      await update(["--force-remove"], status.deleted);
      await update(["--add", "--remove", "--replace"], present);
      return await gitLine(worktree.root, ["write-tree"], { env });
    });
    this.last = settled ? { fingerprint, tree } : undefined;
    return tree;
  }
}

function checkSize({ stats }: Status, included: readonly string[]): void {
  const sizeOf = (path: string) => stats.get(path)!.size;
  const bytes = included.reduce((sum, path) => sum + sizeOf(path), 0);
  if (included.length <= MAX_UNTRACKED_FILES && bytes <= MAX_UNTRACKED_BYTES) return;
  const largest = included.reduce((one, other) => sizeOf(other) > sizeOf(one) ? other : one);
  throw new Refusal(
    `The change has ${included.length} new files of ${Math.round(bytes / 2 ** 20)} MB, such as ${largest}; the limit ` +
      `is ${MAX_UNTRACKED_FILES} files or ${MAX_UNTRACKED_BYTES / 2 ** 20} MB. Add generated files to .gitignore.`,
  );
}
