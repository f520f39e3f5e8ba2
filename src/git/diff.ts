import { git, gitFields } from "./run.ts";

export interface ChangedFile {
  path: string;
  status: "added" | "modified" | "deleted";
  /** The file in the later tree; zeros when it was deleted. */
  mode: string;
  id: string;
  /** The blob in the earlier tree; zeros when it was added. */
  oldId: string;
}

const isObjectId = (name: string): boolean => /^[0-9a-f]{40,64}$/.test(name);

/** One `next` asks about the same two trees several times, and trees never change. */
let latest: { key: string; files: Promise<ChangedFile[]> } | undefined;

/** What differs between two trees. A rename is a deletion and an addition. */
export async function changedFiles(root: string, from: string, to: string): Promise<ChangedFile[]> {
  if (from === to) return [];
  const key = `${root} ${from} ${to}`;
  if (latest?.key !== key || !isObjectId(from) || !isObjectId(to)) {
    latest = { key, files: diffTrees(root, from, to) };
    latest.files.catch(() => latest = undefined);
  }
  return [...await latest.files];
}

async function diffTrees(root: string, from: string, to: string): Promise<ChangedFile[]> {
  const fields = await gitFields(root, ["diff-tree", "-r", "-z", "--no-renames", from, to]);
  return Array.from({ length: fields.length / 2 }, (_, index) => {
    const [, mode, oldId, id, letter] = fields[index * 2].split(" ");
    const status = letter === "A" ? "added" : letter === "D" ? "deleted" : "modified";
    return { path: fields[index * 2 + 1], status, mode, id, oldId };
  });
}

const LARGEST_SHOWN_BYTES = 4 << 20;

/** The patch between two trees. `--text` keeps a `-diff` attribute from hiding a file; a huge one is only named. */
export async function patchBetween(root: string, from: string, to: string): Promise<string> {
  const files = await changedFiles(root, from, to);
  const input = files.map(({ oldId, id }) => `${oldId}\n${id}\n`).join("");
  const sizes = (await git(root, ["cat-file", "--batch-check=%(objectsize)"], { input })).split("\n").map(Number);
  const huge = files.filter((_, at) => sizes.slice(at * 2, at * 2 + 2).some((size) => size > LARGEST_SHOWN_BYTES));
  const options = ["-p", "-M", "--text", "-U5", from, to, "--", ...huge.map(({ path }) => `:(exclude,literal)${path}`)];
  const named = huge.map(({ path }) => `diff --git a/${path} b/${path}\n(Over 4 MB: its content is not shown.)\n`);
  return await git(root, ["-c", "core.quotePath=false", "diff-tree", ...options]) + named.join("");
}
