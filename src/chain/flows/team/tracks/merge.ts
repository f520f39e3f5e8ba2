import { messageOf, Refusal } from "../../../../core/errors.ts";
import { readFiles } from "../../../../git/blobs.ts";
import { changedFiles } from "../../../../git/diff.ts";
import { git, gitFields, gitLine } from "../../../../git/run.ts";
import { IDENTITY, zeroTerminated } from "../../../../git/snapshots.ts";
import { withScratchIndex } from "../../../../git/tree.ts";
import { isBystander } from "../../../bystanders.ts";
import type { Chain } from "../../../chain.ts";
import { entryKind } from "../../entries.ts";

/** A track has entered the chain's worktree, which went `from` one tree `to` another. */
export interface Merge {
  track: string;
  from: string;
  to: string;
  conflicts: string[];
}

export const MERGE = "merge";
export const merges = entryKind<Merge>(MERGE);

/** A commit that no branch has. Git merges and checks out only commits. */
export function looseCommit(root: string, tree: string, parent: string | undefined): Promise<string> {
  const args = ["commit-tree", "--no-gpg-sign", "-m", "Assay track", ...parent ? ["-p", parent] : [], tree];
  return gitLine(root, args, { env: IDENTITY });
}

/** A track's tree without the caches that its builder's runs have left. */
async function withoutCaches(chain: Chain, from: string, to: string): Promise<string> {
  const { root } = chain.place, changedAt = Date.now();
  const caches = (await changedFiles(root, from, to))
    .filter(({ path, status }) => status === "added" && isBystander(chain, { path, changedAt }));
  if (caches.length === 0) return to;
  return await withScratchIndex(chain.worktree, async (env) => {
    await git(root, ["read-tree", to], { env });
    const input = zeroTerminated(caches.map(({ path }) => path));
    await git(root, ["update-index", "--force-remove", "-z", "--stdin"], { env, input });
    return await gitLine(root, ["write-tree"], { env });
  });
}

async function mergeInto(chain: Chain, from: string, work: { from: string; to: string }): Promise<string[]> {
  const { root } = chain.place, base = await looseCommit(root, work.from, undefined);
  const sides = [from, await withoutCaches(chain, work.from, work.to)].map((tree) => looseCommit(root, tree, base));
  const options = ["--write-tree", "--name-only", "--no-messages", "-z"];
  const merged = await gitFields(root, ["merge-tree", ...options, ...await Promise.all(sides)], { accept: [1] });
  // Git refuses to overwrite a file that is not as `from` has it, and then writes nothing.
  await withScratchIndex(chain.worktree, async (env) => {
    await git(root, ["read-tree", "--reset", from], { env });
    await git(root, ["update-index", "-q", "--refresh"], { env });
    await git(root, ["read-tree", "-m", "-u", "--no-recurse-submodules", from, merged[0]], { env });
  });
  return merged.slice(1);
}

/** Merges a track's work into the chain's files, conflict markers and all. The index and the branch stay as they are. */
export async function mergeTrack(chain: Chain, track: string, work: { from: string; to: string }): Promise<void> {
  const from = (await chain.snapshot()).tree;
  const conflicts = await mergeInto(chain, from, work).catch((error) => {
    throw new Refusal(
      `A track could not be merged, and is still in its worktree. ${messageOf(error)}\nIf a file is in the way, ask ` +
        "the user to move it, then call `next`. Merging needs git 2.38; without it, amend the `plan` to one new track.",
    );
  });
  await chain.append(merges.fact({ track, from, to: (await chain.snapshot()).tree, conflicts }));
}

/** Those of `paths` that still hold a marker of one of Assay's merges, whose sides are named by commit. */
export async function conflictedAmong(root: string, tree: string, paths: readonly string[]): Promise<string[]> {
  const files = await readFiles(root, tree, paths);
  return [...files].filter(([, text]) => /^(<{7,}|>{7,}) [\da-f]{40}/m.test(text)).map(([path]) => path);
}
