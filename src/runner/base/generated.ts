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
  if (paths.length === 0) return [];
  // `git diff` would rewrite the user's index.
  const edited = await gitFields(move.from, ["diff-index", "-z", "--name-only", base, "--"]);
  const added = (await untracked(move.from, "--no-empty-directory")).filter((path) => !isEnvironment(move.from, path));
  const changed = [...edited, ...added];
  const unaffected = paths.filter((path) => {
    const owner = packages.filter((it) => isWithin(path, it)).sort().at(-1);
    return !existsSync(join(move.to, path)) && !changed.some((it) => !owner || isWithin(it, owner));
  });
  const stored = await copyOver(unaffected, move);
  for (const path of stored) await copyTree(join(move.to, path), join(store, path));
  return stored;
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
