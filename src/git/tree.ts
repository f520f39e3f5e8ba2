import { copyFileSync, existsSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import type { Worktree } from "./worktree.ts";

/** Runs `work` with an environment that points git at a throwaway copy of the worktree's index. */
export async function withScratchIndex<T>(
  worktree: Worktree,
  work: (env: Record<string, string>) => Promise<T>,
): Promise<T> {
  const folder = await Deno.makeTempDir({ prefix: "assay-index-" });
  const source = join(worktree.gitDir, "index"), copy = join(folder, "index");
  try {
    if (existsSync(source)) {
      const { atime, mtime } = statSync(source);
      copyFileSync(source, copy);
      // Git rereads files that are as new as the index. A fresh date would hide same-size edits.
      utimesSync(copy, atime, mtime);
    }
    return await work({ GIT_INDEX_FILE: copy });
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}
