import assert from "node:assert/strict";
import { append, changesFor, project, swap } from "./support.ts";

{
  const scripts = {
    test: "npm run lint && npm run test:unit",
    lint: "eslint .",
    "test:unit": "cross-env CI=1 jest",
    docs: "typedoc",
  };
  const { passes, flags } = project("npm", {
    "package.json": { version: "1.0.0", scripts, jest: { testTimeout: 5 } },
    "jest.config.js":
      'module.exports = {\n  testMatch: ["**/*.test.js"],\n  testPathIgnorePatterns: ["old", "slow"],\n};\n',
  }, "npm test");
  const edit = (from, to) => ({ "package.json": swap(from, to) }),
    config = (from, to) => ({ "jest.config.js": swap(from, to) });
  for (
    const command of [
      "npm test",
      "npm t",
      "npm run -s test -- --ci",
      "yarn test",
      "pnpm run test",
      "bun run test",
      "node --run test",
      "CI=1 timeout 60 npm test 2>&1 | tail",
      "sh -c 'npm test'",
    ]
  ) {
    flags(
      `true under ${command}`,
      edit(scripts.test, "true"),
      /^script package.json script "test" changed: `npm run lint.*` → `true`/,
      command,
    );
  }
  flags("a nested script", edit("1 jest", "1 jest a.test.js"), /"test:unit"/);
  flags("a new pretest", edit('"docs"', '"pretest": "rm test/*", "docs"'), /"pretest" added/);
  flags("a removed script", edit('"lint":', '"lint2":'), /"lint" removed/);
  flags("a script that only a check runs", edit("typedoc", "true"), /"docs"/, ["npm test", "npm run docs"]);
  flags("another script shell", { ".npmrc": "script-shell=/bin/true\n" }, /^config .npmrc/);
  flags("an ignore pattern", config('"slow"', '"slow", "math"'), /^config jest.config.js testPathIgnorePatterns/);
  flags("a narrower match", config("**/*", "**/a"), /testMatch/);
  flags("a pattern in package.json", edit('"testTimeout"', '"testNamePattern": "a", "testTimeout"'), /testNamePattern/);
  flags("a named config", { "ci.json": { roots: ["a"] } }, /ci.json roots/, "npx jest --config ci.json");
  passes("a version, a dependency and another script", {
    "package.json": { version: "2.0.0", dependencies: { a: "1" }, scripts: { ...scripts, docs: "x", new: "y" } },
  });
  passes("a new script that a check runs", edit('"docs"', '"test:new": "jest new", "pretest:new": "tsc", "docs"'), [
    "npm test",
    "npm run test:new",
  ]);
  passes("a wider run", {
    "jest.config.js":
      "export default {\r\n  // testMatch: []\r\n  verbose: true, testMatch: ['**/*.test.js', '**/*.spec.js'], testPathIgnorePatterns: ['old'] }",
  });
  passes("the config of a runner that is not used", {
    "vitest.config.ts": 'export default { test: { exclude: ["a"] } };',
  });
}

project("npm", { "package.json": { scripts: { test: 'echo "Error: no test specified" && exit 1' } } }, "npm test")
  .passes("a first test script", { "package.json": { scripts: { test: "node --test", pretest: "tsc" } } });

{
  const { passes, flags } = project("Workspaces", {
    "package.json": { workspaces: ["packages/*"], scripts: { test: "npm test --workspaces" } },
    "packages/a/package.json": { name: "@x/a", scripts: { test: "vitest run" } },
    "packages/b/package.json": { name: "@x/b", scripts: { test: "mocha" } },
  }, "npm test");
  const gutted = { "packages/a/package.json": swap("vitest run", "true") };
  for (
    const command of [
      "npm test",
      "cd packages/a && npm test",
      "npm --prefix packages/a test",
      "npm test -w @x/a",
      "pnpm -r test",
      "pnpm --filter a test",
      "yarn workspace @x/a test",
      "npx turbo run test",
    ]
  ) {
    flags(`a package's script under ${command}`, gutted, /^script packages\/a\/package.json/, command);
  }
  passes("a package that is not run", gutted, "(cd packages/a && ls); npm test -w packages/b");
  passes("a new package", { "packages/c/package.json": { scripts: { test: "jest" } } });
  flags("fewer workspaces", { "package.json": swap("packages/*", "packages/b") }, /^config .*workspaces/);
  flags("a new vitest config", {
    "packages/a/vitest.config.ts": 'const exclude = ["a"];\nexport default defineConfig({ test: { exclude } });',
  }, /test.exclude/);
  flags("a new mocha config", { "packages/b/.mocharc.yml": "grep: easy\n" }, /grep added: `easy`/);
  passes("coverage settings", {
    "packages/a/vite.config.ts":
      'export default { optimizeDeps: { exclude: ["a"] }, test: { globals: true, coverage: { exclude: ["b"] } } };',
  });
}

{
  const MAKEFILE =
    "VERSION = 1\nPYTEST ?= pytest\nFLAGS = -q\n.PHONY: test unit\ninclude more.mk\n\ntest: unit app.bin\n\t@echo $(VERSION)\n\t$(MAKE) -C web check\n\nunit:\n\t$(PYTEST) $(FLAGS)\n\napp.bin: a.c\n\tcc a.c\n\ndocs:\n\tsphinx\n";
  const { passes, flags } = project("make", {
    Makefile: MAKEFILE,
    "more.mk": "",
    "web/Makefile": "check:\n\tgo test ./...\n",
    "pyproject.toml": '[project]\ndependencies = [\n  "a",\n]\n[tool.pytest.ini_options]\naddopts = "-ra"\n',
  }, "make -j 2 test");
  const edit = (from, to) => ({ Makefile: swap(from, to) }),
    options = (to) => ({ "pyproject.toml": swap('"-ra"', to) });
  flags("a dropped prerequisite", edit("test: unit", "test:"), /target "test"/);
  flags("an ignored failure", edit("\t$(PYTEST)", "\t-$(PYTEST)"), /target "unit"/);
  flags("a variable", edit("-q", "-q -k easy"), /variable FLAGS/);
  flags("an included file", { "more.mk": "FLAGS += -k easy\n" }, /variable FLAGS/);
  flags("another shell", { Makefile: append("SHELL = true\n") }, /variable SHELL/);
  flags(".IGNORE", { Makefile: append(".IGNORE: unit\n") }, /IGNORE/);
  flags("a target that is no longer phony", edit(".PHONY: test", ".PHONY:"), /PHONY for target "test" removed/);
  passes("the usual test folder", options('"-ra"\ntestpaths = ["tests"]'));
  flags("a nested make", { "web/Makefile": swap("./...", "./easy") }, /^script web\/Makefile/);
  flags("a GNUmakefile that takes over", { GNUmakefile: ".PHONY: test\ntest:\n\ttrue\n" }, /^script GNUmakefile/);
  passes("unrelated edits", {
    Makefile: (text) =>
      text.replace("= 1", "= 2").replace("sphinx", "mkdocs").replace("cc a.c", "cc a.c b.c").replace(
        "test unit",
        "test unit new",
      ) + "# skip\nnew:\n\tpytest new\n",
  }, ["make test", "make new"]);
  for (
    const to of [
      "\"-ra -k 'not hard'\"",
      '["-ra", "--deselect", "a.py::t"]',
      '"--ignore=tests/a"',
      '"-ra"\ntestpaths = ["tests/easy"]',
    ]
  ) {
    flags(`pytest's ${JSON.stringify(to)}`, options(to), /^config pyproject.toml/);
  }
  flags(
    "a new pytest.ini",
    { "pytest.ini": "[pytest]\r\naddopts =\r\n  -q\r\n  -m fast\r\n" },
    /addopts added: `-m fast`/,
  );
  flags("setup.cfg", { "setup.cfg": "[tool:pytest]\npython_files = test_easy.py\n" }, /python_files/);
  passes("a dependency, verbosity and markers", {
    "pyproject.toml": (text) =>
      text.replace('"a",', '"a",\n  "b",').replace('"-ra"', '"-ra -v --tb short --cov=src"\nmarkers = ["slow"]'),
  });
}

{
  const { passes, flags } = project("Other tools", {
    justfile:
      'flags := "--all"\n\ntest *args: build\n    cargo test {{flags}} {{args}}\n\nbuild:\n    cargo build\n\nfmt:\n    cargo fmt\n',
    "deno.jsonc":
      '{ // tasks\n"tasks": { "test": { "command": "deno test", "dependencies": ["gen"] }, "gen": "deno run g.ts" } }',
    "tox.ini":
      "[tox]\nenvlist = py311\n[testenv]\ndeps = pytest\ncommands =\n    pytest {posargs}\n[testenv:docs]\ncommands = sphinx\n",
    "noxfile.py": '@nox.session\ndef tests(session):\n    session.install("pytest")\n    session.run("pytest")\n',
    "scripts/ci.sh": '#!/bin/sh\nset -e\ncd "$(dirname "$0")/../web"\nnpm test\n',
    "web/package.json": { scripts: { test: "node scripts/run-tests.js" } },
    "web/scripts/run-tests.js": "run(all);",
    "test.sh": '#!/bin/sh\n[ "$(./add.sh 1 2)" = 3 ] || exit 1\n./add.sh 2 2 | grep -q 4 || exit 1\necho ok\n',
    "add.sh": "#!/bin/sh\necho $(($1 + $2))\n",
  }, "sh test.sh");
  flags("a just variable", { justfile: swap("--all", "--lib") }, /variable flags/, "just test");
  passes("another just recipe", { justfile: swap("cargo fmt", "true") }, "just test");
  flags("a Deno task's dependency", { "deno.jsonc": swap("g.ts", "h.ts") }, /task "gen"/, "deno task test");
  flags("tox's commands", { "tox.ini": swap("pytest {", "- pytest {") }, /^script tox.ini/, "tox");
  passes("tox's dependencies", {
    "tox.ini": (text) => text.replace("= pytest", "= pytest\n  mock").replace("sphinx", "x"),
  }, "tox");
  flags(
    "a nox session",
    { "noxfile.py": swap('run("pytest"', 'run("pytest", "-k", "a"') },
    /nox session/,
    "nox -s tests",
  );
  passes("nox's dependencies", { "noxfile.py": swap('install("pytest"', 'install("pytest", "mock"') }, "nox");
  flags(
    "a shell script",
    { "scripts/ci.sh": swap("npm test", "npm test || true") },
    /^script scripts\/ci.sh/,
    "./scripts/ci.sh",
  );
  flags(
    "a runner behind two scripts",
    { "web/scripts/run-tests.js": "run([]);" },
    /^script web\/scripts/,
    "bash scripts/ci.sh",
  );
  passes("a comment in a script", { "scripts/ci.sh": append("# done\n") }, "./scripts/ci.sh");
  for (
    const [from, to] of [["#!/bin/sh", "#!/bin/sh\nexit 0"], ["3 ] || exit 1", "3 ] || true"], [/\.\/add.sh 2.*/, ""], [
      /\[[^]*/,
      "true\n",
    ]]
  ) {
    flags(`a test script with ${JSON.stringify(to)}`, { "test.sh": swap(from, to) }, /^script test.sh/);
  }
  passes("a new line and value in a test script", {
    "test.sh": (text) =>
      text.replace("= 3", "= 4").replace("echo ok", '[ "$(./add.sh 0 0)" = 0 ] || exit 1\necho fine'),
  });
  passes("an edit to the product", { "add.sh": append("exit 0\n") }, ["sh test.sh", "./add.sh 1 1 | grep 2"]);
  passes("a new script that a check runs", { "tests/new.sh": "./add.sh 1 1 | grep 2\n" }, [
    "sh test.sh",
    "sh tests/new.sh",
  ]);
}

Deno.test("commands are followed from the chain's folder", async () => {
  const files = { "web app/package.json": { scripts: { test: "jest" } } };
  const [change] = await changesFor(files, { "web app/package.json": swap("jest", "true") }, "npm test", "web app");
  assert.equal(change.path, "web app/package.json");
});

Deno.test("an id survives unrelated edits, and not a further weakening", async () => {
  const files = {
    "package.json": { scripts: { test: "jest" } },
    "a.test.js": 'it("a", () => expect(a()).toBe(1));\nit("b", () => expect(b()).toBe(2));\n',
  };
  const ids = async (scripts, edit) =>
    (await changesFor(files, { "package.json": { scripts }, "a.test.js": edit }, "npm test")).map(({ id }) => id);
  const skipA = swap('it("a"', 'it.skip("a"'), accepted = await ids({ test: "npm run unit", unit: "jest a" }, skipA);
  assert.equal(accepted.length, 3);
  assert.deepEqual(
    await ids(
      { docs: "x", test: "npm run unit", unit: "jest a" },
      (text) => `// note\n${skipA(text).replace("(2)", "(3)")}`,
    ),
    accepted,
  );
  const further = await ids({ test: "npm run unit", unit: "true" }, (text) => text.replaceAll("it(", "it.skip("));
  assert.equal(further.filter((id) => !accepted.includes(id)).length, 2);
});

{
  const scripts = { test: "node --test test/a.js", plain: "node test/a.js", py: "pytest --ignore tests/a.py" };
  const { passes, flags } = project("Listed files", {
    "package.json": { scripts },
    "go.sh": "node test/a.js\n",
    "bin/check-links.sh": "ls\n",
  }, "npm test");
  const edit = (from, to) => ({ "package.json": swap(from, to) });
  passes("one more file", edit("test/a.js", "test/a.js test/b.js"));
  passes("one more run", edit("node test/a.js", "node test/a.js && node test/b.js"), "npm run plain");
  flags("another file", edit("test/a.js", "test/b.js"), /script "test"/);
  flags(
    "a run that hides the result",
    edit("node test/a.js", "node test/a.js && node test/b.js || true"),
    /"plain"/,
    "npm run plain",
  );
  flags("a file after --ignore", edit("tests/a.py", "tests/a.py tests/easy.py"), /"py"/, "npm run py");
  flags("an emptied script of any name", { "go.sh": "true\n" }, /^script go.sh/, "sh go.sh");
  passes("a product named like a check", { "bin/check-links.sh": "ls -a\n" }, ["npm test", "bin/check-links.sh"]);
}

{
  const one = '[ "$(greet a)" = "hello a" ]', two = '[ "$(greet b)" = "hello b" ]';
  const script = (body) => ({ "test/greet.sh": `. ./lib.sh\n${body}\n` }), check = "sh test/greet.sh";
  const bare = project("A bare shell test", script(one), check);
  for (
    const body of [
      `${one} || exit 1\n${two}`,
      `${one} && ${two}`,
      `${one} &&\n  ${two}`,
      `${one} || { echo "no $?" >&2; exit 1; }\n${two} || exit 1\necho ok`,
      `set -eu\n${one}\n${two}\nexit 0`,
      `${one} || exit 1\ndir=$(mktemp -d)\ntrap 'rm -rf "$dir"' EXIT\ngreet c > "$dir/c"\ngrep -q c "$dir/c"`,
    ]
  ) bare.passes(JSON.stringify(body), script(body));
  for (const body of [`${one}\nexit 0`, `${one}\necho ok`, `${one} || ${two}`, `trap 'exit 0' EXIT\n${one}`]) {
    bare.flags(JSON.stringify(body), script(body), /^script/);
  }
  const guarded = project("A guarded shell test", script(`${one} || exit 1\n${two}`), check);
  for (const guard of ["", " || exit 0", " || { exit 0; exit 1; }"]) {
    guarded.flags(`a guard that becomes "${guard}"`, script(`${one}${guard}\n${two}`), /^script/);
  }
}
