import { readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { Refusal } from "../core/errors.ts";
import { entryAt, realPath } from "../core/files.ts";
import { isWithin } from "../core/paths.ts";
import { oneLine } from "../core/text.ts";

const LARGEST_BYTES = 1 << 20;

/** A path as git names it. The daemon reads and writes for the model only within the worktree. */
export function pathIn(root: string, named: string, folder = ""): string {
  const file = realPath(resolve(root, folder, named)), path = relative(root, file);
  if (isWithin(file, root) && !/(^|\/)\.git(\/|$)/i.test(path)) return path;
  throw new Refusal(`${oneLine(named)} is outside the worktree. Name a path within ${root}.`);
}

/** A file's text with plain line ends, whichever editor saved it. Undefined if there is none, or it is too large. */
export function readText(file: string): string | undefined {
  const entry = entryAt(file);
  if (!entry?.isFile() || entry.size > LARGEST_BYTES) return undefined;
  const bytes = readFileSync(file), isWide = bytes[0] === 0xff && bytes[1] === 0xfe;
  return new TextDecoder(isWide ? "utf-16le" : "utf-8").decode(bytes).replace(/\r\n?/g, "\n");
}

/** The text of a document in the worktree, whose name has one of `endings`. */
export function readDocument(root: string, folder: string, named: string, endings: readonly string[]): string {
  const path = pathIn(root, named, folder), shown = oneLine(named);
  if (!endings.some((ending) => path.toLowerCase().endsWith(ending))) {
    throw new Refusal(`${shown} is not the right kind of file. Name one that ends in ${endings.join(" or ")}.`);
  }
  const text = readText(`${root}/${path}`);
  if (text !== undefined) return text;
  throw new Refusal(
    entryAt(`${root}/${path}`)?.isFile()
      ? `${shown} is larger than 1 MB. Split it.`
      : `There is no file ${shown} in ${resolve(root, folder)}.`,
  );
}

export const PROSE = [".md", ".markdown", ".txt"];
