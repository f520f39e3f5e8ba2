import { dirname, join, relative } from "node:path";
import { isWithin } from "../../core/paths.ts";
import { readFiles } from "../../git/blobs.ts";

/** The files of one git tree, by the absolute paths that they have in the worktree. */
export interface TreeView {
  readonly root: string;
  read(path: string): string | undefined;
  /** The first of `names` in `folder` or the nearest folder above it. */
  nearest(folder: string, names: string[]): string | undefined;
  /** The files of this name that lie beside or above a changed file. */
  besideChanges(name: string): string[];
}

/** The two trees of a change. Files are fetched in batches, and one that did not change is fetched once. */
export class Trees {
  readonly base: TreeView;
  readonly current: TreeView;
  readonly #isChanged: Set<string>;
  readonly #sides;

  constructor(readonly root: string, baseTree: string, tree: string, readonly changed: readonly string[]) {
    this.#isChanged = new Set(changed);
    this.#sides = [baseTree, tree].map((id) => ({
      id,
      texts: new Map<string, string | undefined>(),
      wanted: new Set<string>(),
    }));
    [this.base, this.current] = [this.#view(0), this.#view(1)];
  }

  #foldersAbove(folder: string): string[] {
    if (!isWithin(folder, this.root)) return [];
    return folder === this.root ? [folder] : [folder, ...this.#foldersAbove(dirname(folder))];
  }

  #view(side: number): TreeView {
    const { root } = this;
    const read = (path: string) => {
      if (
        path === root || !isWithin(path, root) || /[\n\0$*]/.test(path) && !this.#isChanged.has(relative(root, path))
      ) return undefined;
      const name = relative(root, path), { texts, wanted } = this.#sides[this.#isChanged.has(name) ? side : 1];
      if (!texts.has(name)) wanted.add(name);
      return texts.get(name);
    };
    const existing = (paths: string[]) => paths.filter((path) => read(path) !== undefined);
    return {
      root,
      read,
      nearest: (folder, names) =>
        existing(this.#foldersAbove(folder).flatMap((above) => names.map((name) => join(above, name))))[0],
      besideChanges: (name) => {
        const folders = new Set(
          [...new Set(this.changed.map(dirname))].flatMap((folder) => this.#foldersAbove(join(root, folder))),
        );
        const paths = [...folders].map((folder) => join(folder, name));
        return paths.filter((path) => read(path) !== undefined || this.#isChanged.has(relative(root, path)));
      },
    };
  }

  /** Asks for files to come with the next batch. */
  expect(names: readonly string[]): void {
    for (const name of names) for (const tree of [this.base, this.current]) tree.read(join(this.root, name));
  }

  /** Repeats `work`, which must only read, until every file that it asks for has been fetched. */
  async settle<T>(work: () => T): Promise<T> {
    while (true) {
      await Promise.all(
        this.#sides.filter(({ wanted }) => wanted.size > 0).map(async ({ id, texts, wanted }) => {
          const found = await readFiles(this.root, id, [...wanted]);
          for (const name of wanted) texts.set(name, found.get(name));
          wanted.clear();
        }),
      );
      const result = work();
      if (this.#sides.every(({ wanted }) => wanted.size === 0)) return result;
    }
  }
}
