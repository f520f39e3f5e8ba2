export interface Target {
  text: string;
  isMet(value: number): boolean;
}

export interface Row {
  name: string;
  value: number;
  /** "ms", "MB", "x"… */
  unit: string;
  target?: Target;
  /** What the figure was worked out from. */
  detail?: string;
}

export const atMost = (limit: number): Target => ({ text: `at most ${limit}`, isMet: (value) => value <= limit });
export const atLeast = (limit: number): Target => ({ text: `at least ${limit}`, isMet: (value) => value >= limit });

/** The names of the rows that have missed their targets so far. */
export const misses: string[] = [];

export function figure(value: number, unit: string): string {
  const digits = value.toLocaleString(
    "en-US",
    value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );
  return unit === "x" ? `${digits}x` : `${digits} ${unit}`.trimEnd();
}

/** A row for how many times as long `ms` is as `otherMs`. */
export function ratio(name: string, ms: number, otherMs: number, target?: Target): Row {
  return { name, value: ms / otherMs, unit: "x", target, detail: `${figure(ms, "ms")} / ${figure(otherMs, "ms")}` };
}

/** Prints Markdown, ready for the docs. */
export function printTable(rows: Row[]): void {
  const lines = [["Measure", "Result", "Target", "Verdict", "From"]];
  for (const { name, value, unit, target, detail = "" } of rows) {
    const missed = target && !target.isMet(value);
    if (missed) misses.push(name);
    lines.push([name, figure(value, unit), target?.text ?? "", missed ? "MISSED" : target ? "met" : "", detail]);
  }
  const widths = lines[0].map((_, column) => Math.max(...lines.map((cells) => cells[column].length)));
  lines.splice(1, 0, widths.map((width) => "-".repeat(width)));
  console.log();
  for (const cells of lines) {
    console.log(
      "| %s |",
      cells.map((cell, column) => cell.padEnd(widths[column])).join(" | "),
    );
  }
}
