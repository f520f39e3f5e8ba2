import { count } from "../../core/text.ts";
import { nameOf, NOT_LOADED, type Reader, STOPPED, type Tally, tally } from "./tally.ts";

const POINT = /^( *)(not )?ok(?: (\d+))?(?: (?:- )?(.*))?$/;
const PLAN = /^( *)1\.\.(\d+)(?: *#.*)?$/;
const TOTAL = /^# (?:tests|pass|fail|cancelled|skipped|todo) +\d+$/;
const MOST_POINTS = 1_000_000;

interface Point {
  name: string;
  outcome: "passed" | "failed" | "skipped";
  children?: Level;
  file?: string;
  isSuite?: boolean;
}

/** The points at one depth, by number. A line that a test printed is overwritten by the real point, or ignored. */
class Level {
  readonly points = new Map<number, Point>();
  planned?: number;
  private highest = 0;
  private isNumbered = false;

  add(point: Point, written: number | undefined): void {
    if (written === undefined && this.isNumbered) return;
    if (written !== undefined && !this.isNumbered) this.points.clear(), this.highest = 0, this.isNumbered = true;
    const number = written ?? this.highest + 1, known = this.points.get(number);
    // A repeated number replaces its point only while it is the newest, and if it says at least as much.
    if (known && (this.points.has(number + 1) || known.name && !point.name) || number > MOST_POINTS) return;
    this.points.set(number, point);
    this.highest = Math.max(this.highest, number);
  }

  /** What is wrong with the points, judged by the plan. */
  get mismatch(): string | undefined {
    if (this.planned === undefined) return `it ends after ${count(this.points.size, "test")} with no plan`;
    let reported = 0;
    while (this.points.has(reported + 1)) reported++;
    return reported === this.planned ? undefined : `${count(this.planned, "test")} planned, ${reported} reported`;
  }

  addTo(run: Tally, path: string[]): void {
    for (const [number, point] of this.points) {
      if (number > (this.planned ?? Infinity)) continue;
      const failedBefore = run.failed;
      point.children?.addTo(run, [...path, point.name]);
      const isParent = point.isSuite || point.children?.points.size;
      if (isParent && (point.outcome !== "failed" || run.failed > failedBefore)) continue;
      run[point.outcome]++;
      if (point.outcome === "failed" && point.name) run.failures.push(nameOf(point.file, ...path, point.name));
    }
  }
}

export const tap: Reader = (emit) => {
  let levels: Level[] = [], run = tally("tap"), hasHeader = false, yamlEnd: string | undefined;
  let last: { point: Point; indent: string } | undefined;
  let totals: Record<string, number> = {};
  const levelAt = (indent: string): Level => levels[indent.length >> 2] ??= new Level();

  function finish(): void {
    const top = levels[0] ?? new Level(), { mismatch } = top;
    if (!hasHeader && !top.points.has(1) && "tests" in totals && "pass" in totals) {
      // `| tail` has cut the beginning off, but node:test and tape close with their totals.
      const { pass, fail = 0, cancelled = 0, skipped = 0, todo = 0 } = totals;
      emit(tally(run.runner, { passed: pass, failed: fail + cancelled, skipped: skipped + todo }));
    } else if (!hasHeader && !top.points.has(1) && top.points.has(top.planned ?? 0)) {
      emit(tally(run.runner, { partial: true, unnamed: "the command filters its output" }));
    } else if (hasHeader || top.planned !== undefined && (top.points.size > 0 || top.planned === 0 || run.error)) {
      // Without a header, only a plan makes a stream of what might be any program's "ok".
      top.addTo(run, []);
      if (mismatch) run.error ??= `The TAP output is incomplete: ${mismatch}.`;
      emit({ ...run, isDoubtful: !hasHeader && Boolean(mismatch) });
    }
    levels = [], totals = {}, run = tally("tap"), hasHeader = false, yamlEnd = last = undefined;
  }

  function readPoint([, indent, failed, number, description = ""]: string[]): void {
    if (indent.length % 4 || indent.length > 400) return;
    if (!indent && number === "1" && levels[0]?.points.get(1)?.name && !levels[0].mismatch) finish();
    const [name, directive = ""] = description.split(/(?:^| )# ?(?=skip|todo|time=)/i);
    const outcome = /^(skip|todo)/i.test(directive) ? "skipped" : failed ? "failed" : "passed";
    const depth = indent.length >> 2, [children] = levels.splice(depth + 1);
    const point: Point = { name: name.replace(/ (\{|in \d+ms)$/, "").replace(/\\([#\\])/g, "$1"), outcome, children };
    levelAt(indent).add(point, number ? Number(number) : undefined);
    // A buffered subtest follows its parent, in braces.
    if (description.endsWith(" {")) point.children = levels[depth + 1] = new Level();
    // A name would keep the chunk of output that it was cut from in memory.
    if (!failed && !point.children) point.name &&= "named";
    last = { point, indent };
  }

  function readDetail(text: string, point: Point): void {
    const [, key, value] = /^(location|type|exitCode): '?(.*?)'?$/.exec(text) ?? [];
    if (key === "location") point.file = value.replace(/:\d+:\d+$/, "");
    else if (key === "type") point.isSuite = value === "suite";
    else if (key && point.outcome === "failed") run.unnamed = NOT_LOADED;
  }

  return {
    line(text) {
      if (last && yamlEnd && text !== yamlEnd && (!text || text.startsWith(`${last.indent}  `))) {
        return readDetail(text.slice(last.indent.length + 2), last.point);
      }
      yamlEnd = undefined;
      const point = POINT.exec(text), plan = point ? null : PLAN.exec(text);
      if (point) readPoint(point);
      else if (plan) {
        if (!plan[1] && levels[0]?.planned !== undefined) finish();
        if (plan[1].length <= 400) levelAt(plan[1]).planned = Number(plan[2]);
      } else if (/^TAP version \d+$/.test(text)) finish(), hasHeader = true;
      else if (TOTAL.test(text)) totals[text.split(" ")[1]] = Number(text.split(" ").at(-1));
      else if (text.startsWith("# duration_ms ")) run.runner = "node", finish();
      else if (levels.length === 0 && !hasHeader) return;
      else if (/^ *Bail out!/.test(text)) run.unnamed = STOPPED, run.error = `The TAP output ends in "${text.trim()}".`;
      else if (text.trim() === "}" && text.length % 4 === 1) levels.splice((text.length >> 2) + 1);
      else if (last && /^ +---$/.test(text) && text.length > last.indent.length + 3) {
        yamlEnd = text.replace("---", "...");
      }
    },
    end: finish,
  };
};
