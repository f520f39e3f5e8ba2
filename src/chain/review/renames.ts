import { gitFields } from "../../git/run.ts";

/** The files that differ between two trees, each with its path before a rename. */
export async function changedPaths(
  root: string,
  from: string,
  tree: string,
): Promise<{ path: string; oldPath: string }[]> {
  const fields = await gitFields(root, ["diff-tree", "-r", "-z", "-M", "--name-status", from, tree]), files = [];
  for (let at = 0; at < fields.length;) {
    const renamed = fields[at++].startsWith("R"), oldPath = fields[at++];
    files.push({ oldPath, path: renamed ? fields[at++] : oldPath });
  }
  return files;
}
