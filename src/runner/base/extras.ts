import { existsSync } from "node:fs";
import { mkdir, symlink } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { digest } from "../../core/digest.ts";
import { copyTree, namesIn, removeTree, stampOf } from "../files.ts";
import { adoptGenerated, isAffected, restoreGenerated, storeGenerated } from "./generated.ts";
import { isEnvironment, kindOf, MANIFEST, mayBeNeeded, untracked } from "./kinds.ts";
import type { Move } from "./redirect.ts";
import { repoint } from "./repoint.ts";

const MOST_GENERATED = 500;
const INSTALL_RECORDS = [
  ".package-lock.json",
  ".modules.yaml",
  ".yarn-state.yml",
  ".yarn-integrity",
  "modules.txt",
  "composer/installed.json",
];

export interface ExtrasRecord {
  packages: string[];
  /** Changes when something is installed for the first time. */
  survey: string;
  /** The state of each copied path when it was copied. */
  copied: Record<string, string>;
  generated: string[];
  /** The generated paths that belong to the base. */
  stored: string[];
}

/**
 * What a run needs beyond the tree: installed dependencies, local settings and generated files.
 * They are copied, since a link would let a run write into the worktree and resolve imports from it.
 */
export class Extras {
  record: ExtrasRecord = { packages: [], survey: "", copied: {}, generated: [], stored: [] };

  constructor(private readonly move: Move, private readonly store: string) {}

  /** Cargo notices changed sources by itself, and rebuilding every dependency would take minutes. */
  get kept(): string[] {
    return [...Object.keys(this.record.copied), ...existsSync(join(this.move.to, "Cargo.toml")) ? ["target"] : []];
  }

  async start(base: string, packages: string[]): Promise<void> {
    this.record = { packages: [...new Set([".", ...packages])], survey: "", copied: {}, generated: [], stored: [] };
    const generated = await this.takeStock(await this.candidates());
    this.record.stored = await storeGenerated(generated, base, this.record.packages, this.move, this.store);
    await this.linkOuterModules();
  }

  /** Undoes what runs did to generated files and to the caches among the dependencies. */
  async restore(): Promise<void> {
    await restoreGenerated(this.record.stored, this.move, this.store);
    for (const path of Object.keys(this.record.copied)) await dropCaches(join(this.move.to, path));
  }

  adoptOutput(): Promise<void> {
    return adoptGenerated(this.record.generated, this.move);
  }

  /** Removes the base's build output where `changed` makes it stale. */
  async dropOutput(changed: string[]): Promise<void> {
    const { stored, packages } = this.record;
    for (const path of stored) if (isAffected(path, changed, packages)) await removeTree(join(this.move.to, path));
  }

  /** Copies what has been installed or edited since the last call, and says whether there was any. */
  async refresh(written: string[]): Promise<boolean> {
    const { from, to } = this.move, { record } = this, before = JSON.stringify(record);
    const manifests = written.filter((path) => MANIFEST.test(basename(path)));
    record.packages = [...new Set([...record.packages, ...manifests.map((path) => dirname(path))])];
    const candidates = await this.candidates();
    if (digest(candidates.join("\0")) !== record.survey) await this.takeStock(candidates);
    for (const [path, copied] of Object.entries(record.copied)) {
      const source = join(from, path), target = join(to, path), state = await stateOf(source);
      if (state === copied && existsSync(target) || written.includes(path)) continue;
      await removeTree(target);
      if (state) await this.copy(path, target);
      record.copied[path] = state;
    }
    return JSON.stringify(record) !== before;
  }

  /** Sorts out what git ignores, and returns the generated paths. */
  private async takeStock(candidates: string[]): Promise<string[]> {
    const { from, to } = this.move, listed = await untracked(from, "--ignored");
    // Git lists a folder with nothing but ignored content, and then that content too.
    const ignored = listed.filter((path, at) => !listed[at + 1]?.startsWith(`${path}/`));
    const { installed = [], settings = [], generated = [] } = Object.groupBy(ignored, (path) => kindOf(from, path));
    for (const path of [...installed, ...settings, ...candidates.filter((path) => isEnvironment(from, path))]) {
      if (!existsSync(join(to, path))) this.record.copied[path] ??= "";
    }
    this.record.survey = digest(candidates.join("\0"));
    return this.record.generated = generated.slice(0, MOST_GENERATED);
  }

  private async copy(path: string, target: string): Promise<void> {
    const source = await Deno.realPath(join(this.move.from, path));
    await copyTree(source, target);
    await dropCaches(target);
    await repoint(source, target, this.move);
  }

  /** A cheap look beside each manifest, which spares a walk of the worktree before every run. */
  private async candidates(): Promise<string[]> {
    const found = [];
    for (const folder of this.record.packages) {
      const names = await namesIn(join(this.move.from, folder));
      found.push(...names.filter(mayBeNeeded).map((name) => join(folder, name)));
    }
    return found;
  }

  /** Node also looks in the folders above, which is all that a worktree inside the main checkout may have. */
  private async linkOuterModules(): Promise<void> {
    let folder = dirname(this.move.from);
    while (folder !== "/" && !existsSync(join(folder, "node_modules"))) folder = dirname(folder);
    if (folder === "/") return;
    await mkdir(dirname(this.move.to), { recursive: true });
    await symlink(join(folder, "node_modules"), join(dirname(this.move.to), "node_modules"));
  }
}

async function dropCaches(folder: string): Promise<void> {
  if (basename(folder) !== "node_modules") return;
  for (const cache of [".cache", ".vite", ".vitest", ".tmp"]) await removeTree(join(folder, cache));
}

/** Changes when a file is edited or a package is installed; empty if the path is gone. */
async function stateOf(path: string): Promise<string> {
  const found = await Deno.stat(path).catch(() => undefined);
  if (!found?.isDirectory) return found?.isFile ? await stampOf(path) : "";
  const pythons = (await namesIn(join(path, "lib"))).map((name) => join(path, "lib", name, "site-packages"));
  const listings = await Promise.all([path, ...pythons].map(namesIn));
  const stamps = await Promise.all(INSTALL_RECORDS.map((name) => stampOf(join(path, name))));
  return digest([...listings.flat().filter((name) => !/^(\.|__pycache__)/.test(name)), ...stamps].join("\0"));
}
