import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Refusal } from "../../core/errors.ts";
import { readBlobBytes } from "../../git/blobs.ts";
import { gitFields } from "../../git/run.ts";
import { removeTree } from "../../runner/files.ts";

const MAX_FILES = 200_000, MAX_BYTES = 2 ** 30, MAX_FILE_BYTES = 4 << 20, BATCH_BYTES = 8 << 20;

/** Names that instruct an agent, hide files from its searches, make a folder a repository, or lead out of the copy. */
const STEERING =
  /(^|\/)(\.{0,2}|\.git|\.claude|claude(\.local)?\.md|agents\.md|\.mcp\.json|\.(git|rg)?ignore|\.gitattributes)(\/|$)/i;

export const LEFT_OUT =
  "The copy has no agent instructions or settings (such as CLAUDE.md), ignore files, submodules " +
  "or files over 4 MB, and a symlink is a file that holds its target. The diff shows changes to those too.";

interface Blob {
  id: string;
  size: number;
  path: string;
}

async function blobsOf(root: string, tree: string): Promise<Blob[]> {
  const listed = await gitFields(root, ["ls-tree", "-r", "-z", "--long", "--full-tree", tree], { timeoutMs: 30_000 });
  const blobs = listed.flatMap((entry) => {
    const [, id, size, path] = entry.match(/^\d+ blob (\w+) +(\d+)\t([^]*)/) ?? [];
    return id && Number(size) <= MAX_FILE_BYTES && !STEERING.test(path) ? [{ id, size: Number(size), path }] : [];
  });
  if (blobs.length <= MAX_FILES && blobs.reduce((sum, { size }) => sum + size, 0) <= MAX_BYTES) return blobs;
  throw new Refusal(`The tree is too large to copy for a review: the limit is ${MAX_FILES} files or 1 GB.`);
}

function* batchesOf(blobs: readonly Blob[]): Generator<Blob[]> {
  let batch: Blob[] = [], bytes = 0;
  for (const blob of blobs) {
    batch.push(blob);
    if ((bytes += blob.size) < BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  yield batch;
}

async function write(root: string, tree: string, folder: string): Promise<void> {
  const blobs = await blobsOf(root, tree), draft = `${folder}.part`;
  await Promise.all([removeTree(folder), removeTree(draft)]);
  for (const parent of new Set([".", ...blobs.map(({ path }) => dirname(path))])) {
    await mkdir(join(draft, parent), { recursive: true, mode: 0o700 });
  }
  for (const batch of batchesOf(blobs)) {
    const contents = await readBlobBytes(root, batch.map(({ id }) => id));
    for (const [index, { path }] of batch.entries()) await writeFile(join(draft, path), contents[index]!);
  }
  await rename(draft, folder);
}

const writing = new Map<string, Promise<void>>();

/** Writes a stranger's tree as plain files. Git checks nothing out, so no hook or filter runs, and no link is made. */
export function writeInertCopy(root: string, tree: string, folder: string): Promise<void> {
  return writing.getOrInsertComputed(folder, () => write(root, tree, folder).finally(() => writing.delete(folder)));
}
