const WORTH_COLLECTING_BYTES = 3 << 20;

let settledAt = 70 << 20;

/**
 * Gives memory back while the daemon rests. V8 would keep a large call's garbage for half a minute, and most of its
 * pages for good. A collection also drops compiled code, so there is one only after real growth.
 */
export function releaseMemory(growthBytes = WORTH_COLLECTING_BYTES): void {
  if (Deno.memoryUsage().rss < settledAt + growthBytes) return;
  // The engine holds on to the last text that any pattern matched, which may be a whole payload.
  /^/.exec("");
  (globalThis as { gc?(options: object): void }).gc?.({ type: "major", execution: "sync", flavor: "last-resort" });
  settledAt = Deno.memoryUsage().rss;
}
