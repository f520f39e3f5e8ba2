// Ignored files that may have been built from the project's code: each side must see only its own.
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { isWithin } from "../../core/paths.ts";
import { gitFields } from "../../git/run.ts";
import { copyTree, find, kilobytesIn, removeTree } from "../files.ts";
import { isEnvironment, untracked } from "./kinds.ts";
import type { Move } from "./redirect.ts";
import { repoint } from "./repoint.ts";

const MOST_KILOBYTES = 200 * 1024;
const TEST_NAME = /(^|[/._-])(tests?|specs?)([/._-]|$)|Tests?\b/;

/** Copies the output of packages that still equal the base, keeps a spare in `store`, and returns its paths. */
export async function storeGenerated(
  paths: string[],
  base: string,
  packages: string[],
  move: Move,
  store: string,
): Promise<string[]> {
  await removeTree(store);
  const unaffected = async (candidates: string[]): Promise<string[]> => {
    const changed = candidates.length > 0 ? await changedSince(base, move.from) : [];
    return candidates.filter((path) => !isAffected(path, changed, packages));
  };
  const copied = await copyOver(await unaffected(paths.filter((path) => !existsSync(join(move.to, path)))), move);
  // The work may have begun, and been built, during the copy.
  const stored = await unaffected(copied);
  for (const path of copied) {
    await (stored.includes(path) ? copyTree(join(move.to, path), join(store, path)) : removeTree(join(move.to, path)));
  }
  return stored;
}

/** Whether one of the `changed` paths lies in the package that `output` belongs to. */
export function isAffected(output: string, changed: string[], packages: string[]): boolean {
  const owner = packages.filter((it) => isWithin(output, it)).sort().at(-1);
  return changed.some((it) => !owner || isWithin(it, owner));
}

async function changedSince(base: string, root: string): Promise<string[]> {
  // `git diff` would rewrite the user's index.
  const edited = await gitFields(root, ["diff-index", "-z", "--name-only", base, "--"]);
  return [...edited, ...(await untracked(root, "--no-empty-directory")).filter((path) => !isEnvironment(root, path))];
}

export async function restoreGenerated(stored: string[], { to }: Move, store: string): Promise<void> {
  for (const path of stored) {
    await removeTree(join(to, path));
    await copyTree(join(store, path), join(to, path));
  }
}

/**
 * For a copy of the current tree, whose check may rely on a build that the suite made. Such a run vouches for the
 * base's run, so it gets nothing that the base lacked: no output without a counterpart there, and no compiled tests.
 */
export async function adoptGenerated(paths: string[], move: Move): Promise<void> {
  const adopted = [];
  for (const path of paths.filter((it) => existsSync(join(move.from, it)) && existsSync(join(move.to, it)))) {
    const suspects = await find(join(move.from, path), ["-iname", "*test*", "-o", "-iname", "*spec*"]);
    if (![path, ...suspects.map((it) => relative(move.from, it))].some((it) => TEST_NAME.test(it))) adopted.push(path);
  }
  await copyOver(adopted, move);
}

/** Returns the paths for which there was room. */
async function copyOver(paths: string[], move: Move): Promise<string[]> {
  const copied = [];
  let room = MOST_KILOBYTES;
  for (const path of paths) {
    const source = join(move.from, path), target = join(move.to, path);
    const size = await kilobytesIn(source).catch(() => Infinity);
    if (size > room) continue;
    room -= size;
    await removeTree(target);
    await copyTree(source, target);
    await repoint(source, target, move);
    copied.push(path);
  }
  return copied;
}
