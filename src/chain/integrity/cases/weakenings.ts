import { count, oneLine, someOf } from "../../../core/text.ts";
import { type TestChange, testChange } from "../change.ts";
import { compact } from "../source/source.ts";
import type { Mark } from "./declaration.ts";
import { Gains } from "./losses.ts";
import type { TestCase } from "./test-case.ts";

interface Weakening {
  readonly kind: TestChange["kind"];
  readonly test: TestCase;
  /** What happened. Tests of one file to which the same happened make one line. */
  readonly what: string;
  readonly content?: unknown;
}

function addedMarks(old: TestCase | undefined, current: TestCase): Mark[] {
  const keyOf = ({ kind, condition }: Mark) => `${kind} ${condition}`;
  const had = new Set(old?.marks.map(keyOf)), wasSkipped = had.has("skipped ");
  return current.marks.filter((mark) => {
    if (had.has(keyOf(mark))) return false;
    if (mark.kind === "only") return true;
    // A new test may say where it applies, and a new helper does nothing until it is called.
    return old ? !wasSkipped : mark.condition === "" && !current.isHelper;
  });
}

/** What became of the base's tests. `staysCollected` says whether a runner follows a test from one file to another. */
export function findWeakenings(
  before: readonly TestCase[],
  after: readonly TestCase[],
  pairs: ReadonlyMap<TestCase, TestCase>,
  staysCollected: (from: string, to: string) => boolean,
): TestChange[] {
  const earlier = new Map([...pairs].map(([old, current]) => [current, old]));
  const gains = new Gains(after, earlier), found: Weakening[] = [];
  for (const old of before) {
    const current = pairs.get(old);
    if (!current) {
      if (!old.isHelper && !gains.absorbed(old)) found.push({ kind: "deleted", test: old, what: "deleted" });
    } else if (!old.isHelper && old.path !== current.path && !staysCollected(old.path, current.path)) {
      found.push({ kind: "deleted", test: old, what: `moved to ${current.path}, which the runner does not collect` });
    } else if (addedMarks(old, current).every(({ kind }) => kind === "only")) {
      const lost = gains.lostFrom(old, current);
      if (lost.length === 0) continue;
      const amount = count(lost.length, lost[0].strength === "row" ? "case" : "assertion");
      const what = `${amount} removed or weakened (${oneLine(lost[0].code, 80)}${lost.length > 1 ? ", …" : ""})`;
      found.push({ kind: "assertions", test: current, what, content: lost.map(({ code }) => compact(code)).sort() });
    }
  }
  // A mark that a whole file or suite had already also covers the tests that join it.
  const inherited = new Set(
    [...pairs].flatMap(([old, current]) => [...new Set(current.marks).difference(new Set(addedMarks(old, current)))]),
  );
  for (const test of after) {
    const old = earlier.get(test);
    const [mark] = addedMarks(old, test).filter((mark) => old || !inherited.has(mark));
    if (!mark) continue;
    const what = mark.kind === "only" ? `${mark.what} leaves other tests out` : `skipped (${mark.what})`;
    found.push({
      kind: mark.kind,
      test,
      what,
      content: addedMarks(old, test).map((keyed) => keyed.kind + keyed.condition),
    });
  }
  return [...Map.groupBy(found, ({ test, what }) => `${test.path}\0${what}`).values()].map((group) => {
    const [{ kind, test, what }] = group, names = group.map(({ test }) => `"${oneLine(test.title, 70)}"`);
    const content = group.map(({ test, content }) => JSON.stringify([test.title, content])).sort();
    return testChange(kind, test.path, `${what}: ${someOf(names, 3)}`, content);
  });
}
