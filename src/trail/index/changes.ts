import { isWithin } from "../../core/paths.ts";
import type { ClientFiles } from "../client.ts";
import { type FoundFile, type Root, transcriptsAt } from "./scan.ts";
import { Watcher } from "./watcher.ts";

/** Looking at this many files takes a few milliseconds, and relies on no notification. */
const FEW_FILES = 300;

/** Finds the transcripts that may have changed since it was last asked. */
export class Changes {
  private watching?: { roots: string; watcher: Watcher };
  private fileCount = 0;
  private newFolders: string[] = [];

  constructor(private readonly client: ClientFiles, private readonly scratch: string) {}

  async since(roots: Root[]): Promise<FoundFile[]> {
    const key = JSON.stringify(roots), watcher = this.watching?.roots === key ? this.watching.watcher : undefined;
    const asks = watcher?.works && this.fileCount > FEW_FILES, paths = asks ? await watcher.changes() : undefined;
    if (paths && !roots.some(({ folder }) => paths.has(folder))) {
      // A new folder's watch begins a moment after its event, so it is looked through twice.
      const toVisit = new Set([...paths, ...this.newFolders]);
      this.newFolders = [...paths].filter((path) => !path.endsWith(".jsonl"));
      return this.at(roots, [...toVisit]);
    }
    // A watcher that lost events may have lost new folders too. It must be up before the scan, so that nothing falls between.
    if (!watcher || asks) {
      this.reset();
      this.watching = { roots: key, watcher: new Watcher(roots.map(({ folder }) => folder), this.scratch) };
    }
    const files = this.at(roots, roots.map(({ folder }) => folder));
    this.fileCount = files.length;
    return files;
  }

  at(roots: Root[], paths: string[]): FoundFile[] {
    const files = new Map<string, FoundFile>();
    for (const path of paths) {
      const root = roots.find(({ folder }) => isWithin(path, folder));
      for (const file of root ? transcriptsAt(this.client, root, path) : []) files.set(file.path, file);
    }
    return [...files.values()];
  }

  /** The next answer will name every file. */
  reset(): void {
    this.watching?.watcher.close();
    this.watching = undefined;
  }
}
