import assert from "node:assert/strict";
import * as fc from "fast-check";
import { firstBreach, regionOf } from "../../src/chain/flows/stepwise/anchors.ts";
import { claimsIn } from "../../src/chain/flows/stepwise/notes.ts";

const RUNS = { seed: 6, numRuns: 500 };
// Few different lines, so that a diff could align them in many ways.
const lines = (minLength = 0) => fc.array(fc.constantFrom("a", "b", "}", ""), { minLength, maxLength: 5 });
const textOf = (parts, end = "\n") => parts.flat().map((line) => line + end).join("");

const layouts = fc.tuple(lines(), lines(1), lines(), lines(1), lines()).map((parts) => {
  const endOf = (count) => parts.slice(0, count).flat().length;
  return { parts, regions: [3, 1].map((at) => ({ first: endOf(at) + 1, last: endOf(at + 1) })) };
});

Deno.test("any change within the regions is allowed, whatever the line ends", () => {
  fc.assert(
    fc.property(layouts, lines(), lines(), fc.constantFrom("\n", "\r\n"), ({ parts, regions }, one, other, end) => {
      const after = textOf(parts.with(1, one).with(3, other), end);
      assert.equal(firstBreach(`\uFEFF${textOf(parts)}`, after, regions), undefined);
    }),
    RUNS,
  );
});

Deno.test("a changed line outside the regions is always found", () => {
  fc.assert(
    fc.property(layouts, fc.constantFrom(0, 2, 4), fc.nat(), ({ parts, regions }, part, line) => {
      const marked = parts.with(part, parts[part].map((text, at) => `${text}#${at}`));
      fc.pre(marked[part].length > 0);
      const after = marked.with(part, marked[part].with(line % marked[part].length, "changed"));
      assert.notEqual(firstBreach(textOf(marked), textOf(after), regions), undefined);
    }),
    RUNS,
  );
});

Deno.test("a region ends at the first `until` after its anchor", () => {
  const source = "one {\r\n  if {\r\n  }\r\n}\r\ntwo {\r\n}";
  assert.deepEqual(regionOf(source, { anchor: "one {", until: "\n}" }), { first: 1, last: 4 });
  assert.deepEqual(regionOf(source, { anchor: "}\ntwo" }), { first: 4, last: 5 });
  assert.match(regionOf(source, { anchor: "two", until: "one" }), /does not follow/);
});

Deno.test("a citation in notes is found among any other text", () => {
  const prose = fc.stringMatching(/^[a-z ,.#*é-]{0,30}$/), path = fc.stringMatching(/^[a-zé][a-z/. é]{0,20}$/);
  fc.assert(
    fc.property(prose, prose, path, fc.integer({ min: 1, max: 9999 }), (before, words, path, line) => {
      const [claim, ...rest] = claimsIn(`${before}\r\n- ${words} \`${path}:${line}\` \`\`a \` b\`\`\n${before}`);
      assert.deepEqual([claim.path, claim.line, claim.quote, rest], [path, line, "a ` b", []]);
    }),
    RUNS,
  );
});
