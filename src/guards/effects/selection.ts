import { existsSync, opendirSync } from "node:fs";
import { isFolder } from "../../core/files.ts";
import { isWithin } from "../../core/paths.ts";
import { type FileEffect, literal, type Selection, type Word } from "./effects.ts";
import { below, descent, locate } from "./paths.ts";
import { hasWildcards, segmentMatches, unescapeWildcards } from "./wildcard.ts";

const MAX_ENTRIES_READ = 500;

function segmentsMatch(patterns: readonly string[], names: readonly string[]): boolean {
  // After each pattern: how many of the names the patterns so far can have used up.
  let used = [0];
  for (const pattern of patterns) {
    if (used.length === 0) return false;
    const [first] = used;
    used = pattern === "**"
      ? Array.from({ length: names.length - first + 1 }, (_, more) => first + more)
      : used.filter((at) => at < names.length && segmentMatches(pattern, names[at])).map((at) => at + 1);
  }
  return used.includes(names.length);
}

function splitGlob(pattern: string): { start: string; segments: string[] } {
  const segments = pattern.split("/"), first = Math.max(segments.findIndex(hasWildcards), 0);
  const start = unescapeWildcards(segments.slice(0, first).map((segment) => `${segment}/`).join(""));
  return { start, segments: segments.slice(first).filter(Boolean) };
}

/** The paths that a glob or a listed name stands for. Undefined for a plain word, or if the folder is unknown. */
export function selectionOf(
  word: Word,
  cwd: string | undefined,
  find: (name: string, cwd?: string) => string | undefined = locate,
): Selection | undefined {
  const { selection, pattern, known } = word;
  if (selection || pattern === undefined) return selection;
  const { start, segments } = splitGlob(pattern), folder = find(start || ".", cwd);
  if (!folder) return undefined;
  const matches = (path: string) =>
    path !== folder && segmentsMatch(segments, below(folder, path).split("/")) &&
    (!pattern.endsWith("/") || isFolder(path));
  return { folder, shownAs: start, matches, vague: !known };
}

function namesIn(folder: string): string[] | undefined {
  const names: string[] = [];
  try {
    const entries = opendirSync(folder);
    for (let entry; names.length <= MAX_ENTRIES_READ && (entry = entries.readSync());) names.push(entry.name);
    entries.closeSync();
  } catch {
    return undefined;
  }
  return names.length > MAX_ENTRIES_READ ? undefined : names.sort();
}

/** What a glob matches today. The word itself if that is nothing, more than `limit`, or slow to find. */
export function expandGlob(word: Word, cwd: string | undefined, limit: number): Word[] {
  if (!word.known || word.pattern === undefined || word.pattern.includes("**") || !cwd) return [word];
  const { start, segments } = splitGlob(word.pattern);
  const onDisk = (name: string) => name[0] === "/" ? name : `${cwd}/${name}`;
  let found = [start];
  for (const [index, segment] of segments.entries()) {
    const slash = index < segments.length - 1 || word.pattern.endsWith("/") ? "/" : "", next: string[] = [];
    for (const folder of found) {
      const names = isFolder(onDisk(folder)) && namesIn(onDisk(folder));
      if (!names) return [word];
      next.push(...names.filter((name) => segmentMatches(segment, name)).map((name) => folder + name + slash));
    }
    found = slash ? next.filter((name) => existsSync(onDisk(name))) : next;
    if (found.length === 0 || found.length > limit) return [word];
  }
  return found.map(literal);
}

/** Whether `effect` acts on `path`: by name, through its selection, or through a folder above it. */
export function reaches(effect: Pick<FileEffect, "path" | "selection" | "recursive">, path: string): boolean {
  const { selection, recursive } = effect;
  if (!isWithin(path, effect.path)) return false;
  if (!selection) return !!recursive || path === effect.path;
  if (selection.vague || selection.listing) return false;
  return recursive ? descent(effect.path, path).some((step) => selection.matches(step)) : selection.matches(path);
}

/** Whether `effect` acts on `folder` or starts inside it. */
export function touches(effect: FileEffect, folder: string): boolean {
  return isWithin(effect.path, folder) || reaches(effect, folder);
}
