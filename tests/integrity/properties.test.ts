import assert from "node:assert/strict";
import * as fc from "fast-check";
import { pairCases } from "../../src/chain/integrity/cases/pairing.ts";
import { casesReader, readTestFile } from "../../src/chain/integrity/cases/test-case.ts";
import { findWeakenings } from "../../src/chain/integrity/cases/weakenings.ts";
import { languageOf } from "../../src/chain/integrity/source/language.ts";
import { mask } from "../../src/chain/integrity/source/mask.ts";
import { changesFor } from "./support.ts";

function weakenings(...sides) {
  const [before, after] = sides.map((texts) => {
    const files = Object.entries(texts).map(([path, text]) => readTestFile(path, text, languageOf(path)));
    return files.flatMap(casesReader(files));
  });
  return findWeakenings(before, after, pairCases(before, after), () => true);
}

const PIECES = [
  ..."(){}[]\"'`/\\#:;,\n ",
  "${",
  '"""',
  "/*",
  "<<E",
  "it(",
  "def test_a",
  "func TestA",
  "#[test] fn a",
  "@Test void a",
  "assert",
  "if ",
  "return",
  ".skip",
];
const noise = (pieces) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 60, size: "max" }).map((parts) => parts.join(""));

Deno.test("any text can be read, keeps its offsets, and is no weaker than itself", () => {
  fc.assert(
    fc.property(noise(PIECES), fc.constantFrom("js", "py", "go", "rs", "java", "bats"), (text, ending) => {
      const path = `tests/a.${ending}`, { code, bare } = mask(text, languageOf(path));
      assert.deepEqual([code.length, bare.length], [text.length, text.length]);
      assert.deepEqual(weakenings({ [path]: text }, { [path]: text }), []);
    }),
    { seed: 4, numRuns: 3000 },
  );
});

Deno.test("however tests are shuffled, split and renamed, just the dropped ones are reported", () => {
  const write = (id, name) =>
    `test("${name}", () => {\n  expect(run(${id}, "input ${id}")).toBe(${id * 7 + 100});\n});\n`;
  const fates = fc.array(fc.record({ file: fc.nat(2), renamed: fc.boolean(), dropped: fc.boolean() }), {
    minLength: 1,
    maxLength: 3,
  });
  fc.assert(
    fc.property(fates, (fates) => {
      const after = {};
      fates.forEach(({ file, renamed, dropped }, id) => {
        if (!dropped) {
          after[`${file}.test.js`] = write(id, `${renamed ? "new" : "case"} ${id}`) + (after[`${file}.test.js`] ?? "");
        }
      });
      const found = weakenings({ "0.test.js": fates.map((_, id) => write(id, `case ${id}`)).join("") }, after);
      assert.deepEqual(
        found.flatMap(({ detail }) => detail.match(/case \d/g)),
        fates.flatMap(({ dropped }, id) => dropped ? `case ${id}` : []),
      );
    }),
    { seed: 4, numRuns: 300 },
  );
});

Deno.test("broken and circular scripts and settings never stop the comparison", async () => {
  const text = noise([
    ...'{}[]"=:\n\t ',
    "test",
    "scripts",
    "npm test",
    "make test",
    "$(A)",
    "A",
    "include Makefile",
    "null",
    "1",
    "<a>",
  ]);
  const names = [
    "package.json",
    "Makefile",
    "justfile",
    "tox.ini",
    "pyproject.toml",
    "pom.xml",
    ".mocharc.yml",
    "jest.config.js",
    "deno.json",
    "test.sh",
  ];
  const commands = [
    "npm test -ws; run-s 'a*' ''; make test; just; tox; pytest; mvn; mocha; jest; deno task test; sh test.sh",
  ];
  const files = (body) => Object.fromEntries(names.map((name) => [name, body]));
  await fc.assert(
    fc.asyncProperty(text, text, async (before, after) => {
      for (const { detail } of await changesFor(files(before), files(after), commands)) {
        assert.match(detail, /^.{1,300}$/);
      }
    }),
    { seed: 4, numRuns: 40 },
  );
  const circular = {
    "package.json": { scripts: { test: "make test" } },
    Makefile: "A = $(A)$(A)\ntest: test\n\tnpm test $(A)\n",
  };
  assert.deepEqual(await changesFor(circular, { "a.txt": "" }, "npm test"), []);
});
