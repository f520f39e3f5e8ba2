import { existsSync, lstatSync, readlinkSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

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
