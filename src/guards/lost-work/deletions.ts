import { dirname, join } from "node:path";
import { entryAt } from "../../core/files.ts";
import { isWithin } from "../../core/paths.ts";
import { gitLine } from "../../git/run.ts";
import { findWorktree, type Worktree } from "../../git/worktree.ts";
import type { FileEffect } from "../effects/effects.ts";
import { below } from "../effects/paths.ts";
import { reaches } from "../effects/selection.ts";
import { holdsCredentials, isDisposable, isGenerated } from "./disposable.ts";
import { selectionTest } from "./pathspecs.ts";
import type { Loss, Review, Step } from "./review.ts";

const HISTORY = ["HEAD", "objects", "objects/pack", "refs/heads", "logs"];
const REMEDY = "Commit or stash it first (`git stash -u`), or name only the files that are yours to delete.";

/** Build output and ignored folders are as disposable in another checkout as they are here. */
export async function isOutputElsewhere(path: string, { places }: Review): Promise<boolean> {
  const worktree = places.worktreeOf(dirname(path));
  if (!worktree || isWithin(path, worktree.gitDir)) return false;
  const name = below(worktree.root, path);
  if (isGenerated(name)) return true;
  return !holdsCredentials(name) && !!await gitLine(worktree.root, ["check-ignore", "--", name], { accept: [1] });
}

async function lossOfHistory(effect: FileEffect, worktree: Worktree, review: Review): Promise<Loss | undefined> {
  const { root, gitDir, commonDir } = worktree, { places } = review;
  if (
    gitDir !== commonDir || !(effect.recursive ? HISTORY : ["HEAD"]).some((part) => reaches(effect, join(gitDir, part)))
  ) return undefined;
  const checkout = review.checkout(worktree), isProject = places.roots.includes(root) || places.isSibling(worktree);
  if (!isProject && (await checkout.lines("rev-list", "-1", "--branches", "--not", "--remotes")).length === 0) return;
  const whole = reaches(effect, root) ? `the repository ${root}` : places.show(gitDir);
  const stake = `remove ${whole} with its history, stashes and undo snapshots`;
  return { stake, remedy: "Push what matters first, or name the files to remove." };
}

async function lossOfChanges(effect: FileEffect, worktree: Worktree, review: Review): Promise<Loss | undefined> {
  const { selection, recursive } = effect, checkout = review.checkout(worktree);
  const lost = await checkout.take(
    selection ? selectionTest(selection, recursive, worktree.root) : ({ path }) => reaches(effect, path),
  );
  const loss = review.lossOf(lost, effect.action === "delete" ? "delete" : "overwrite", worktree, REMEDY);
  // A filter that cannot be judged raises no alarm, but what it might take is kept.
  const atRisk = selection?.vague && [...await checkout.changes()].some(({ path }) => isWithin(path, effect.path));
  return loss ?? (atRisk ? { worktree } : undefined);
}

/** What `effect` destroys in `worktree`, and in the worktrees that lie inside what it deletes. */
export async function lossInCheckout(
  effect: FileEffect,
  worktree: Worktree,
  review: Review,
): Promise<Loss | undefined> {
  const history = await lossOfHistory(effect, worktree, review);
  if (history || effect.movedTo) return history;
  const own = await lossOfChanges(effect, worktree, review);
  if (own?.stake || !effect.recursive) return own;
  for (const root of await review.checkout(worktree).linkedRoots()) {
    const inner = root !== worktree.root && reaches(effect, root) && !review.context.createdBySession(root);
    const loss = inner && await lossOfChanges(effect, findWorktree(root)!, review);
    if (loss) return loss;
  }
  return own;
}

function inProject(effect: FileEffect, root: string, review: Review): Step | undefined {
  const { path, bulk, recursive, movedTo } = effect, name = below(root, path);
  if (isGenerated(name) || movedTo && !name.endsWith(".git") && path !== root) return undefined;
  if (path === root && movedTo && !review.places.isScratch(movedTo)) return undefined;
  const entry = entryAt(path);
  if (!entry || entry.isSymbolicLink() || entry.isDirectory() && !bulk && !recursive) return undefined;
  if (path !== root && review.isOwn(path)) return undefined;
  const worktree = review.places.worktreeOf(path);
  if (worktree) return () => lossInCheckout(effect, worktree, review);
  const everything = path === root && /^(\.\/)?\*$/.test(effect.operand);
  if (!everything && (bulk || !entry.isDirectory() || isDisposable(`${name}/`) || name[0] === ".")) return undefined;
  const stake = `delete ${everything ? "everything in " : ""}${path}, of which git has no copy`;
  return () => ({ stake, remedy: "Run `git init` and commit first, or move it aside." });
}

function outsideProject(effect: FileEffect, review: Review): Step | undefined {
  const { path, bulk, recursive, movedTo } = effect, { places } = review;
  if (movedTo && (!movedTo.startsWith("/") || places.rootOf(movedTo) || !places.isScratch(movedTo))) return undefined;
  const entry = entryAt(path);
  if (entry?.isSymbolicLink() || !bulk && (!recursive || movedTo) && (!entry || entry.isDirectory() && !movedTo)) {
    return;
  }
  if (review.isOwn(path)) return undefined;
  return async () => {
    if (await isOutputElsewhere(path, review)) return undefined;
    const stake = `${movedTo ? "move" : "delete"} ${bulk ? "files in " : ""}${places.show(path)}, outside the project` +
      (movedTo ? ", to scratch space" : "");
    return { stake, remedy: "No snapshot covers that. Keep to the project, or let the user do it." };
  };
}

/** The step for a delete; undefined if it is plainly harmless. */
export function deletion(effect: FileEffect, review: Review): Step | undefined {
  const { places, context } = review, { path, bulk } = effect, root = places.rootOf(path);
  if (root) return inProject(effect, root, review);
  if (!context.tmpdir && /^"?\$\{?TMPDIR\}?"?\/\*$/.test(effect.operand)) {
    return () => ({ stake: "delete /*, since TMPDIR is not set", remedy: "Name a folder under ${TMPDIR:-/tmp}." });
  }
  const other = findWorktree(path);
  if (places.isSibling(other)) return inProject(effect, other.root, review);
  // A glob such as ~/.cache/pip* picks caches out of a folder that is not one itself.
  const picks = effect.selection && !effect.selection.vague && !effect.selection.matches(join(path, "anything"));
  if (!places.isScratch(picks ? join(path, "one") : path, bulk)) return outsideProject(effect, review);
  // The project may itself lie in scratch space.
  const inside = places.roots.find((root) => isWithin(root, path) && (bulk || effect.recursive));
  const worktree = inside && findWorktree(inside);
  if (worktree) return () => lossInCheckout(effect, worktree, review);
  return inside && reaches(effect, inside)
    ? () => ({ stake: `delete the project ${inside}`, remedy: REMEDY })
    : undefined;
}
