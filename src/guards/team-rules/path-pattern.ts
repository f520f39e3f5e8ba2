import { existsSync } from "node:fs";
import { relative } from "node:path";
import picomatch from "picomatch";
import { isWithin } from "../../core/paths.ts";
import { escapeWildcards } from "../effects/wildcard.ts";
import type { FileEffect } from "../effects/effects.ts";
import { expandGlob, reaches } from "../effects/selection.ts";

const MAX_COMPILED = 2000;
const MAX_MATCHES = 200;
const compiled = new Map<string, (path: string) => boolean>();

/** A pattern that names a folder takes in all that it holds. */
function matcherOf(glob: string): (path: string) => boolean {
  if (compiled.size > MAX_COMPILED) compiled.clear();
  if (!compiled.has(glob)) compiled.set(glob, picomatch([glob, `${glob}/**`], { dot: true }));
  return compiled.get(glob)!;
}

/** As in .gitignore: a pattern with a slash starts at the project's top, and one without matches at any depth. */
function anchor(pattern: string, root: string, home: string): [folder: string, glob: string] {
  const glob = pattern.replace(/(?<=.)\/$/, "");
  if (glob.startsWith("~/")) return [home, glob.slice(2)];
  if (glob.startsWith("/")) return [existsSync(`${root}/${glob.split("/")[1]}`) ? root : "/", glob.slice(1)];
  return [root, glob.includes("/") ? glob.replace(/^\.\//, "") : `**/${glob}`];
}

/** Whether an effect acts on a path that `pattern` describes. */
export function matchesPath(pattern: string, file: FileEffect, root: string, home: string): boolean {
  const [folder, glob] = anchor(pattern, root, home), matcher = matcherOf(glob);
  const matches = (path: string) => path !== folder && isWithin(path, folder) && matcher(relative(folder, path));
  if (matches(file.path)) return true;
  // A search from above passes over everything, and is not aimed at these files.
  if (!file.bulk && (!file.recursive || file.action === "read" || file.action === "write")) return false;
  const present = (pattern: string) =>
    expandGlob({ text: "", known: true, pattern }, "/", MAX_MATCHES).map(({ text }) => text).filter(Boolean);
  const base = `${folder}/${picomatch.scan(glob).base}`.replace("//", "/").replace(/\/$/, "");
  const candidates = [base, ...[base, file.path].flatMap((place) => present(`${escapeWildcards(place)}/*`))];
  return candidates.some((path) => matches(path) && existsSync(path) && reaches(file, path));
}
