import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Config } from "../../../../config/config.ts";
import { messageOf, Refusal } from "../../../../core/errors.ts";
import { oneLine, someOf } from "../../../../core/text.ts";
import { git } from "../../../../git/run.ts";
import { readStatus } from "../../../../git/snapshot.ts";
import { PLAIN, takeSnapshot } from "../../../../git/snapshots.ts";
import { findWorktree, headCommit } from "../../../../git/worktree.ts";
import { namesIn, removeTree } from "../../../../runner/files.ts";
import type { Chain } from "../../../chain.ts";
import type { ChainRecord } from "../../../record.ts";
import { entryKind } from "../../entries.ts";
import { lendDependencies } from "./dependencies.ts";
import { looseCommit, merges } from "./merge.ts";
import { nameIn } from "./track.ts";

/** Inside the session's folder, where the client lets agents edit. */
const FOLDER = ".assay-tracks";

export interface Place {
  track: string;
  root: string;
  /** The tree that it started from. */
  tree: string;
}

export const openings = entryKind<Place>("track worktree");
const closings = entryKind<{ root: string; snapshot?: string; left?: string }>("end of a track worktree");

/** The worktrees that have not been cleaned up, by track. */
export function openWorktrees(record: ChainRecord): Map<string, Place & { at: number }> {
  const isClosed = ({ root, at }: Place & { at: number }) =>
    closings.all(record).some((closing) => closing.root === root && closing.at >= at);
  return new Map(openings.all(record).filter((place) => !isClosed(place)).map((place) => [place.track, place]));
}

const isThere = (root: string): boolean => findWorktree(root)?.root === root;

/** Gives a track a detached worktree with the chain's present files, unless it still has one. */
export async function openWorktree(chain: Chain, track: string): Promise<string | void> {
  const known = openWorktrees(chain).get(track), main = chain.place.root;
  if (known && isThere(known.root)) {
    return await chain.append(openings.fact({ track, root: known.root, tree: known.tree }));
  }
  const folder = join(main, chain.folder, FOLDER), name = `${chain.id}-${nameIn(track)}`;
  let root = join(folder, name);
  for (let number = 2; existsSync(root); number++) root = join(folder, `${name}-${number}`);
  mkdirSync(folder, { recursive: true });
  // The folder ignores itself, so neither git nor a proof sees it.
  writeFileSync(join(folder, ".gitignore"), "*\n");
  const { tree } = await chain.snapshot(), commit = await looseCommit(main, tree, await headCommit(chain.worktree));
  await git(main, [...PLAIN, "worktree", "add", "--quiet", "--force", "--detach", "--", root, commit]).catch(
    (error) => {
      throw new Refusal(`${messageOf(error)}\nClear that up and call \`next\`, or amend the \`plan\` to one track.`);
    },
  );
  await chain.append(openings.fact({ track, root, tree }));
  return await lendDependencies({ from: main, to: root }).catch((error) =>
    `The track ${nameIn(track)} may lack installed packages: ${oneLine(messageOf(error), 300)}`
  );
}

/** Returns the snapshot by which `assay undo` brings its files back. */
async function saveAndRemove(chain: Chain, { track, root }: Place, config: Config): Promise<string | undefined> {
  const remove = ["worktree", "remove", "--force", "--", root];
  // Git may still list a worktree whose folder was deleted.
  if (!isThere(root)) return void await git(chain.place.root, remove, { accept: [128] });
  const worktree = findWorktree(root)!, before = `Assay removed the worktree of the track ${nameIn(track)}`;
  const { id, leftOut } = await takeSnapshot(worktree, { before }, config["undo.keepDays"]);
  const unsaved = [...leftOut, ...(await readStatus(worktree)).nested];
  if (unsaved.length > 0) throw new Refusal(`No copy of ${someOf(unsaved)} can be kept.`);
  await git(chain.place.root, remove);
  return id;
}

/** Removes a worktree, unless that would lose work. Returns what the person should know. */
export async function closeWorktree(chain: Chain, place: Place, config: Config): Promise<string | undefined> {
  const { track, root } = place;
  try {
    const snapshot = await saveAndRemove(chain, place, config);
    await chain.append(closings.fact({ root, snapshot }));
    await removeIfEmpty(dirname(root));
    if (!snapshot || merges.all(chain).some((merge) => merge.track === track)) return undefined;
    return `The track ${nameIn(track)} was not merged. \`assay undo ${snapshot}\` brings its worktree back.`;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const left = `${error.message} So ${root} stays. Tell the user, who can end it with \`git worktree remove\`.`;
    await chain.append(closings.fact({ root, left }));
    return left;
  }
}

async function removeIfEmpty(folder: string): Promise<void> {
  if ((await namesIn(folder)).every((name) => name === ".gitignore")) await removeTree(folder);
}
