import { statSync } from "node:fs";

/** Larger files are not read. Forges refuse them too. */
export const MAX_FILE_BYTES = 100 * 1024 * 1024;

const HEAD_BYTES = 8000;
const UTF8 = new TextDecoder();

/** Undefined for binary content, which is told as git tells it. PowerShell's `>` writes UTF-16, so that counts as text. */
export function textOf(bytes: Uint8Array): string | undefined {
  const mark = bytes[0] << 8 | bytes[1];
  if (mark === 0xfffe || mark === 0xfeff) {
    return new TextDecoder(mark === 0xfffe ? "utf-16le" : "utf-16be").decode(bytes);
  }
  return bytes.subarray(0, HEAD_BYTES).includes(0) ? undefined : UTF8.decode(bytes);
}

function startsAsText(path: string): boolean {
  using file = Deno.openSync(path);
  const head = new Uint8Array(HEAD_BYTES);
  return textOf(head.subarray(0, file.readSync(head) ?? 0)) !== undefined;
}

/** The text of a regular file of `size` bytes; undefined if it is binary. */
export function readText(path: string, size: number): string | undefined {
  if (size > 32 * HEAD_BYTES && !startsAsText(path)) return undefined;
  if (size > MAX_FILE_BYTES) throw new Error("it is larger than 100 MB");
  return textOf(Deno.readFileSync(path));
}

/** Empty if there is no text to be had there: a tool call could not read any either. */
export function textAt(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && readText(path, stats.size) || "";
  } catch {
    return "";
  }
}
