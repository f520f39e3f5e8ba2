import assert from "node:assert/strict";
import * as fc from "fast-check";
import { describeBreach, regionOf } from "../../src/chain/flows/stepwise/anchors.ts";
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
      assert.equal(describeBreach("a.txt", `\uFEFF${textOf(parts)}`, after, regions), undefined);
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
      assert.notEqual(describeBreach("a.txt", textOf(marked), textOf(after), regions), undefined);
    }),
    RUNS,
  );
});

Deno.test("a region ends at the first `until` after its anchor", () => {
  const source = "one {\r\n  if {\r\n  }\r\n}\r\ntwo {\r\n}";
  assert.deepEqual(regionOf(source, { anchor: "one {", until: "\n}" }), { first: 1, last: 4 });
  assert.deepEqual(regionOf(source, { anchor: "}\ntwo" }), { first: 4, last: 6 });
  assert.match(regionOf(source, { anchor: "two", until: "one" }), /does not follow/);
});

Deno.test("without `until`, a region is the block that its anchor opens", () => {
  const lastOf = (source, anchor, until) => regionOf(source, { anchor, until }).last;
  const python = "@cached\ndef one(\n    a,\n):\n    if a:\n        b()\n\n    c()\n\n\ndef two():\n    d()";
  assert.deepEqual(["@cached", "def one(", "if a:", "b()", "def two"].map((at) => lastOf(python, at)), [
    8,
    8,
    6,
    6,
    12,
  ]);
  assert.equal(lastOf(python, "def one(", "\n\n"), 8);
  const braces = "class A {\n  one()\n  {\n    if (a) {\n      b();\n    } else {\n    }\n  }\n  two() {}\n}\n";
  assert.deepEqual(["one()", "if (a)", "two()"].map((at) => lastOf(braces, at)), [8, 7, 9]);
  assert.equal(lastOf(braces, "one()", "}"), 8);
});

Deno.test("imports and layout are free outside a region, and nothing that hides beside them is", () => {
  const free = {
    "a.ts": ['import { a } from "a";\nrun(1);', 'import {\n  a,\n  b,\n} from "a";\nimport c from "c";\n\n  run(1);  '],
    "a.cjs": ["run(1);", 'const { a } = require("a");\nrun(1);'],
    "a.py": ["import os\nrun(1)", "import re  # noqa\nfrom a import (\n    b,\n)\n\n\nrun(1)"],
    "a.go": ['package a\nimport "os"\nvar a = 1', 'package a\n\nimport (\n\t"fmt"\n\t"os"\n)\n\nvar a  = 1'],
    "a.rs": [
      "fn a() {}",
      "mod b;\nuse b::{c, d};\nfn a() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn e() {}\n}",
    ],
    "A.java": ["package a;\nclass A {}", "package a;\r\nimport static b.C.*;\r\nclass A {}\r\n"],
  };
  for (const [path, [before, after]] of Object.entries(free)) {
    assert.equal(describeBreach(path, before, after, []), undefined, path);
    assert.match(describeBreach(path, before, `more()\n${after}`, []), /outside its region/, path);
  }
  const held = [
    ["a.js", "run(1);", 'import a from "a"; a();\nrun(1);'],
    ["a.js", "run(1);", 'const a = require("a")(1);\nrun(1);'],
    ["a.js", 'run("a b");', 'run("a  b");'],
    ["a.py", "if a:\n    b()\nc()", "if a:\n    b()\n    c()"],
    ["a.yml", "a:\n  b: 1\nc: 2", "a:\n  b: 1\n  c: 2"],
  ];
  for (const change of held) assert.match(describeBreach(...change, []), /outside its region/, change[2]);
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
