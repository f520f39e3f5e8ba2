import { lacking } from "../../../core/lists.ts";
import { compact } from "../source/source.ts";
import type { Assertion } from "./assertions.ts";
import { candidateFinder, featuresOf, isLiteral, likeness, wordsOf } from "./likeness.ts";
import type { TestCase } from "./test-case.ts";

const SAME_ASSERTION = 0.7, SAME_VALUES = 0.75;

function missingFrom(test: TestCase | undefined, assertions: readonly Assertion[]): Assertion[] {
  return lacking(assertions, test?.assertions ?? [], ({ code }) => compact(code));
}

interface Gain {
  readonly test: TestCase;
  readonly assertion: Assertion;
  readonly features: Set<string>;
}

/** Follows assertions that left a test into the tests that gained some: splits, merges, tables and helpers. */
export class Gains {
  readonly #candidates: (features: Set<string>) => Gain[];
  readonly #taken = new Set<Gain>();

  constructor(after: readonly TestCase[], earlier: ReadonlyMap<TestCase, TestCase>) {
    const gains = after.filter(({ isHelper }) => !isHelper).flatMap((test) =>
      missingFrom(earlier.get(test), test.assertions)
        .map((assertion) => ({ test, assertion, features: featuresOf(assertion.code) }))
    );
    this.#candidates = candidateFinder(gains, ({ features }) => features);
  }

  /** The other test that now makes an assertion of `old`. */
  #newHome(old: TestCase, lost: Assertion, current?: TestCase): TestCase | undefined {
    const features = featuresOf(lost.code), words = wordsOf(lost.code), values = words.filter(isLiteral);
    const gains = this.#candidates(new Set([...features, ...wordsOf(old.code).slice(0, 200).filter(isLiteral)]))
      .filter((gain) => gain.test !== current && !this.#taken.has(gain));
    const score = (gain: Gain) => likeness(features, gain.features);
    const moved = gains.filter((gain) => score(gain) >= SAME_ASSERTION).sort((a, b) => score(b) - score(a))[0];
    if (moved) return this.#taken.add(moved), moved.test;
    // A row became an assertion, or an assertion became a row.
    return gains.find(({ test, assertion, features }) => {
      if ((assertion.strength === "row") === (lost.strength === "row")) return false;
      const isRow = lost.strength === "row", there = new Set(wordsOf(test.code)).union(features);
      if (isRow) return values.length > 0 && share(values, there) >= 0.6;
      const subject = lost.code.match(/[\w$]+(?=\()/g)?.flatMap(wordsOf) ?? [];
      return values.every((value) => features.has(value)) && subject.every((word) => there.has(word));
    })?.test;
  }

  /** Whether a test that is gone lives on in others. */
  absorbed(old: TestCase): boolean {
    const homes = old.assertions.map((assertion) => this.#newHome(old, assertion));
    if (homes.length === 0 || homes.includes(undefined)) return false;
    const there = [...new Set(homes)].flatMap((home) => [home!, ...home!.assertions]).flatMap(({ code }) =>
      wordsOf(code)
    );
    return share(wordsOf(old.code).filter(isLiteral), new Set(there)) >= SAME_VALUES;
  }

  /** The assertions and rows that `old` had and that nothing replaces. */
  lostFrom(old: TestCase, current: TestCase): Assertion[] {
    const gained = missingFrom(old, current.assertions), gone = missingFrom(current, old.assertions);
    const isRow = ({ strength }: Assertion) => strength === "row";
    const fewer = [true, false].flatMap((rows) => {
      const [left, came] = [gone, gained].map((list) => list.filter((item) => isRow(item) === rows));
      if (left.length <= came.length) return [];
      const homeless = left.filter((lost) => !this.#newHome(old, lost, current));
      return homeless.length <= came.length || isFolded(homeless, gained, current) ? [] : leastLike(homeless, came);
    });
    return fewer.length > 0 ? fewer : loosened(gone, gained).filter((lost) => !this.#newHome(old, lost, current));
  }
}

function share(words: string[], there: Set<string>): number {
  return words.length === 0 ? 1 : words.filter((word) => there.has(word)).length / words.length;
}

/** Whether fewer assertions, a loop or a table now check all the same values. */
function isFolded(lost: Assertion[], gained: Assertion[], current: TestCase): boolean {
  const wordsIn = (list: Assertion[]) => list.flatMap(({ code }) => wordsOf(code));
  const values = wordsIn(lost).filter(isLiteral), names = wordsIn(lost).filter((word) => !isLiteral(word));
  if (gained.length === 0) return false;
  const kept = new Set(current.assertions).difference(new Set(gained));
  const fresh = lacking(
    [
      ...wordsOf(current.code),
      ...wordsIn(gained.filter(({ code }) => !current.code.includes(code))),
    ],
    wordsIn([...kept]),
    String,
  );
  const there = new Set(fresh.map((word) => word.replaceAll('"', "")));
  return lacking(values, fresh, String).length === 0 && share(names, there) >= (values.length > 0 ? 0.5 : 1);
}

/** Of several assertions that left, those that the edited ones resemble least. */
function leastLike(lost: Assertion[], gained: Assertion[]): Assertion[] {
  const words = new Set(gained.flatMap(({ code }) => [...featuresOf(code)]));
  return lost.map((assertion) => ({ assertion, score: share([...featuresOf(assertion.code)], words) }))
    .sort((a, b) => a.score - b.score).slice(0, lost.length - gained.length).map(({ assertion }) => assertion);
}

/** Comparisons whose subject is now only asked to exist. */
function loosened(gone: Assertion[], gained: Assertion[]): Assertion[] {
  const [exact, vague] = [
    gone.filter(({ strength }) => strength === "exact"),
    gained.filter(({ strength }) => strength === "vague"),
  ];
  if (exact.length <= gained.filter(({ strength }) => strength === "exact").length) return [];
  const subjects = vague.slice(0, 50).map(({ code }) =>
    wordsOf(code).filter((word) =>
      !isLiteral(word) && !/^(not|typeof|any\w*|isinstance|is_\w+|isNotNull|NotNil)$/.test(word)
    )
  );
  return exact.filter(({ code }) => {
    const words = new Set(wordsOf(code));
    return subjects.some((subject) => subject.length > 0 && share(subject, words) === 1);
  });
}
