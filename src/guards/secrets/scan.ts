import { existsSync, lstatSync, readdirSync, realpathSync, statSync } from "node:fs";
import { relative, resolve } from "node:path";
import { messageOf, Refusal, UsageError } from "../../core/errors.ts";
import { isWithin } from "../../core/paths.ts";
import { gitLine } from "../../git/run.ts";
import { findWorktree } from "../../git/worktree.ts";
import { detectSecrets } from "../../secrets/detect.ts";
import { readText } from "../../secrets/file-text.ts";
import { type Leak, leaksOf } from "../../secrets/leak.ts";
import { redact } from "../../secrets/redact.ts";
import { stagedLeaks } from "./changes.ts";
import { trackableFiles } from "./ignores.ts";

export interface Scan {
  leaks: Leak[];
  /** The text files that were read; absent for staged changes. */
  read?: { files: number; bytes: number };
  skipped: { path: string; reason: string }[];
}

/** The files below `folder` that git could track. Outside a repository, or in an ignored folder, its own entries. */
async function entriesOf(folder: string, root: string | undefined, isIgnored: boolean): Promise<string[]> {
  if (!root || isIgnored) return readdirSync(folder).filter((name) => name !== ".git").sort();
  return await trackableFiles(folder);
}

class TreeScan {
  readonly result = { leaks: [], read: { files: 0, bytes: 0 }, skipped: [] } as Required<Scan>;
  private readonly seen = new Set<string>();

  constructor(private readonly cwd: string) {}

  /** `root` is the top of the worktree that holds `path`, if there is one. */
  async visit(path: string, root: string | undefined, isIgnored: boolean): Promise<void> {
    if (this.seen.has(path)) return;
    this.seen.add(path);
    try {
      // A tracked file may have been deleted.
      const stats = lstatSync(path, { throwIfNoEntry: false });
      if (stats?.isDirectory()) await this.visitFolder(path, isIgnored);
      else if (stats?.isFile()) await this.visitFile(path, root, stats.size);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      this.result.skipped.push({ path: this.shown(path), reason: messageOf(error) });
    }
  }

  private async visitFolder(folder: string, isIgnored: boolean): Promise<void> {
    const root = findWorktree(folder)?.root;
    for (const entry of await entriesOf(folder, root, isIgnored)) {
      await this.visit(resolve(folder, entry), root, isIgnored);
    }
  }

  private async visitFile(path: string, root: string | undefined, size: number): Promise<void> {
    const text = readText(path, size), { leaks, read } = this.result;
    if (text === undefined) return;
    read.files++;
    read.bytes += size;
    const secrets = await detectSecrets(text);
    if (secrets.length === 0) return;
    const found = await leaksOf(root ? relative(root, path) : path, secrets, { path: this.shown(path) });
    for (const leak of found) leaks.push(leak);
  }

  private shown(path: string): string {
    return redact(isWithin(path, this.cwd) ? relative(this.cwd, path) : path);
  }
}

export async function scanPaths(cwd: string, paths: readonly string[]): Promise<Scan> {
  const scan = new TreeScan(cwd);
  for (const given of paths) {
    const stats = existsSync(resolve(cwd, given)) && statSync(resolve(cwd, given));
    if (!stats || !stats.isFile() && !stats.isDirectory()) {
      throw new UsageError(`"${given}" is not a file or a folder.`);
    }
    const path = realpathSync.native(resolve(cwd, given)), root = findWorktree(path)?.root;
    // What is asked for by name is read even if git ignores it.
    const mayBeIgnored = root && root !== path && stats.isDirectory();
    await scan.visit(path, root, Boolean(mayBeIgnored && await gitLine(root, ["check-ignore", path], { accept: [1] })));
  }
  return scan.result;
}

/** Git inherits our environment, so inside a hook this reads the index that is being committed. */
export async function scanStaged(cwd: string, pathspecs: readonly string[]): Promise<Scan> {
  if (!findWorktree(cwd)) throw new UsageError(`--staged needs a git repository, and ${cwd} is not in one.`);
  return { leaks: await stagedLeaks({ cwd }, pathspecs), skipped: [] };
}
