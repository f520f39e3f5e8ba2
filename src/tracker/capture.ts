import type { Version } from "./board.ts";
import { isDoc, linkable } from "./links.ts";

/** A clean commit on a goal's branch. */
export interface Candidate {
  /** What was committed since the last look. */
  paths: string[];
  /** The versions so far, of the goal or its feature. */
  versions: Version[];
  ofChain: boolean;
  /** The work goes on. Otherwise the branch has moved to other things, and a commit has to touch that work. */
  isOpen: boolean;
}

/** The files that the commit delivers as a new version; undefined if it is no part of the work. */
export function deliveredBy({ paths, versions, ofChain, isOpen }: Candidate): string[] | undefined {
  // Bringing a chain's docs up to date is a release item of its own, and must not void the acceptance.
  const own = ofChain ? linkable(paths).filter((path) => !isDoc(path)) : paths;
  if (isOpen) return paths.length > 0 ? own : undefined;
  const known = new Set(versions.flatMap(({ changed }) => changed)), touched = own.filter((path) => known.has(path));
  return touched.length > 0 ? touched : undefined;
}
