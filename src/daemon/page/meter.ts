import type { Services } from "../services.ts";

const HOUR_MS = 3600_000;
const KEPT_HOURS = 31 * 24;
const SAVE_AFTER_MS = 2000;
/** Each band is a fifth slower than the one before, which is how exact a percentile is. */
const FASTEST_MS = 0.05, STEP = 1.2;

export interface Period {
  start: number;
  calls: number;
  /** In milliseconds. Absent without calls. */
  median?: number;
  p95?: number;
}

export const bandOf = (ms: number): number => Math.max(0, Math.round(Math.log(ms / FASTEST_MS) / Math.log(STEP)));

/** Sums up counts that are ordered by band. */
export function periodOf(start: number, counts: readonly { band: number; calls: number }[]): Period {
  const calls = counts.reduce((sum, { calls }) => sum + calls, 0);
  const percentile = (share: number) => {
    let seen = 0;
    const reached = counts.find((count) => (seen += count.calls) >= calls * share);
    return reached && FASTEST_MS * STEP ** reached.band;
  };
  return { start, calls, median: percentile(0.5), p95: percentile(0.95) };
}

/** Counts hook calls by how long the daemon took. On the hook path it touches only memory. */
class Meter {
  private unsaved = new Map<number, number>();

  constructor(private readonly services: Services) {}

  add(ms: number): void {
    if (this.unsaved.size === 0) setTimeout(() => this.services.later(() => this.save()), SAVE_AFTER_MS);
    const band = bandOf(ms);
    this.unsaved.set(band, (this.unsaved.get(band) ?? 0) + 1);
  }

  /** The latest `amount` periods of `hours` each, oldest first, and all of them together. */
  async read(amount: number, hours: number): Promise<{ periods: Period[]; whole: Period }> {
    await this.save();
    const first = Math.floor(Date.now() / HOUR_MS) + 1 - amount * hours;
    const rows = await this.services.store.selectFrom("hook_calls").where("hour", ">=", first)
      .select((row) => [
        row.cast<number>(row(row.parens("hour", "-", first), "/", hours), "integer").as("period"),
        "band",
        row.fn.sum<number>("calls").as("calls"),
      ]).groupBy(["band", "period"]).orderBy("band").execute();
    const grouped = Map.groupBy(rows, ({ period }) => period);
    return {
      periods: Array.from(
        { length: amount },
        (_, at) => periodOf((first + at * hours) * HOUR_MS, grouped.get(at) ?? []),
      ),
      whole: periodOf(first * HOUR_MS, rows),
    };
  }

  private async save(): Promise<void> {
    const { store } = this.services, hour = Math.floor(Date.now() / HOUR_MS);
    const rows = [...this.unsaved].map(([band, calls]) => ({ hour, band, calls }));
    if (rows.length === 0) return;
    this.unsaved = new Map();
    await store.insertInto("hook_calls").values(rows)
      .onConflict((conflict) =>
        conflict.doUpdateSet((row) => ({ calls: row("calls", "+", row.ref("excluded.calls")) }))
      )
      .execute();
    await store.deleteFrom("hook_calls").where("hour", "<", hour - KEPT_HOURS).execute();
  }
}

let meter: Meter | undefined;

export const meterOf = (services: Services): Meter => meter ??= new Meter(services);
