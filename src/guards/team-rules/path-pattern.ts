import { existsSync } from "node:fs";
import { matchesAny } from "../../core/globs.ts";
import { isWithin } from "../../core/paths.ts";
import type { FileEffect } from "../effects/effects.ts";
import { below } from "../effects/paths.ts";
import { expandGlob, reaches } from "../effects/selection.ts";
import { escapeWildcards } from "../effects/wildcard.ts";

const MAX_COMPILED = 2000;
const MAX_ENTRIES = 200;
const compiled = new Map<string, (path: string) => boolean>();

function matcherOf(glob: string): (path: string) => boolean {
  if (compiled.size > MAX_COMPILED) compiled.clear();
  if (!compiled.has(glob)) compiled.set(glob, matchesAny([glob]));
  return compiled.get(glob)!;
}

function entriesOf(folder: string): string[] {
  const everything = { text: folder, known: true, pattern: `${escapeWildcards(folder)}/*` };
  return expandGlob(everything, "/", MAX_ENTRIES).map(({ text }) => text);
}

/** Whether an effect acts on a path that `pattern` describes: within the project, in `~/`, or as an absolute path. */
export function matchesPath(pattern: string, file: FileEffect, root: string, home: string): boolean {
  const inHome = pattern.startsWith("~/"), glob = inHome ? pattern.slice(1) : pattern, matcher = matcherOf(glob);
  const tops = inHome ? [home] : glob[0] === "/" ? [root, "/"] : [root];
  const matches = (path: string) =>
    tops.some((top) => path !== top && isWithin(path, top) && matcher(below(top, path)));
  if (matches(file.path)) return true;
  // A search from above passes over everything, and is not aimed at these files.
  if (!file.bulk && (!file.recursive || file.action === "read" || file.action === "write")) return false;
  // No tree is walked: the effect is tried on what lies in its own folder and in the one that the pattern names.
  const named = `${tops[0]}/${glob.replace(/^\.?\//, "").replace(/[^/]*[*?[{].*/, "")}`.replace(/\/$/, "");
  return [named, ...entriesOf(named), ...entriesOf(file.path)]
    .some((path) => matches(path) && existsSync(path) && reaches(file, path));
}
