import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

import { entryAt } from "../../core/files.ts";
import { someOf } from "../../core/text.ts";
import { findWorktree } from "../../git/worktree.ts";
import type { FileEffect } from "../effects/effects.ts";
import { below } from "../effects/paths.ts";
import { isDisposable } from "./disposable.ts";
import { isOutputElsewhere, lossInCheckout } from "./deletions.ts";
import type { Review, Step } from "./review.ts";

const DISK = /^\/dev\/(r?disk\d|[shv]d[a-z]|xvd|nvme|mmcblk|mapper\/)/;
const MAX_REMEMBERED = 5000;
const MAX_COMPARED_BYTES = 1024 * 1024;
const MAX_ENTRIES = 500;

/** Files whose whole content came from a session, which may therefore replace them again. */
const rewritten = new Set<string>();

function isSameContent(path: string, source: string | undefined): boolean {
  const [old, next] = [entryAt(path), source === undefined ? undefined : entryAt(source)];
  return path !== source && !!next?.isFile() && !!old?.isFile() && old.size === next.size &&
    old.size <= MAX_COMPARED_BYTES &&
    readFileSync(path).equals(readFileSync(source!));
}

/** The files in the folder `path` that a copy of the folder `source` would replace. */
function collisions(path: string, source: string): string[] {
  const found: string[] = [], pending = [""];
  for (let seen = 0; pending.length > 0 && seen++ < MAX_ENTRIES && found.length < 6;) {
    const name = pending.shift()!, entry = entryAt(join(path, name));
    if (entry?.isFile() && !isSameContent(join(path, name), join(source, name))) found.push(join(path, name));
    if (!entry?.isDirectory() || !entryAt(join(source, name))?.isDirectory()) continue;
    pending.push(...readdirSync(join(source, name)).slice(0, MAX_ENTRIES).map((child) => join(name, child)));
  }
  return found;
}

/** `sort a > a` empties the file before it is read. `sort a > b && cat b > a` does not. */
function comesByWayOfCopy(effect: FileEffect, files: readonly FileEffect[]): boolean {
  const earlier = files.slice(0, files.indexOf(effect)), read = earlier.findLast(({ action }) => action === "read");
  return earlier.some(({ path, origin }) => path === read?.path && path !== effect.path && origin === effect.path);
}

/** Whether the write is a new version of the file, and not something else landing on top of it. */
function isNewVersion(effect: FileEffect, review: Review): boolean {
  const { path, added, source, origin, invocation, redirect } = effect;
  if (!invocation) return true;
  if (added?.trim() === "") return false;
  if (origin === path) return comesByWayOfCopy(effect, review.effects.files);
  if (source === path || effect.bulk) return true;
  if (source) {
    const isDraft = basename(source).startsWith(`${basename(path)}.`) &&
      !/\.(example|sample|dist|template)$/.test(source);
    return isDraft || review.isOwn(source);
  }
  const { invocations } = review.effects;
  const printer = invocation.program === "tee" ? invocations[invocations.indexOf(invocation) - 1] : invocation;
  if (printer?.program === "git") return !printer.args.some(({ text }) => text === "show" || text === "cat-file");

  // One line from echo is the classic slip of > for >>.
  const oneLiner = /^(echo|printf)$/.test(printer?.program) && added !== undefined &&
    !/\n|\$\(/.test(added.trimEnd());
  return !oneLiner && (!!redirect || !/^(curl|wget|dd|ln|tar)$/.test(invocation.program));
}

function inCheckout(effect: FileEffect, root: string, isProject: boolean, review: Review): Step | undefined {
  const { path, source, recursive, added } = effect,
    { sessionId, dryRun } = review.context,
    key = `${sessionId} ${path}`;
  const remember = () => {
    if (rewritten.size >= MAX_REMEMBERED) rewritten.clear();
    if (!dryRun) rewritten.add(key);
  };
  if (isProject && isNewVersion(effect, review)) return void remember();
  if (!existsSync(path) || isDisposable(below(root, path), true) || review.isOwn(path)) return undefined;
  const worktree = review.places.worktreeOf(path);
  if (!worktree || rewritten.has(key) && added || isSameContent(path, source)) return undefined;
  const matches = (file: string) =>
    existsSync(join(source!, below(path, file))) && !isSameContent(file, join(source!, below(path, file)));
  const selection = recursive && source ? { folder: path, shownAs: "", matches } : effect.selection;
  return async () => {
    const loss = await lossInCheckout({ ...effect, selection, recursive: false }, worktree, review);
    if (!loss) remember();
    return loss && { ...loss, remedy: "Append with >>, write to another name, or commit it first." };
  };
}

/** The step for a write; undefined if it is plainly harmless. */
export function overwrite(effect: FileEffect, review: Review): Step | undefined {
  const { places } = review, { path, bulk, source, recursive } = effect, root = places.rootOf(path);
  if (effect.selection?.vague || review.isVacated(path)) return undefined;
  if (root) return inCheckout(effect, root, true, review);
  if (DISK.test(path)) return () => ({ stake: `overwrite the disk ${path}`, remedy: "Let the user do it." });
  if (!existsSync(path)) return undefined;
  const other = findWorktree(path);
  if (places.isSibling(other)) return inCheckout(effect, other.root, false, review);
  if (places.isScratch(path, true) || review.isOwn(path)) return undefined;
  const entry = entryAt(path), replaced = entry?.isFile() && entry.size > 0 && !isSameContent(path, source);
  const lost = recursive && source ? collisions(path, source) : bulk || replaced ? [path] : [];
  if (lost.length === 0) return undefined;
  return async () => {
    if (review.isCopied(path) || await isOutputElsewhere(path, review)) return undefined;
    const names = someOf(lost.map((file) => places.show(file)));
    const remedy = "No snapshot covers that. Edit or append instead, or make a copy first.";
    return { stake: `overwrite ${bulk ? "files in " : ""}${names}, outside the project`, remedy };
  };
}
