import { existsSync } from "node:fs";
import { mkdir, symlink } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { digest } from "../../core/digest.ts";
import { isWithin } from "../../core/paths.ts";
import { gitFields } from "../../git/run.ts";
import { copyTree, kilobytesIn, namesIn, removeTree, stampOf } from "../files.ts";
import { isEnvironment, kindOf, MANIFEST, mayBeNeeded } from "./kinds.ts";
import type { Move } from "./redirect.ts";
import { repoint } from "./repoint.ts";

const GENERATED_KILOBYTES = 200 * 1024;
const GENERATED_PATHS = 500;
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
}

/**
 * What a run needs beyond the tree: installed dependencies, local settings and generated files.
 * They are copied, since a link would let a run write into the worktree and resolve imports from it.
 */
export class Extras {
  record: ExtrasRecord = { packages: [], survey: "", copied: {}, generated: [] };

  constructor(private readonly move: Move, private readonly generatedStore: string) {}

  /** Cargo notices changed sources by itself, and rebuilding every dependency would take minutes. */
  get kept(): string[] {
    return [...Object.keys(this.record.copied), ...existsSync(join(this.move.to, "Cargo.toml")) ? ["target"] : []];
  }

  async start(base: string, packages: string[]): Promise<void> {
    this.record = { packages: [...new Set([".", ...packages])], survey: "", copied: {}, generated: [] };
    await this.storeGenerated(base);
    await this.restore();
    await this.linkOuterModules();
  }

  /** Undoes what runs did to generated files and to the caches among the dependencies. */
  async restore(): Promise<void> {
    const { to } = this.move;
    for (const path of this.record.generated) {
      await removeTree(join(to, path));
      await copyTree(join(this.generatedStore, path), join(to, path));
    }
    for (const path of Object.keys(this.record.copied)) await dropCaches(join(to, path));
  }

  /** Copies what has been installed or edited since the last call, and says whether there was any. */
  async refresh(written: string[]): Promise<boolean> {
    const { from, to } = this.move, { record } = this, before = JSON.stringify(record);
    const manifests = written.filter((path) => MANIFEST.test(basename(path)));
    record.packages = [...new Set([...record.packages, ...manifests.map((path) => dirname(path))])];
    const candidates = await this.candidates(), survey = digest(candidates.join("\0"));
    if (survey !== record.survey) {
      const needed = (await this.ignored()).filter((path) => ["installed", "settings"].includes(kindOf(from, path)));
      for (const path of [...needed, ...candidates.filter((path) => isEnvironment(from, path))]) {
        if (!existsSync(join(to, path))) record.copied[path] ??= "";
      }
      record.survey = survey;
    }
    for (const [path, copied] of Object.entries(record.copied)) {
      const source = join(from, path), target = join(to, path), state = await stateOf(source);
      if (state === copied && existsSync(target) || written.includes(path)) continue;
      await removeTree(target);
      if (state) await this.copy(path, target);
      record.copied[path] = state;
    }
    return JSON.stringify(record) !== before;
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

  private async ignored(): Promise<string[]> {
    const listed = await this.untracked("--ignored");
    // Git lists a folder with nothing but ignored content, and then that content too.
    return listed.filter((path, at) => !listed[at + 1]?.startsWith(`${path}/`));
  }

  private async untracked(...flags: string[]): Promise<string[]> {
    const args = ["ls-files", "-z", "--others", "--exclude-standard", "--directory", ...flags];
    return (await gitFields(this.move.from, args)).map((path) => path.replace(/\/$/, ""));
  }

  /** Output of a package that already differs from the base may hold the change, so the base must not see it. */
  private async storeGenerated(base: string): Promise<void> {
    const { from, to } = this.move;
    await removeTree(this.generatedStore);
    const generated = (await this.ignored()).filter((path) => kindOf(from, path) === "generated");
    if (generated.length === 0) return;
    const edited = await gitFields(from, ["diff-index", "-z", "--name-only", base, "--"]);
    const added = (await this.untracked("--no-empty-directory")).filter((path) => !isEnvironment(from, path));
    const changed = [...edited, ...added];
    let room = GENERATED_KILOBYTES;
    for (const path of generated.slice(0, GENERATED_PATHS)) {
      const owner = this.record.packages.filter((it) => isWithin(path, it)).sort().at(-1);
      if (existsSync(join(to, path)) || changed.some((it) => !owner || isWithin(it, owner))) continue;
      const size = await kilobytesIn(join(from, path)).catch(() => Infinity);
      if (size > room || !existsSync(join(from, path))) continue;
      room -= size;
      await copyTree(join(from, path), join(to, path));
      await repoint(join(from, path), join(to, path), this.move);
      await copyTree(join(to, path), join(this.generatedStore, path));
      this.record.generated.push(path);
    }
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
