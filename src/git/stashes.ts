import { gitFields } from "./run.ts";
import type { KeptStash } from "./snapshots.ts";
import type { Worktree } from "./worktree.ts";

/** Newest first, as `stash@{0}` counts them. */
export async function listStashes({ root }: Worktree): Promise<KeptStash[]> {
  const entries = await gitFields(root, ["stash", "list", "-z", "--format=%H %gs"]);
  return entries.map((entry) => ({ id: entry.split(" ", 1)[0], label: entry.slice(entry.indexOf(" ") + 1) }));
}
