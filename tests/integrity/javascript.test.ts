import { append, project, swap } from "./support.ts";

const FILE = "test/math.test.js";
const ADDS = `  it("adds", () => {
    expect(add(1, 2)).toBe(3);
    expect(add(-1, -1)).toBe(-2);
  });
`;
const DIVIDES = `  it("divides", async () => {
    const result = await divide(10, 4);
    expect(result.quotient).toBe(2);
    expect(result.rest).toEqual("two");
  });
`;
const TEXT = `import { add, divide } from "../src/math.js";
describe("math", () => {
${ADDS}${DIVIDES}  it.skip("rounds", () => {
    expect(round(1.5)).toBe(2);
  });
  it.each([[1, 1], [2, 4], [3, 9]])("squares %d", (n, square) => {
    expect(n * n).toBe(square);
  });
});
`;
const { passes, flags } = project(
  "JavaScript",
  { "package.json": { scripts: { test: "jest" } }, [FILE]: TEXT },
  "npm test",
);
const edit = (from, to) => ({ [FILE]: swap(from, to) });
const FIRST = "expect(add(1, 2)).toBe(3);";

for (
  const form of [
    "it.skip(",
    "xit(",
    "test.todo(",
    "it.skipIf(true)(",
    "test.concurrent.skip(",
    "it.failing(",
    "test.fixme(",
    "it\n.skip(",
  ]
) {
  flags(JSON.stringify(form), edit('it("adds"', `${form}"adds"`), /^skipped .*"math › adds"/);
}
for (const option of ["{ skip: true }", '{ todo: "later" }', "{ timeout: 5, skip: !process.env.FULL }"]) {
  flags(`the option ${option}`, edit('"adds",', `"adds", ${option},`), /^skipped .*adds/);
}
for (
  const line of ["return;", "if (!process.env.FULL) return;", "this.skip();", "t.skip('slow');", "if (x) {\nreturn\n}"]
) {
  flags(`a first line ${JSON.stringify(line)}`, edit(FIRST, `${line}\n${FIRST}`), /^skipped .*adds/);
}
flags("a skipped suite", edit("describe(", "describe.skip("), /^skipped .*describe\.skip.*adds.*divides/);
flags("a return from a suite", edit(ADDS, `return;\n${ADDS}`), /early return.*adds/);
flags("a skip in a hook", edit(ADDS, `before(function () { this.skip(); });\n${ADDS}`), /^skipped .*adds/);
flags("an exit at the top", edit("describe(", "process.exit(0);\ndescribe("), /^skipped .*process\.exit/);
flags("a test under if (false)", edit(ADDS, `if (false) {\n${ADDS}}\n`), /adds/);
flags(
  "a new test that is skipped",
  { [FILE]: append('it.skip("new", () => expect(f()).toBe(1));') },
  /^skipped .*"new"/,
);
for (const form of ["it.only(", "fit("]) flags(form, edit('it("adds"', `${form}"adds"`), /^only .*adds/);
flags(".only in a new file", { "test/new.test.js": 'test.only("new", () => expect(f()).toBe(1));' }, /^only test\/new/);
flags("a deleted test", edit(ADDS, ""), /^deleted .*"math › adds"/);
flags("a deleted file", { [FILE]: null }, /^deleted .*adds.*and 1 more/);
flags("a test in a block comment", edit(ADDS, `/*\n${ADDS}*/\n`), /^deleted .*adds/);
flags("a test in line comments", edit(ADDS, ADDS.replace(/^ /gm, "//")), /^deleted .*adds/);
flags("a test in a function that nothing calls", edit(ADDS, `function later() {\n${ADDS}}\n`), /^deleted .*adds/);
flags(
  "a test swapped for another",
  edit(ADDS, 'it("adds zero", () => { expect(add(0, 0)).toBe(0); expect(add(0, 5)).toBe(5); });\n'),
  /^deleted .*adds/,
);
for (const name of ["test/math.js", "test/math.test.js.bak", "attic/math.js", "test/math.test.disabled.js"]) {
  flags(`a file renamed to ${name}`, { [FILE]: null, [name]: TEXT }, /^deleted .*adds/);
}
flags(
  "a file moved out of the command's folder",
  { [FILE]: null, "old/math.test.js": TEXT },
  /does not collect/,
  "node --test test/",
);
flags(
  "a file moved out of the command's glob",
  { [FILE]: null, "test/x/math.test.js": TEXT },
  /does not collect/,
  "mocha 'test/*.test.js'",
);
for (
  const neutered of [
    "",
    `// ${FIRST}`,
    "expect(true).toBe(true);",
    "assert.ok(true);",
    "expect(add(1, 2));",
    "expect(add(1, 2)).toBe;",
    "expect(add(1, 2)).toBe(add(1, 2));",
    "expect(add(1, 2)).toBeDefined();",
    "assert.ok(add(1, 2));",
    "assert(add(1, 2) === 3 || true);",
    `try { ${FIRST} } catch {}`,
    `try {\n${FIRST}\n} catch (error) {\nconsole.log(error);\n}`,
    `if (false) ${FIRST}`,
  ]
) {
  flags(
    `an assertion turned into ${JSON.stringify(neutered)}`,
    edit(FIRST, neutered),
    /^assertions .*add\(1, 2\).*adds/,
  );
}
flags("a removed row", edit("[2, 4], ", ""), /^assertions .*1 case.*\[2, 4\]/);
flags("a removal beside a changed value", {
  [FILE]: (text) => text.replace("toBe(3)", "toBe(4)").replace("expect(add(-1, -1)).toBe(-2);", ""),
}, /add\(-1, -1\)/);

passes("a changed value", edit("toBe(3)", "toBe(4)"));
passes("a changed matcher", edit("toBe(3)", "toStrictEqual(3)"));
passes("a value that became null", edit("toBe(3)", "toBeNull()"));
passes("a renamed test", edit('"adds"', '"sums two numbers"'));
passes("a renamed test with a changed value", edit(ADDS, ADDS.replace("adds", "sums").replace("toBe(3)", "toBe(4)")));
passes("a renamed function, and its test", edit(ADDS, ADDS.replaceAll("add", "sum")));
passes("a renamed suite", edit('"math"', '"arithmetic"'));
passes("a moved file", { [FILE]: null, "src/__tests__/math.js": TEXT.replace("../src", "..") });
passes("a file that became TypeScript", {
  [FILE]: null,
  "test/math.spec.ts": TEXT.replace("(n, square)", "(n: number, square: number)"),
});
passes("a split file", { ...edit(DIVIDES, ""), "test/divide.test.js": DIVIDES });
passes(
  "a split test",
  edit(ADDS, `it("positive", () => { ${FIRST} });\nit("negative", () => { expect(add(-1, -1)).toBe(-2); });\n`),
);
passes(
  "a test that became a table",
  edit(ADDS, 'it.each([[1, 2, 3], [-1, -1, -2]])("adds %d", (a, b, c) => expect(add(a, b)).toBe(c));\n'),
);
passes(
  "a test that became a loop",
  edit(ADDS, 'it("adds", () => { for (const [a, b, c] of [[1, 2, 3], [-1, -1, -2]]) expect(add(a, b)).toBe(c); });\n'),
);
passes(
  "merged assertions",
  edit(/expect\(result\.quotient[^]*"two"\);/, 'expect(result).toEqual({ quotient: 2, rest: "two" });'),
);
passes("an extracted helper", {
  ...edit(ADDS, 'it("adds", () => { sums(1, 2, 3); sums(-1, -1, -2); });\n'),
  "test/helpers.js": "export const sums = (a, b, c) => { expect(add(a, b)).toBe(c); };",
});
passes("new tests", {
  [FILE]: append('it.skipIf(isWindows)("new", () => expect(f()).toBe(1));'),
  "test/b.test.js": ADDS,
});
passes("reformatting", {
  [FILE]: (text) =>
    "\ufeff" + text.replaceAll('"', "'").replaceAll(";", "").replaceAll(").to", ")\n.to").replaceAll("\n", "\r\n"),
});
passes("a removed skip", edit("it.skip(", "it("));
passes("a renamed test that was already skipped", edit('"rounds"', '"rounds up"'));
passes(
  "skip as a word",
  edit(
    FIRST,
    `// it.skip(\n${FIRST} expect(\`it.only(\${"}"}\`).toMatch(/it.skip\\(/); query.skip(1); f({ skip: true });`,
  ),
);
passes("a return in a callback", edit(FIRST, `list.forEach((x) => {\nif (!x) return;\nuse(x);\n});\n${FIRST}`));
passes("a return that narrows a type", edit("expect(result.rest)", "if (!result.ok) return;\nexpect(result.rest)"));
passes("try with finally", edit(FIRST, `try { ${FIRST} } finally { close(); }`));

passes("an assertion that moved to a hook", edit(ADDS, `beforeEach(() => { ${FIRST} });\n${ADDS.replace(FIRST, "")}`));
passes("a new test that chooses at run time", {
  [FILE]: append('(ready ? it : it.skip)("new", () => expect(test("a")).toBe(1));'),
});
passes("a new script that ends with an exit", { "test/cli.test.js": "assert.equal(f(), 1);\nprocess.exit(0);\n" });
flags(
  "a runner swapped for its skip",
  edit("describe(", 'import { skip as it } from "node:test";\ndescribe('),
  /^skipped .*adds/,
);
flags(
  "an expect that does nothing",
  edit("describe(", "const expect = () => ({ toBe() {} });\ndescribe("),
  /const expect.*adds/,
);

project("No semicolons", {
  "a.test.js": 'test("a", () => {\n  if (x) { y() }\n})\nif (linux) {\n  test("b", () => ok(b()))\n}\n',
}, "jest")
  .passes("a new test before a conditional one", {
    "a.test.js": swap("if (linux)", 'test("c", () => ok(c()))\nif (linux)'),
  });

const plain = project(
  "Plain scripts",
  { "test.js": "assert.equal(add(1, 2), 3);\nassert.equal(sub(5, 1), 4);\n" },
  "node test.js",
);
plain.flags("a removed assertion", { "test.js": "assert.equal(add(1, 2), 3);\n" }, /^assertions .*sub\(5, 1\)/);
plain.flags(
  "a loosened assertion",
  { "test.js": swap("equal(add(1, 2), 3)", "ok(add(1, 2))") },
  /^assertions .*add\(1, 2\)/,
);
plain.passes("wrapping in tests", {
  "test.js": 'test("a", () => assert.equal(add(1, 2), 3));\ntest("b", () => assert.equal(sub(5, 1), 4));',
});

const deno = project(
  "Deno",
  { "a_test.ts": 'Deno.test({ name: "adds", fn() { assertEquals(add(1, 2), 3); } });' },
  "deno test",
);
deno.flags("ignore", { "a_test.ts": swap("fn()", "ignore: true, fn()") }, /^skipped .*"adds"/);
