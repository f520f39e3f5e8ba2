import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { isWithin } from "../../core/paths.ts";
import { gitFields, gitLine } from "../../git/run.ts";
import { findWorktree } from "../../git/worktree.ts";
import { detectSecrets } from "../../secrets/detect.ts";
import { textAt } from "../../secrets/file-text.ts";
import { type Leak, leaksOf, newSince } from "../../secrets/leak.ts";
import type { Effects, FileEffect } from "../effects/effects.ts";
import { reaches } from "../effects/selection.ts";
import { addedText, copiedTexts } from "./arriving.ts";
import { trackableFiles, withComingIgnores } from "./ignores.ts";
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
async function wasExposed(source: string, root: string, { files }: Effects): Promise<boolean> {
  if (!isWithin(source, root) || findWorktree(source)?.root !== root) return false;
  return files.some(({ path, movedTo }) => path === source && movedTo)
    ? !await gitLine(root, ["check-ignore", "--", source], { accept: [1] })
    : !!await gitLine(root, ["--literal-pathspecs", "ls-files", "--", source]);
}

/** For a glob or `find`, a file among its matches that git could track. Where those cannot be known, their folder. */
async function targetOf(effect: FileEffect): Promise<string | undefined> {
  const { path, selection } = effect;
  if (!selection || selection.vague || !existsSync(path)) return path;
  return (await trackableFiles(path)).map((name) => join(path, name)).find((file) => reaches(effect, file));
}

/** The credentials that one of a call's effects would add to a file that git could track. */
export async function writtenLeaks(effect: FileEffect, effects: Effects, home: string): Promise<Leak[]> {
  const root = findWorktree(effect.path)?.root;
  if (!root) return [];
  let arriving = await detectSecrets(addedText(effect));
  for (const { source, text } of copiedTexts(effect, effects)) {
    const copied = await detectSecrets(text);
    if (copied.length > 0 && !await wasExposed(source, root, effects)) arriving = arriving.concat(copied);
  }
  const path = arriving.length > 0 && await targetOf(effect);
  if (!path) return [];
  const secrets = await newSince([effect.removed ?? "", textAt(path)], arriving);
  if (secrets.length === 0 || path !== root && !await isExposed(path, root, effects, home)) return [];
  const name = effect.selection?.vague ? effect.operand : relative(root, path);
  // Only in the Write tool's content are the lines the file's own.
  return await leaksOf(name, secrets, effect.action === "write" && !effect.invocation ? {} : { line: undefined });
}
