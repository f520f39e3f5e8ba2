import { digest } from "../core/digest.ts";
import type { Definitions } from "./definitions.ts";
import { plainText } from "./keys.ts";
import type { Listing } from "./listing.ts";
import type { Recency } from "./recency.ts";
import type { Seen, TrackerRecord } from "./records.ts";
import { criteriaOf, type Feature } from "./schema.ts";

/** What this machine knows about work on a feature that has left no record yet. */
export interface Activity {
  chain?: string;
  failing?: boolean;
}

/** Everything that the board is derived from. */
export interface Scene {
  readonly definitions: Definitions;
  readonly records: ReadonlyMap<string, TrackerRecord[]>;
  /** The worktree, with its uncommitted changes. */
  readonly now: Listing;
  /** `content` is HEAD's tree without the definitions. */
  readonly head?: { commit: string; content: string; listing: Listing };
  readonly release?: { tag: string; listing: Listing };
  /** Absent where no feature has docs. */
  readonly recency?: Recency;
  readonly activity: ReadonlyMap<string, Activity>;
  /** A file's blob in an earlier tree; "" if it is not there, or if this clone lacks the tree. */
  blobAt(tree: string, path: string): string;
}

/** How a feature's files differ from what a record saw. A file that was linked later is looked up in its tree. */
export function changesSince(seen: Seen, paths: readonly string[], feature: Feature, scene: Scene): string[] {
  const then = new Map(seen.files), { now } = scene;
  const changed = [
    ...paths.filter((path) => then.has(path) && then.get(path) !== now.blobOf(path)),
    ...seen.files.flatMap(([path, blob]) =>
      blob && !now.blobOf(path) && !feature.unlinked.includes(path) ? [path] : []
    ),
  ];
  if (changed.length > 0) return changed;
  return paths.filter((path) => !then.has(path) && scene.blobAt(seen.tree, path) !== now.blobOf(path));
}

const shortDigest = (value: unknown): string => digest(JSON.stringify(value)).slice(0, 16);

/** What a person accepts a feature against. */
export const termsOf = (feature: Feature): string =>
  shortDigest([feature.revisions.length, criteriaOf(feature).map(plainText).sort()]);

/** What a security review was told is at stake. */
export const profileOf = ({ security }: Feature): string =>
  [security.classification, ...security.data.toSorted()].join();
