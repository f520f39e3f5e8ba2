const BLOCK_BYTES = 1 << 20;
/** Longer rows are pasted images and tool output. They are passed over, which bounds memory. */
const MAX_LINE_BYTES = 32 << 20;
const LINE_FEED = 10;

const shared = new Uint8Array(BLOCK_BYTES);

function isWholeRow(bytes: Uint8Array): boolean {
  try {
    return typeof JSON.parse(new TextDecoder().decode(bytes)) === "object";
  } catch {
    return false;
  }
}

/** Passes on each row of JSON from `offset`, and returns where to go on. A half-written last row is left for then. */
export function readLines(
  file: Deno.FsFile,
  offset: number,
  onLine: (bytes: Uint8Array) => void,
  onBytes: (count: number) => void,
): number {
  let buffer = shared, held = 0, skipping = false, position = file.seekSync(offset, Deno.SeekMode.Start);
  for (let count; (count = file.readSync(buffer.subarray(held)));) {
    const filled = buffer.subarray(0, held + count);
    let start = 0;
    for (let end = filled.indexOf(LINE_FEED, held); end >= 0; end = filled.indexOf(LINE_FEED, start)) {
      if (!skipping) onLine(filled.subarray(start, end));
      skipping = false;
      start = end + 1;
    }
    position += count;
    held = filled.length - start;
    if (start > 0) offset = position - held, buffer.copyWithin(0, start, filled.length);
    else if (held >= MAX_LINE_BYTES) held = 0, skipping = true;
    else if (held === buffer.length) (buffer = new Uint8Array(held * 2)).set(filled);
    onBytes(count);
  }
  if (skipping || held === 0 || !isWholeRow(buffer.subarray(0, held))) return offset;
  onLine(buffer.subarray(0, held));
  return position;
}
