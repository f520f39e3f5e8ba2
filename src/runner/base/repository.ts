import { existsSync } from "node:fs";
import { appendFile, copyFile, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { git, gitFields, gitLine, type GitOptions } from "../../git/run.ts";
import { findWorktree, headCommit, type Worktree } from "../../git/worktree.ts";
import { removeTree } from "../files.ts";

export const SUBMODULE_MODE = "160000";

const QUIET = ["core.hooksPath=/dev/null", "core.fsmonitor=false", "core.splitIndex=false", "checkout.workers=0"]
  .flatMap((setting) => ["-c", setting]);
const INHERITED = "^(filter\\.|user\\.|core\\.(autocrlf|eol|symlinks)$)";
const IDENTITY = ["-c", "user.name=Assay", "-c", "user.email=assay@localhost"];

/** A repository of its own that reads the worktree's objects. Nothing done in it can reach the user's refs or index. */
export class Repository {
  private readonly gitDir: string;

  constructor(private readonly source: Worktree, readonly root: string) {
    this.gitDir = join(root, ".git");
  }

  /** The repository is named outright: were it missing, git would look for one in the folders above. */
  async git(args: string[], options: GitOptions = {}): Promise<string> {
    const env = { GIT_DIR: this.gitDir, GIT_WORK_TREE: this.root, ...options.env };
    return (await git(this.root, [...QUIET, ...args], { ...options, env })).replace(/\n$/, "");
  }

  async create(): Promise<void> {
    const { root, commonDir } = this.source;
    const [format, tags, settings] = await Promise.all([
      gitLine(root, ["rev-parse", "--show-object-format"]),
      git(root, ["for-each-ref", "--format=create %(refname) %(objectname)", "refs/tags"]),
      gitFields(root, ["config", "-z", "--local", "--get-regexp", INHERITED], { accept: [1] }),
      mkdir(this.root, { recursive: true }),
    ]);
    await this.git(["init", "--quiet", "--template=", `--object-format=${format}`]);
    await appendFile(join(this.gitDir, "objects/info/alternates"), `${join(commonDir, "objects")}\n`);
    if (existsSync(join(commonDir, "shallow"))) await copyFile(join(commonDir, "shallow"), `${this.gitDir}/shallow`);
    for (const setting of [...settings, `lfs.storage\n${join(commonDir, "lfs")}`]) {
      const [key, ...value] = setting.split("\n");
      await this.git(["config", key, value.join("\n") || "true"]);
    }
    // Builds often take their version from `git describe`.
    if (tags) await this.git(["update-ref", "--stdin"], { input: tags });
  }

  /** A commit that holds `tree`, on top of the user's history. */
  async commitOf(tree: string): Promise<string> {
    const head = await headCommit(this.source);
    if (head && await this.git(["rev-parse", `${head}^{tree}`]) === tree) return head;
    const parent = head ? ["-p", head] : [];
    return await this.git([...IDENTITY, "commit-tree", "--no-gpg-sign", "-m", "Base", ...parent, `${tree}^{tree}`]);
  }

  /** Makes the folder hold exactly `commit`, plus the `kept` paths. */
  async restore(commit: string, kept: string[] = []): Promise<void> {
    await removeTree(join(this.gitDir, "index.lock"));
    await this.git(["update-ref", "--no-deref", "HEAD", commit]);
    await this.git(["read-tree", "--reset", "-u", "--no-recurse-submodules", commit]);
    await this.git(["clean", "-ffdxq", ...kept.map((path) => `--exclude=/${path.replace(/[\\*?[ ]/g, "\\$&")}`)]);
  }

  /** Writes a few blobs as a checkout would, filters and line ends included, without the cost of the full index. */
  async write(blobs: { path: string; mode: string; id: string }[]): Promise<void> {
    if (blobs.length === 0) return;
    const env = { GIT_INDEX_FILE: join(this.gitDir, "partial-index") };
    await removeTree(env.GIT_INDEX_FILE);
    const input = blobs.map(({ path, mode, id }) => `${mode} ${id}\t${path}\0`).join("");
    await this.git(["update-index", "-z", "--index-info"], { env, input });
    await this.git(["checkout-index", "--force", "--all"], { env });
  }

  /** Submodules by path, and the folders that hold a file named like `manifest`. */
  async layout(manifest: RegExp): Promise<{ submodules: Map<string, string>; packages: string[] }> {
    const listing = `\0${await this.git(["ls-files", "-z", "--stage"])}`;
    const links = listing.matchAll(new RegExp(`\0${SUBMODULE_MODE} (\\w+) 0\t([^\0]+)`, "g"));
    const manifests = listing.matchAll(new RegExp(`/(?:${manifest.source})(?=\0)`, "g"));
    return {
      submodules: new Map(links.map(([, id, path]) => [path, id])),
      packages: [...manifests.map(({ index }) => listing.slice(listing.lastIndexOf("\t", index) + 1, index))],
    };
  }

  /** A submodule that the user has not checked out stays empty here too. */
  async restoreSubmodule(path: string, commit: string, kept: string[]): Promise<void> {
    const source = findWorktree(join(this.source.root, path));
    if (source?.root !== join(this.source.root, path)) return;
    if (!await gitLine(source.root, ["rev-parse", "--quiet", "--verify", `${commit}^{commit}`], { accept: [1] })) {
      throw new Error(`the submodule ${path} lacks commit ${commit.slice(0, 12)}. Run \`git fetch\` in it.`);
    }
    const inner = new Repository(source, join(this.root, path));
    const keptInside = kept.filter((it) => it.startsWith(`${path}/`)).map((it) => it.slice(path.length + 1));
    if (!existsSync(inner.gitDir)) await inner.create();
    await inner.restore(commit, keptInside);
    for (const nested of (await inner.layout(/\.gitmodules/)).submodules) {
      await inner.restoreSubmodule(...nested, keptInside);
    }
  }
}
