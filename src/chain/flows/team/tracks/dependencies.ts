import { existsSync } from "node:fs";
import { join } from "node:path";
import { kindOf, untracked } from "../../../../runner/base/kinds.ts";
import type { Move } from "../../../../runner/base/redirect.ts";
import { repoint } from "../../../../runner/base/repoint.ts";
import { copyTree } from "../../../../runner/files.ts";

/**
 * Copies the installed packages and local settings that git ignores, so that a builder can run the tests. A link would
 * lead an editable install or a workspace package back to the code of the main worktree.
 */
export async function lendDependencies(move: Move): Promise<void> {
  for (const path of await untracked(move.from, "--ignored")) {
    const [original, copy] = [move.from, move.to].map((root) => join(root, path));
    if (!["installed", "settings"].includes(kindOf(move.from, path))) continue;
    if (existsSync(copy) || !existsSync(original)) continue;
    const source = await Deno.realPath(original);
    await copyTree(source, copy);
    await repoint(source, copy, move);
  }
}
