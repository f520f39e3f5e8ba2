import { join } from "node:path";
import { gitFields } from "../git/run.ts";
import type { Worktree } from "../git/worktree.ts";
import { readSmallFile } from "../guards/small-file.ts";
import { entriesOf, readRecord } from "../trail/files.ts";

/** What a repository shows about itself. None of its code is run. */
export interface Survey {
  /** Tracked files, and untracked ones that are not ignored. */
  files: readonly string[];
  /** The scripts of the package.json at the top. */
  scripts: Readonly<Record<string, unknown>>;
  attributes: string;
  procfile: string;
  linkedWorktrees: number;
}

export async function survey({ root, commonDir }: Worktree): Promise<Survey> {
  const text = (name: string) => readSmallFile(join(root, name)) ?? "";
  return {
    files: await gitFields(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]),
    scripts: text("package.json") ? Object(readRecord(join(root, "package.json")).scripts) : {},
    attributes: text(".gitattributes"),
    procfile: text("Procfile"),
    linkedWorktrees: entriesOf(join(commonDir, "worktrees")).length,
  };
}
