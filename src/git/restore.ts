import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { Refusal } from "../core/errors.ts";
import { isWithin } from "../core/paths.ts";
import { git, gitFields, gitLine } from "./run.ts";
import { capture, type KeptBranch, PLAIN, type Snapshot, takeSnapshot, zeroTerminated } from "./snapshots.ts";
import { listStashes } from "./stashes.ts";
import { withScratchIndex } from "./tree.ts";
import { findWorktree, headCommit, type Worktree } from "./worktree.ts";

export interface Restored {
  readonly root: string;
  readonly files: string[];
  readonly stashes: string[];
  readonly branches: string[];
  /** The snapshot that undoes this restore; absent if no file changed. */
  readonly undo?: string;
}

/** The files that differ between two trees. `from` is undefined before the first commit. */
function differences(root: string, from: string | undefined, to: string, filter = "AMDT"): Promise<string[]> {
  const compare = ["diff-tree", "--ignore-submodules", `--diff-filter=${filter}`];
  return gitFields(root, [...from ? compare : ["ls-tree"], "-r", "-z", "--name-only", ...from ? [from] : [], to]);
}

const commitOf = (root: string, branch: string): Promise<string> =>
  gitLine(root, ["rev-parse", "--quiet", "--verify", `refs/heads/${branch}`], { accept: [1] });

/** The worktree that the snapshot came from, made again if it was removed. */
async function worktreeOf(snapshot: Snapshot, here: Worktree): Promise<Worktree> {
  const { root, head, branch } = snapshot, found = existsSync(root) ? findWorktree(root) : undefined;
  if (found?.root === root && Deno.realPathSync(found.commonDir) === Deno.realPathSync(here.commonDir)) return found;
  // The main checkout cannot be removed without its snapshots, so it has moved.
  if (!snapshot.linked) return findWorktree(here.commonDir) ?? here;
  if (!head) {
    throw new Refusal(`The worktree ${root} is gone and had no commit. Add it again with \`git worktree add\`.`);
  }
  const taken = (await git(here.root, ["worktree", "list", "--porcelain"])).includes(`branch refs/heads/${branch}\n`);
  const start = !taken && await commitOf(here.root, branch) === head ? [root, branch] : ["--detach", root, head];
  await git(here.root, [...PLAIN, "worktree", "add", "--force", ...start]);
  return findWorktree(root)!;
}

/** The work that was uncommitted then, and tracked files that have gone missing since. Later commits are left alone. */
async function filesToRestore(snapshot: Snapshot, worktree: Worktree) {
  const { root } = worktree, { tree, index, head, changing, leftOut } = snapshot;
  const now = await capture(worktree, changing?.files), headNow = await headCommit(worktree);
  const missing = headNow ? await differences(root, headNow, now.tree, "D") : [];
  const wanted = new Set(changing?.files ?? [...await differences(root, head, tree), ...missing]);
  const wasStaged = new Set(changing?.staged ?? (index ? await differences(root, head, index) : []));
  // A file that now stands where a folder is wanted has to make way.
  for (const name of wanted) wanted.add(dirname(name));
  const differing = await differences(root, now.tree, tree);
  return {
    files: differing.filter((name) => wanted.has(name) && !leftOut.includes(name)),
    staged: index && now.index ? (await differences(root, now.index, index)).filter((name) => wasStaged.has(name)) : [],
  };
}

async function writeFiles(worktree: Worktree, { tree, index }: Snapshot, files: string[], staged: string[]) {
  const { root } = worktree, held = new Set(await differences(root, undefined, tree));
  for (const name of files.filter((name) => !held.has(name))) await Deno.remove(join(root, name));
  await withScratchIndex(worktree, async (env) => {
    await git(root, [...PLAIN, "read-tree", tree], { env });
    const input = zeroTerminated(files.filter((name) => held.has(name)));
    await git(root, [...PLAIN, "checkout-index", "--force", "-z", "--stdin"], { env, input });
  });
  if (staged.length === 0) return;
  const reset = ["--literal-pathspecs", "reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", index!];
  await git(root, [...PLAIN, ...reset], { input: zeroTerminated(staged) });
}

/** A branch whose name is in use again comes back beside it. */
async function restoreBranch(root: string, { name, id }: KeptBranch): Promise<string[]> {
  for (const candidate of [name, `${name}-${id.slice(0, 8)}`]) {
    const tip = await commitOf(root, candidate);
    if (tip === id) return [];
    if (tip) continue;
    await git(root, ["branch", "--", candidate, id]);
    return [candidate];
  }
  return [];
}

/** Brings back what `snapshot` holds, or only the files within the absolute paths `only`. */
export async function restoreSnapshot(
  snapshot: Snapshot,
  here: Worktree,
  only: readonly string[],
  keepDays: number,
): Promise<Restored> {
  const worktree = await worktreeOf(snapshot, here), { root } = worktree, whole = only.length === 0;
  const chosen = (name: string) => whole || only.some((path) => isWithin(join(root, name), path));
  // A command that only dropped stashes or branches left the files alone, and so does its undo.
  const all = snapshot.refsOnly && whole ? { files: [], staged: [] } : await filesToRestore(snapshot, worktree);
  const files = all.files.filter(chosen), staged = all.staged.filter(chosen);
  let undo: Snapshot | undefined;
  if (files.length + staged.length > 0) {
    undo = await takeSnapshot(worktree, { before: `assay undo ${snapshot.id}`, changing: { files, staged } }, keepDays);
    const unsaved = files.find((name) => undo!.leftOut.includes(name));
    if (unsaved) {
      throw new Refusal(
        `${unsaved} is too large or holds a credential, so no copy of it can be kept. Move it aside, then restore again.`,
      );
    }
    await writeFiles(worktree, snapshot, files, staged);
  }

  const present = new Set((await listStashes(worktree)).map(({ id }) => id)), branches = [];
  const stashes = whole ? snapshot.stashes?.filter(({ id }) => !present.has(id)) ?? [] : [];
  for (const { id, label } of stashes.toReversed()) await git(root, ["stash", "store", "--message", label, id]);
  for (const branch of whole ? snapshot.branches ?? [] : []) branches.push(...await restoreBranch(root, branch));
  const labels = stashes.map(({ label }) => label);
  return { root, files: [...new Set([...files, ...staged])], stashes: labels, branches, undo: undo?.id };
}
