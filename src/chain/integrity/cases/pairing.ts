import { compact } from "../source/source.ts";
import { candidateFinder, featuresOf, isLiteral, likeness, wordsOf } from "./likeness.ts";
import type { TestCase } from "./test-case.ts";

const RENAMED = 0.62, MOVED = 0.3;

/** Finds each old test again, though it may have been moved, renamed or edited. */
export function pairCases(before: readonly TestCase[], after: readonly TestCase[]): Map<TestCase, TestCase> {
  const pairs = new Map<TestCase, TestCase>(), free = new Set(after);
  const unpaired = () => before.filter((old) => !pairs.has(old));
  const pair = (old: TestCase, current: TestCase) => free.delete(current) && pairs.set(old, current);
  function pairBy(keyOf: (test: TestCase) => string): void {
    const fullKey = (test: TestCase) => `${test.isHelper} ${keyOf(test)}`;
    const groups = Map.groupBy([...free].reverse(), fullKey);
    for (const old of unpaired()) {
      const current = groups.get(fullKey(old))?.pop();
      if (current) pair(old, current);
    }
  }
  pairBy(({ path, title, code }) => `${path}\0${title}\0${compact(code)}`);
  pairBy(({ name, code }) => `${name}\0${compact(code)}`);
  pairBy(({ path, title }) => `${path}\0${title}`);
  pairBy(({ code, isHelper, path, name }) => isHelper ? `${path}\0${name}` : compact(code));

  const lost = unpaired().filter(({ isHelper }) => !isHelper), added = [...free].filter(({ isHelper }) => !isHelper);
  if (lost.length === 0 || added.length === 0) return pairs;
  const features = new Map([...before, ...added].map((test) => [test, featuresOf(test.code)]));
  // The same values in the same order mean that the code under test was renamed.
  const values = new Map([...lost, ...added].map((test) => [test, wordsOf(test.code).filter(isLiteral)]));
  // Set-up that a file's tests share must not make a new test look like a deleted one.
  const uses = new Map<string, number>();
  for (const test of before) {
    for (const feature of features.get(test)!) uses.set(test.path + feature, (uses.get(test.path + feature) ?? 0) + 1);
  }
  const candidates = candidateFinder(added, (test) => new Set([`name ${test.name}`, ...features.get(test)!]));
  const scored = lost.flatMap((old) =>
    candidates(new Set([`name ${old.name}`, ...features.get(old)!])).flatMap((current) => {
      const weightOf = (feature: string) => 1 / Math.sqrt(uses.get(old.path + feature) ?? 1);
      const score = Math.max(
        likeness(features.get(old)!, features.get(current)!, weightOf),
        values.get(old)!.length >= 3 && String(values.get(old)) === String(values.get(current)) ? RENAMED : 0,
      );
      const needed = old.name !== current.name ? RENAMED : old.path === current.path ? 0 : MOVED;
      return score >= needed ? [{ old, current, margin: score - needed }] : [];
    })
  );
  for (const { old, current } of scored.sort((a, b) => b.margin - a.margin)) if (!pairs.has(old)) pair(old, current);
  return pairs;
}
