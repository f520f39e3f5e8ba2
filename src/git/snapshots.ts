import { join } from "node:path";
import { detectSecrets } from "../secrets/detect.ts";
import { textAt } from "../secrets/file-text.ts";
import { git, gitFields, gitLine } from "./run.ts";
import { withScratchIndex } from "./tree.ts";
import { currentBranch, headCommit, type Worktree } from "./worktree.ts";

const REFS = "refs/assay/undo";
const DAY_MS = 24 * 60 * 60 * 1000;
const MAX_FILE_BYTES = 100 * 1024 * 1024;
const MAX_TOTAL_BYTES = 500 * 1024 * 1024;
const MAX_SCANNED_BYTES = 1024 * 1024;
/** Not worth the minutes that they would take, even where nothing ignores them. */
const INSTALLED = ["--exclude=node_modules/", "--exclude=.venv/"];
export const IDENTITY = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((role) => [[`GIT_${role}_NAME`, "Assay"], [`GIT_${role}_EMAIL`, "assay@localhost"]]),
);

/** Bytes go in and come out unchanged, and the repository's hooks stay out of it. */
export const PLAIN = ["core.autocrlf=false", "core.safecrlf=false", "core.hooksPath=/dev/null"]
  .flatMap((setting) => ["-c", setting]);

export interface KeptStash {
  readonly id: string;
  readonly label: string;
}

export interface KeptBranch {
  readonly name: string;
  readonly id: string;
}

export interface Occasion {
  /** The command that was about to run. */
  readonly before: string;
  readonly stashes?: readonly KeptStash[];
  readonly branches?: readonly KeptBranch[];
  /** Only the stashes and branches were at risk. */
  readonly refsOnly?: boolean;
  /** For the snapshot before a restore: the files that it changes, on disk and in the index. */
  readonly changing?: { readonly files: readonly string[]; readonly staged: readonly string[] };
}

/** The state of a worktree's files, as git trees. */
export interface Capture {
  readonly tree: string;
  /** Absent while the index has conflicts. */
  readonly index?: string;
  /** Files that were too large to keep, or untracked and holding a credential. */
  readonly leftOut: readonly string[];
}

export interface Snapshot extends Occasion, Capture {
  readonly id: string;
  readonly at: number;
  readonly root: string;
  /** It is not the main checkout. */
  readonly linked: boolean;
  readonly branch: string;
  readonly head?: string;
}

export const zeroTerminated = (paths: readonly string[]): string => paths.map((path) => `${path}\0`).join("");

/** Ignored files stay out of git, except those in `also`. */
export function capture(worktree: Worktree, also: readonly string[] = []): Promise<Capture> {
  const { root } = worktree;
  return withScratchIndex(worktree, async (env) => {
    const index = await gitLine(root, [...PLAIN, "write-tree"], { env, accept: [128] }) || undefined;
    const list = (kind: string) =>
      gitFields(root, ["ls-files", "-z", kind, "--exclude-standard", ...INSTALLED], { env });
    const [modified, others] = await Promise.all([list("--modified"), list("--others")]);
    const changed = [...modified, ...others], untracked = new Set(others);
    const kept: string[] = [], leftOut: string[] = [];
    let total = 0;
    // A name that ends in a slash is a nested repository, which git cannot hold.
    for (const name of new Set([...changed.filter((name) => !name.endsWith("/")), ...also])) {
      const path = join(root, name), size = await Deno.lstat(path).then(({ size }) => size, () => 0);
      // `git push --mirror` would publish it.
      const secret = untracked.has(name) && size <= MAX_SCANNED_BYTES && (await detectSecrets(textAt(path))).length > 0;
      (secret || size > MAX_FILE_BYTES || (total += size) > MAX_TOTAL_BYTES ? leftOut : kept).push(name);
    }
    const update = [...PLAIN, "update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
    await git(root, update, { env, input: zeroTerminated(kept) });
    return { tree: await gitLine(root, [...PLAIN, "write-tree"], { env }), index, leftOut };
  });
}

/** The repository's snapshots, newest first. Those older than `keepDays` are deleted on the way. */
export async function listSnapshots({ root }: Worktree, keepDays: number): Promise<Snapshot[]> {
  const format = "--format=%(refname:lstrip=3) %(committerdate:unix) %(contents:body)%00";
  const entries = (await git(root, ["for-each-ref", format, REFS])).split("\0\n").slice(0, -1);
  const all = entries.flatMap((entry) => {
    const [, id, seconds, record] = entry.match(/^(\S+) (\d+) (\{.*\})\s*$/s) ?? [];
    return record ? [{ snapshot: { ...JSON.parse(record), id } as Snapshot, age: Date.now() - +seconds * 1000 }] : [];
  });
  const expired = all.filter(({ age }) => age > keepDays * DAY_MS);
  const input = expired.map(({ snapshot }) => `delete ${REFS}/${snapshot.id}\n`).join("");
  if (input) await git(root, [...PLAIN, "update-ref", "--stdin"], { input });
  return all.filter((entry) => !expired.includes(entry)).map(({ snapshot }) => snapshot).sort((a, b) => b.at - a.at);
}

/** Keeps the worktree's files under a private ref. The index, the stash and the branch stay as they are. */
export async function takeSnapshot(worktree: Worktree, occasion: Occasion, keepDays: number): Promise<Snapshot> {
  const { root } = worktree;
  const [files, head, branch, earlier] = await Promise.all([
    capture(worktree, occasion.changing?.files),
    headCommit(worktree),
    currentBranch(worktree),
    listSnapshots(worktree, keepDays),
  ]);
  const content = { ...occasion, ...files, root, linked: worktree.gitDir !== worktree.commonDir, branch, head };
  const record = { ...content, at: Date.now() };
  const { id: _, at = 0, ...latest } = earlier[0] ?? {};
  if (record.at - at < DAY_MS / 24 && JSON.stringify(latest) === JSON.stringify(content)) return earlier[0];

  const commit = (tree: string, parents: (string | undefined)[], input: string) => {
    const links = [...new Set(parents)].flatMap((parent) => parent ? ["-p", parent] : []);
    return gitLine(root, ["commit-tree", "--no-gpg-sign", ...links, tree], { env: IDENTITY, input });
  };
  // Being its parents keeps the staged files, the stashes and the branch tips from git's garbage collection.
  const staged = files.index && await commit(files.index, [head], "Assay undo snapshot: the index\n");
  const tips = [...occasion.stashes ?? [], ...occasion.branches ?? []].map(({ id }) => id);
  const made = await commit(files.tree, [head, staged, ...tips], `Assay undo snapshot\n\n${JSON.stringify(record)}\n`);
  const id = made.slice(0, 8);
  await git(root, [...PLAIN, "update-ref", `${REFS}/${id}`, made]);
  return { ...record, id };
}
