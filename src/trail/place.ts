import { basename, dirname, join, relative } from "node:path";
import { realPath } from "../core/files.ts";
import { findWorktree, type Worktree } from "../git/worktree.ts";
import type { Place } from "./facts.ts";
import { realFolder } from "./files.ts";

/** A worktree that the client made inside a checkout. The path still says so after the worktree is gone. */
const MANAGED = /^(.*)\/\.claude\/worktrees\/[^/]+/;

export function placeOfWorktree({ root, commonDir }: Worktree): Required<Place> {
  if (basename(commonDir) === ".git") return { repository: dirname(commonDir), worktree: root };
  // A submodule keeps its git folder inside the outer repository's.
  return { repository: commonDir.includes("/.git/modules/") ? root : commonDir, worktree: root };
}

export function placeOf(folder: string): Place {
  const real = realPath(folder), managed = MANAGED.exec(real);
  try {
    if (managed && !realFolder(managed[0])) return { repository: managed[1], worktree: managed[0] };
    const worktree = findWorktree(real);
    return worktree ? placeOfWorktree(worktree) : {};
  } catch {
    return {};
  }
}

/** Remembers answers, for one pass over many sessions. */
export class Places {
  private readonly known = new Map<string, Place & { real: string }>();

  of(folder: string): Place & { real: string } {
    let place = this.known.get(folder);
    if (!place) this.known.set(folder, place = { ...placeOf(folder), real: realPath(folder) });
    return place;
  }

  /** The name that a file has in its main checkout, which is the same from every worktree. */
  keyOf(path: string): string {
    const { repository, worktree, real } = this.of(dirname(path));
    return join(repository ? join(repository, relative(worktree!, real)) : real, basename(path));
  }
}
