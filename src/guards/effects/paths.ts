import { basename, dirname, join } from "node:path";
import { realPath } from "../../core/files.ts";

const MAX_PATH = 4096;

/** The file that a program in `cwd` means by `name`. `rm` and `mv` do not `follow` a final symlink. */
export function locate(name: string, cwd: string | undefined, follow = true): string | undefined {
  if (!name || name.length > MAX_PATH || name.includes("\0") || (name[0] !== "/" && !cwd)) return undefined;
  const path = name[0] === "/" ? name : `${cwd}/${name}`;
  return follow || /\/\.{0,2}$/.test(path) ? realPath(path) : join(realPath(dirname(path)), basename(path));
}

/** `path` as seen from `folder`, which holds it. */
export const below = (folder: string, path: string): string => path.slice(folder === "/" ? 1 : folder.length + 1);

/** `folder`, then each path on the way down to `path`, which it holds. */
export function descent(folder: string, path: string): string[] {
  const steps = [path];
  while (steps[0].length > folder.length) steps.unshift(dirname(steps[0]));
  return steps;
}
