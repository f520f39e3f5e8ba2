import { Refusal } from "../../core/errors.ts";
import { readBlobBytes } from "../../git/blobs.ts";
import { git } from "../../git/run.ts";
import { MAX_FILE_BYTES, textOf } from "../../secrets/file-text.ts";

/** A folder to run git in, and the variables that point it at an index. */
export interface Repository {
  readonly cwd: string;
  readonly env?: Record<string, string>;
}

const BATCH_BYTES = 8 * 1024 * 1024;
const MAX_TOTAL_BYTES = 1024 * 1024 * 1024;

interface Blob {
  readonly name: string;
  readonly id: string;
  readonly size: number;
}

async function findBlobs({ cwd, env }: Repository, wanted: readonly string[]): Promise<Blob[]> {
  const names = [...new Set(wanted)].filter((name) => !name.includes("\n"));
  if (names.length === 0) return [];
  const answers = (await git(cwd, ["cat-file", "--batch-check"], { env, input: `${names.join("\n")}\n` })).split("\n");
  return names.flatMap((name, at) => {
    const [id, type, size] = answers[at].split(" ");
    return type === "blob" && Number(size) <= MAX_FILE_BYTES ? [{ name, id, size: Number(size) }] : [];
  });
}

/** The text of each named blob, a few megabytes at a time. Missing, binary and oversized ones are left out. */
export async function* blobTexts(repository: Repository, names: readonly string[]): AsyncGenerator<[string, string]> {
  const blobs = await findBlobs(repository, names), { cwd, env } = repository;
  if (blobs.reduce((total, { size }) => total + size, 0) > MAX_TOTAL_BYTES) {
    throw new Refusal("The changed files come to more than 1 GB, which is too much to check for credentials.");
  }
  while (blobs.length > 0) {
    let taken = 0;
    for (let bytes = 0; taken < blobs.length && bytes < BATCH_BYTES; taken++) bytes += blobs[taken].size;
    const batch = blobs.splice(0, taken);
    const contents = await readBlobBytes(cwd, batch.map(({ id }) => id), env);
    for (const [at, bytes] of contents.entries()) {
      const text = bytes && textOf(bytes);
      if (text) yield [batch[at].name, text];
    }
  }
}
