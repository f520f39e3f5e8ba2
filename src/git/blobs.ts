import { gitBytes } from "./run.ts";

/** Each named blob (an id, or `tree:path`), from one git process. Undefined where there is no such blob. */
export async function readBlobBytes(
  root: string,
  names: readonly string[],
  env?: Record<string, string>,
): Promise<(Uint8Array | undefined)[]> {
  const askable = (name: string) => !/[\n\0]|\r$/.test(name);
  const input = names.filter(askable).map((name) => `${name}\n`).join("");
  const output = input ? await gitBytes(root, ["cat-file", "--batch"], { input, env }) : new Uint8Array();
  const decoder = new TextDecoder();
  let offset = 0;
  return names.map((name) => {
    if (!askable(name)) return undefined;
    const start = output.indexOf(10, offset) + 1;
    const header = decoder.decode(output.subarray(offset, start)).match(/^[0-9a-f]+ (\w+) (\d+)\n$/);
    offset = header ? start + Number(header[2]) + 1 : start;
    return header?.[1] === "blob" ? output.subarray(start, offset - 1) : undefined;
  });
}

export async function readBlobs(root: string, names: readonly string[]): Promise<(string | undefined)[]> {
  const decoder = new TextDecoder();
  return (await readBlobBytes(root, names)).map((bytes) => bytes && decoder.decode(bytes));
}

/** The files of `tree` at those of `paths` that exist. A symlink gives its target's name; it is never followed. */
export async function readFiles(root: string, tree: string, paths: readonly string[]): Promise<Map<string, string>> {
  const texts = await readBlobs(root, paths.map((path) => `${tree}:${path}`));
  return new Map(paths.flatMap((path, index) => texts[index] === undefined ? [] : [[path, texts[index]]]));
}
