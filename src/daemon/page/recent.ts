/** A page that only keeps itself up to date gives each reading a fiftieth of the time, within limits. */
const REST_FACTOR = 50, LEAST_REST_MS = 1000, LONGEST_REST_MS = 20_000;

/** The latest reading of each thing that is costly to read, such as a worktree. */
export class Recent<Value> {
  private readonly readings = new Map<string, { basis: unknown; until: number; value: Promise<Value> }>();

  /** Reads again if it has to be `fresh`, if `basis` has changed, or if the last reading has had its rest. */
  get(key: string, { fresh, basis }: { fresh: boolean; basis?: unknown }, read: () => Promise<Value>): Promise<Value> {
    const known = this.readings.get(key), started = Date.now();
    if (known && !fresh && known.basis === basis && started < known.until) return known.value;
    const reading = { basis, until: Infinity, value: read() };
    this.readings.set(key, reading);
    return reading.value.finally(() => {
      const rest = Math.min(LONGEST_REST_MS, Math.max(LEAST_REST_MS, (Date.now() - started) * REST_FACTOR));
      reading.until = Date.now() + rest;
      setTimeout(() => this.readings.get(key) === reading && this.readings.delete(key), rest);
    });
  }

  clear(): void {
    this.readings.clear();
  }
}
