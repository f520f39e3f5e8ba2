import { existsSync } from "node:fs";
import { readFile, rmdir, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { isWithin } from "../../core/paths.ts";
import type { Worktree } from "../../git/worktree.ts";
import { removeTree } from "../files.ts";
import { Extras, type ExtrasRecord } from "./extras.ts";
import { MANIFEST } from "./kinds.ts";
import { Repository, SUBMODULE_MODE } from "./repository.ts";

/** A blob, a text, or null for no file. */
type Entry = { mode: string; id: string } | { mode: string; text: string } | null;

export interface Content {
  tree: string;
  overlay?: Map<string, Entry>;
  /** The worktree holds `tree` now, so its build output belongs to this content. */
  isCurrent?: boolean;
}

/** What a later daemon needs to take the checkout over. */
interface Saved {
  base: string;
  commit: string;
  submodules: [string, string][];
  extras: ExtrasRecord;
}

/** A folder that rests on the base tree, and shows other content by writing only the difference. */
export class Checkout {
  readonly root: string;
  private readonly repository: Repository;
  private readonly extras: Extras;
  private readonly savedPath: string;
  private saved?: Saved;
  /** What lies over the base; "unknown" until a reset has succeeded. */
  private shown: { tree: string; entries: Map<string, Entry> } | "base" | "unknown" = "unknown";

  constructor(worktree: Worktree, slot: string) {
    // Some builds depend on the name of their folder.
    this.root = join(slot, "tree", basename(worktree.root));
    this.savedPath = join(slot, "checkout.json");
    this.repository = new Repository(worktree, this.root);
    this.extras = new Extras({ from: worktree.root, to: this.root }, join(slot, "generated"));
  }

  get base(): string | undefined {
    return this.saved?.base;
  }

  async settleOn(tree: string): Promise<void> {
    await this.load();
    if (this.saved?.base !== tree) await this.build(tree);
    await this.reset();
    await this.refreshExtras([]);
  }

  async show({ tree, overlay, isCurrent }: Content): Promise<void> {
    await this.load();
    const { base } = this.saved ?? await this.build(tree);
    const entries = new Map([...await this.difference(base, tree), ...overlay ?? []]);
    if (!this.leadsTo(tree, entries, isCurrent)) await this.reset();
    const present = typeof this.shown === "string" ? new Map() : this.shown.entries;
    this.shown = "unknown";
    await this.write([...entries].filter(([path, entry]) => !isSame(present.get(path), entry)));
    await this.refreshExtras([...entries.keys()]);
    if (tree !== base) await (isCurrent ? this.extras.adoptOutput() : this.extras.dropOutput([...entries.keys()]));
    this.shown = { tree, entries };
  }

  /** Back to the base, with all that runs left behind removed. */
  async reset(): Promise<void> {
    if (this.shown === "base" || !this.saved) return;
    this.shown = "unknown";
    await this.repository.restore(this.saved.commit, this.extras.kept);
    for (const link of this.saved.submodules) await this.repository.restoreSubmodule(...link, this.extras.kept);
    await this.extras.restore();
    this.shown = "base";
  }

  /**
   * Moving on from the base towards the change is what the user's own worktree went through, so the leftovers of
   * earlier runs may stay. Any other move could leave build output of code that the new content does not have.
   */
  private leadsTo(tree: string, entries: Map<string, Entry>, isCurrent = false): boolean {
    if (typeof this.shown === "string") return this.shown === "base";
    const isOnward = isCurrent && this.shown.tree === this.base && tree !== this.base;
    return (isOnward || this.shown.tree === tree) &&
      [...this.shown.entries].every(([path, entry]) => isOnward ? entries.has(path) : isSame(entries.get(path), entry));
  }

  private async load(): Promise<void> {
    if (this.saved || !existsSync(this.savedPath)) return;
    this.saved = JSON.parse(await readFile(this.savedPath, "utf8")) as Saved;
    this.extras.record = this.saved.extras;
  }

  private async build(base: string): Promise<Saved> {
    await removeTree(this.savedPath);
    await removeTree(dirname(this.root));
    await this.repository.create();
    const commit = await this.repository.commitOf(base);
    await this.repository.restore(commit);
    const { submodules, packages } = await this.repository.layout(MANIFEST);
    for (const link of submodules) await this.repository.restoreSubmodule(...link, []);
    await this.extras.start(base, [...packages, ...submodules.keys()]);
    this.shown = "base";
    return this.saved = { base, commit, submodules: [...submodules], extras: this.extras.record };
  }

  private async refreshExtras(written: string[]): Promise<void> {
    const changed = await this.extras.refresh(written);
    if (changed || !existsSync(this.savedPath)) await writeFile(this.savedPath, JSON.stringify(this.saved));
  }

  private async difference(base: string, tree: string): Promise<[string, Entry][]> {
    if (base === tree) return [];
    const raw = await this.repository.git(["diff-tree", "-r", "-z", "--ignore-submodules=none", base, tree]);
    return [...raw.matchAll(/:\d+ (\d+) \w+ (\w+) (\w)\0([^\0]+)\0/g)]
      .map(([, mode, id, status, path]) => [path, status === "D" ? null : { mode, id }]);
  }

  private async write(entries: [string, Entry][]): Promise<void> {
    const blobs = [];
    for (const [path, entry] of entries) {
      const target = join(this.root, path);
      if (!isWithin(target, this.root)) throw new Error(`${path} is outside the repository`);
      // Python takes a source of the same size, written within the same second, for unchanged.
      if (path.endsWith(".py")) await removeTree(join(dirname(target), "__pycache__"));
      if (!entry) await this.delete(target);
      else if ("text" in entry) {
        const id = await this.repository.git(["hash-object", "-w", "--stdin"], { input: entry.text });
        blobs.push({ path, mode: entry.mode, id });
      } else if (entry.mode === SUBMODULE_MODE) {
        await this.repository.restoreSubmodule(path, entry.id, this.extras.kept);
      } else blobs.push({ path, ...entry });
    }
    await this.repository.write(blobs);
  }

  /** Emptied folders go too: Python would import one as a package. */
  private async delete(path: string): Promise<void> {
    if (!isWithin(await Deno.realPath(dirname(path)).catch(() => ""), this.root)) return;
    await removeTree(path);
    while ((path = dirname(path)) !== this.root && await rmdir(path).then(() => true, () => false));
  }
}

function isSame(one: Entry | undefined, other: Entry): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}
