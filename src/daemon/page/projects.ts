import { basename } from "node:path";
import { findWorktree, type Worktree } from "../../git/worktree.ts";
import { placeOf } from "../../trail/place.ts";
import { worktreeAt } from "../trail/handoff.ts";
import type { Visit } from "./visit.ts";

const LATEST_ARRIVALS = 300;
const MAX_WORKTREES = 30;

/** The worktree where `assay open` was run, then those with a chain or a work order, then those where sessions worked lately. */
export async function knownWorktrees({ services: { store, chains, orders }, cwd }: Visit): Promise<Worktree[]> {
  const arrivals = await store.selectFrom("arrivals").select("worktree").orderBy(
    (row) => row.ref("rowid" as "at"),
    "desc",
  )
    .limit(LATEST_ARRIVALS).execute();
  const roots = new Set([
    findWorktree(cwd)?.root,
    ...chains.allLive().reverse().map(({ place }) => place.root),
    ...orders.all.reverse().map(({ origin }) => origin),
    ...arrivals.map(({ worktree }) => worktree),
  ]);
  return roots.values().flatMap((root) => [worktreeAt(root)].filter((found) => found !== undefined)).take(MAX_WORKTREES)
    .toArray();
}

/** One worktree of each repository. */
export function repositoriesAmong(worktrees: Worktree[]): Worktree[] {
  return [...Map.groupBy(worktrees, ({ commonDir }) => commonDir).values()].map(([first]) => first);
}

/** The repository of the worktree at `root`. Of one that is gone, it is known only if Claude Code made it. */
export function repositoryOf(root: string): string | undefined {
  const { repository, worktree } = placeOf(root);
  return worktree === root ? repository : undefined;
}

/** What a person calls the project that a folder belongs to. */
export const projectName = (folder: string): string => basename(repositoryOf(folder) ?? folder);
