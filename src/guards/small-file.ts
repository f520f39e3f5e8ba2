import { existsSync, readFileSync, statSync } from "node:fs";

export const MAX_SMALL_FILE = 1 << 20;

/** The text of a regular file of at most 1 MB. A pipe or a huge file would hold up every session. */
export function readSmallFile(path: string): string | undefined {
  const stat = existsSync(path) ? statSync(path) : undefined;
  return stat?.isFile() && stat.size <= MAX_SMALL_FILE ? new TextDecoder().decode(readFileSync(path)) : undefined;
}
