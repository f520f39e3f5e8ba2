import { readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { Refusal } from "../../../core/errors.ts";
import { entryAt, realPath } from "../../../core/files.ts";
import { isWithin } from "../../../core/paths.ts";
import { oneLine } from "../../../core/text.ts";

const LARGEST_BYTES = 1 << 20;

/** A path as git names it. The daemon reads and writes for the model only within the worktree. */
export function pathIn(root: string, named: string, folder = ""): string {
  const file = realPath(resolve(root, folder, named)), path = relative(root, file);
  if (isWithin(file, root) && !/(^|\/)\.git(\/|$)/i.test(path)) return path;
  throw new Refusal(`${oneLine(named)} is outside the worktree. Name a path within ${root}.`);
}

/** The text of a document in the worktree, whose name has one of `endings`. */
export function readDocument(root: string, folder: string, named: string, endings: readonly string[]): string {
  const path = pathIn(root, named, folder), entry = entryAt(`${root}/${path}`), shown = oneLine(named);
  if (!endings.some((ending) => path.toLowerCase().endsWith(ending))) {
    throw new Refusal(`${shown} is not the right kind of file. Name one that ends in ${endings.join(" or ")}.`);
  }
  if (!entry?.isFile()) throw new Refusal(`There is no file ${shown} in ${resolve(root, folder)}.`);
  if (entry.size > LARGEST_BYTES) throw new Refusal(`${shown} is larger than 1 MB. Split it.`);
  return new TextDecoder().decode(readFileSync(`${root}/${path}`));
}

export const PROSE = [".md", ".markdown", ".txt"];
