import { existsSync, lstatSync, readlinkSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

const MAX_PATH = 4096;
const MAX_LINKS = 8;

/** What is at `path`, without following a final symlink. Undefined if nothing is, or if it cannot be seen. */
export function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const isFolder = (path: string): boolean => existsSync(`${path}/.`);

/** An absolute path with every symlink resolved. The end of it need not exist. */
export function realPath(path: string, links = 0): string {
  if (existsSync(path)) {
    try {
      return realpathSync.native(path);
    } catch {
      return resolve(path);
    }
  }
  const parent = dirname(path);
  if (parent === path) return path;
  // Writing through a link that points at nothing yet creates its target.
  const dangling = links < MAX_LINKS && isFolder(parent) && entryAt(path)?.isSymbolicLink();
  if (dangling) return realPath(resolve(realPath(parent), readlinkSync(path)), links + 1);
  return join(realPath(parent, links), basename(path));
}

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
