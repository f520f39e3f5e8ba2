/** How much growth is worth a collection. It takes some 20 ms, which only a busy daemon's callers notice. */
const WORTH_COLLECTING_BYTES = { resting: 3 << 20, busy: 16 << 20 };

let settledAt = 70 << 20;

/**
 * Gives memory back. V8 would keep a large call's garbage for half a minute, and most of its
 * pages for good. A collection also drops compiled code, so there is one only after real growth.
 */
export function releaseMemory(state: "resting" | "busy"): void {
  if (Deno.memoryUsage().rss < settledAt + WORTH_COLLECTING_BYTES[state]) return;
  // The engine holds on to the last text that any pattern matched, which may be a whole payload.
  /^/.exec("");
  (globalThis as { gc?(options: object): void }).gc?.({ type: "major", execution: "sync", flavor: "last-resort" });
  settledAt = Deno.memoryUsage().rss;
}
