import { relative } from "node:path";
import { isWithin } from "../../core/paths.ts";
import { gitFields, gitLine } from "../../git/run.ts";
import { findWorktree } from "../../git/worktree.ts";
import { detectSecrets } from "../../secrets/detect.ts";
import { textAt } from "../../secrets/file-text.ts";
import { type Leak, leaksOf, newSince } from "../../secrets/leak.ts";
import type { Effects, FileEffect } from "../effects/effects.ts";
import { addedText, copiedText } from "./arriving.ts";
import { withComingIgnores } from "./ignores.ts";
import { isForceAdded } from "./staging.ts";

/** Whether git could store the file as it reads: it is not ignored, and no filter encrypts it. */
async function isExposed(path: string, root: string, effects: Effects, home: string): Promise<boolean> {
  if (relative(root, path).split("/").includes(".git")) return false;
  const ignored = await withComingIgnores(
    root,
    effects.files,
    home,
    (options) => gitLine(root, [...options, "check-ignore", "--", path], { accept: [1] }),
  );
  if (ignored && !effects.git.some((call) => isForceAdded(path, call))) return false;
  const [, , filter] = await gitFields(root, ["check-attr", "-z", "filter", "--", path]);
  return !/crypt|sops|strongbox|^(?:git-)?age/.test(filter);
}

/** Copying a tracked file, or renaming one that git could track, exposes nothing new. */
async function wasExposed({ source, path }: FileEffect, root: string, { files }: Effects): Promise<boolean> {
  if (!source || !isWithin(source, root) || findWorktree(source)?.root !== root) return false;
  return files.some(({ movedTo }) => movedTo === path)
    ? !await gitLine(root, ["check-ignore", "--", source], { accept: [1] })
    : !!await gitLine(root, ["--literal-pathspecs", "ls-files", "--", source]);
}

/** The credentials that one of a call's effects would add to a file that git could track. */
export async function writtenLeaks(effect: FileEffect, effects: Effects, home: string): Promise<Leak[]> {
  const { path, bulk, removed = "" } = effect, root = findWorktree(path)?.root;
  if (!root) return [];
  const added = await detectSecrets(addedText(effect)), copied = await detectSecrets(copiedText(effect, effects));
  if (copied.length > 0 && await wasExposed(effect, root, effects)) copied.length = 0;
  if (added.length + copied.length === 0) return [];
  const secrets = await newSince([removed, textAt(path)], [...added, ...copied]);
  if (secrets.length === 0 || path !== root && !await isExposed(path, root, effects, home)) return [];
  const name = bulk ? effect.operand : relative(root, path);
  // Only the lines of a whole new content are the file's own.
  return await leaksOf(name, secrets, effect.action === "write" ? {} : { line: undefined });
}
