// Seeded damage to real inputs. Such inputs get much further into a reader than random ones do.
import * as fc from "fast-check";

/** `ASSAY_FUZZ=20 deno task test tests/faults/fuzz.test.ts` looks twenty times as long. */
export const runs = (count) => ({ seed: 20270102, numRuns: count * Number(Deno.env.get("ASSAY_FUZZ") ?? 1) });

const AWKWARD = [
  ..."\0\r\n\t\\\"'`$(){}[]<>&|;#*-=/ ",
  ...["\ufeff", "\ud800", "\u202e", "é", "🙂", "\x1b[31m", "-1", "1e999", "9".repeat(400), "__proto__", "constructor"],
];

const textEdit = fc.tuple(fc.nat(5), fc.nat(), fc.nat(), fc.constantFrom(...AWKWARD));

function editText(text, [kind, from, length, piece], other) {
  const start = from % (text.length + 1), end = start + length % 80;
  const [before, inside, after] = [text.slice(0, start), text.slice(start, end), text.slice(end)];
  return [
    before,
    before + after,
    before + piece + inside + after,
    before + inside.repeat(1 + length % 50) + after,
    before + other.substr(length % (other.length + 1), 200) + after,
    before + (inside + after).replace(/\d+|\w+/, () => piece),
  ][kind];
}

/** One of `samples` with parts cut, repeated, replaced, or taken from another. */
export const damagedText = (samples) =>
  fc.tuple(
    fc.constantFrom(...samples),
    fc.constantFrom(...samples),
    fc.array(fc.noBias(textEdit), { minLength: 1, maxLength: 4 }),
  )
    .map(([text, other, edits]) => edits.reduce((text, edit) => editText(text, edit, other), text));

const oddValue = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(undefined, null, "", -1, 1e308, [], [null], { toString: 1 }, "/", "../..", ...AWKWARD),
);

function* places(value) {
  for (const key of typeof value === "object" && value ? Object.keys(value) : []) {
    yield [value, key];
    yield* places(value[key]);
  }
}

/** One of `samples` with a few values, at any depth, replaced by others of any type. */
export const damagedJson = (samples) =>
  fc.tuple(
    fc.noBias(fc.nat(samples.length - 1)),
    fc.array(fc.tuple(fc.noBias(fc.nat()), oddValue), { minLength: 1, maxLength: 3 }),
  )
    .map(([index, edits]) => {
      const copy = structuredClone(samples[index]);
      for (const [at, value] of edits) {
        const all = [...places(copy)], [parent, key] = all[at % all.length];
        parent[key] = structuredClone(value);
      }
      return copy;
    });
