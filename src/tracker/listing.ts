import picomatch from "picomatch";
import { gitFields } from "../git/run.ts";
import { isTrackerPath } from "../git/tracker-files.ts";
import type { Seen } from "./records.ts";

/** Enough of a blob's id to tell two versions of one file apart. */
export const shortId = (id: string): string => id.slice(0, 16);

/** The files of one tree, without the definitions. */
export class Listing {
  private sorted?: string[];
  private readonly expanded = new Map<string, string[]>();

  constructor(readonly tree: string, private readonly blobs: ReadonlyMap<string, string>) {}

  static async of(root: string, tree: string): Promise<Listing> {
    const blobs = new Map<string, string>();
    for (const entry of await gitFields(root, ["ls-tree", "-r", "-z", tree])) {
      const path = entry.slice(entry.indexOf("\t") + 1);
      if (!isTrackerPath(path)) blobs.set(path, shortId(entry.slice(entry.indexOf(" ", 7) + 1)));
    }
    return new Listing(tree, blobs);
  }

  /** "" for a file that is not there. */
  blobOf(path: string): string {
    return this.blobs.get(path) ?? "";
  }

  /** The files that a link stands for. A name such as `[id].tsx` is a glob only if nothing is called so. */
  expand(link: string): string[] {
    if (this.blobs.has(link)) return [link];
    return this.expanded.getOrInsertComputed(link, () => {
      if (this.blobs.has(link.normalize("NFD"))) return [link.normalize("NFD")];
      const inside = this.below(link), { base, isGlob } = picomatch.scan(link);
      if (inside.length > 0 || !isGlob) return inside;
      const matches = picomatch([link, `${link}/**`], { dot: true });
      return this.below(base).filter((path) => matches(path));
    });
  }

  seen(paths: Iterable<string>): Seen {
    return { tree: this.tree, files: [...new Set(paths)].sort().map((path) => [path, this.blobOf(path)]) };
  }

  private below(folder: string): string[] {
    const sorted = this.sorted ??= [...this.blobs.keys()].sort();
    if (folder === "" || folder === ".") return sorted;
    const firstFrom = (name: string) => {
      let low = 0;
      for (let high = sorted.length; low < high;) {
        const middle = (low + high) >> 1;
        if (sorted[middle] < name) low = middle + 1;
        else high = middle;
      }
      return low;
    };
    // "0" is the character after "/".
    return sorted.slice(firstFrom(`${folder}/`), firstFrom(`${folder}0`));
  }
}
