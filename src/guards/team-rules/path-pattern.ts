import { existsSync } from "node:fs";
import { realPath } from "../../core/files.ts";
import { matchesAny } from "../../core/globs.ts";
import { isWithin } from "../../core/paths.ts";
import type { FileEffect } from "../effects/effects.ts";
import { below } from "../effects/paths.ts";
import { expandGlob, reaches } from "../effects/selection.ts";
import { escapeWildcards } from "../effects/wildcard.ts";

const MAX_ENTRIES = 200;

function entriesOf(folder: string): string[] {
  const everything = { text: folder, known: true, pattern: `${escapeWildcards(folder)}/*` };
  return expandGlob(everything, "/", MAX_ENTRIES).map(({ text }) => text);
}

/** A test for effects on a path that `pattern` describes: within the project, in `~/`, or as an absolute path. */
export function pathMatcher(pattern: string): (file: FileEffect, place: { root: string; home: string }) => boolean {
  const inHome = pattern.startsWith("~/"), glob = inHome ? pattern.slice(1) : pattern, matcher = matchesAny([glob]);
  const fixedPart = glob.replace(/^\.?\//, "").replace(/[^/]*[*?[{].*/, "");
  return (file, { root, home }) => {
    const tops = inHome ? [realPath(home)] : glob[0] === "/" ? [root, "/"] : [root];
    const matches = (path: string) =>
      tops.some((top) => path !== top && isWithin(path, top) && matcher(below(top, path)));
    if (matches(file.path)) return true;
    // A search from above passes over everything, and is not aimed at these files.
    if (!file.bulk && (!file.recursive || file.action === "read" || file.action === "write")) return false;
    const named = `${tops[0]}/${fixedPart}`.replace(/\/$/, "");
    if (glob.includes("/") && !isWithin(named, file.path) && !isWithin(file.path, named)) return false;
    // No tree is walked: the effect is tried on what lies in its own folder and in the one that the pattern names.
    return [named, ...entriesOf(named), ...entriesOf(file.path)]
      .some((path) => matches(path) && existsSync(path) && reaches(file, path));
  };
}
