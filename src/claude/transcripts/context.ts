import { Buffer } from "node:buffer";
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { numberOf } from "../../trail/files.ts";
import { parseRow } from "./rows.ts";

const TAIL_BYTES = 256 << 10;
const KINDS = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens"];

let buffer: Buffer | undefined;

function tailOf(path: string): Buffer {
  const file = openSync(path, "r");
  try {
    buffer ??= Buffer.allocUnsafe(TAIL_BYTES);
    return buffer.subarray(0, readSync(file, buffer, 0, TAIL_BYTES, Math.max(0, fstatSync(file).size - TAIL_BYTES)));
  } finally {
    closeSync(file);
  }
}

/** How many tokens the session's latest request and reply took; undefined if the transcript's end does not say. */
export function contextTokens(transcript: string): number | undefined {
  const tail = tailOf(transcript);
  for (let end = tail.length, at; end > 0 && (at = tail.lastIndexOf('"usage":{', end)) > 0;) {
    const start = tail.lastIndexOf("\n", at) + 1, stop = tail.indexOf("\n", at);
    const row = parseRow(tail.subarray(start, stop < 0 ? undefined : stop), false), usage = row?.message?.usage;
    const tokens = KINDS.reduce((sum, kind) => sum + numberOf(usage?.[kind]), 0);
    if (tokens > 0 && !row!.isSidechain) return tokens;
    end = start - 1;
  }
}
