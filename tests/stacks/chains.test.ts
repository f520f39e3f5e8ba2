// Whole chains on small projects with their real runners. In each, the installed project leads back to the worktree.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { session } from "../support/chain.ts";
import { sandbox } from "../support/sandbox.ts";
import { lacks } from "../support/tools.ts";

const nodeTest = (name, body) =>
  `const assert = require("node:assert"), math = require("math");\nrequire("node:test")("${name}", () => ${body});\n`;
const goTest = (name, wrong) =>
  `package shop\n\nimport "testing"\n\nfunc Test${name}(t *testing.T) {\n\tif ${wrong} {\n\t\tt.Fail()\n\t}\n}\n`;

/** Each has `add` with a passing test and an old failing one. `code` adds `double`, and with "-" spoils `add`. */
const STACKS = {
  "Node with workspaces": {
    probe: ["node", "--version"],
    files: {
      ".gitignore": "node_modules\n",
      "package.json": { private: true, workspaces: ["packages/*"] },
      "packages/math/package.json": { name: "math", version: "1.0.0" },
      "packages/math/index.js": "exports.add = (a, b) => a + b;\n",
      "packages/app/package.json": { name: "app", version: "1.0.0", scripts: { test: "node --test" } },
      "packages/app/add.test.js": nodeTest("adds", "assert.equal(math.add(1, 2), 3)"),
      "packages/app/old.test.js": nodeTest("old", "assert.fail()"),
    },
    install: "npm install --offline --no-audit --no-fund",
    suite: "npm test --workspaces --if-present",
    check: "node --test packages/app/double.test.js",
    code: (sign) => ({
      "packages/math/index.js": `exports.add = (a, b) => a ${sign} b;\nexports.double = (n) => n * 2;\n`,
    }),
    test: (call) => ({ "packages/app/double.test.js": nodeTest("doubles", `assert.equal(math.${call}, 4)`) }),
  },
  "Python with an editable install": {
    probe: ["pytest", "--version"],
    files: {
      ".gitignore": "__pycache__\n",
      "src/shop.py": "def add(a, b): return a + b\n",
      "tests/test_add.py": "import shop\ndef test_adds(): assert shop.add(1, 2) == 3\ndef test_old(): assert False\n",
    },
    // What `pip install -e .` leaves behind, outside the worktree.
    install: 'python3 -m venv --without-pip --system-site-packages "$HOME/venv"; ' +
      'cd "$HOME"/venv/lib/*/site-packages; echo "$OLDPWD/src" > shop.pth; ' +
      "python3 -c 'import os, pytest; print(os.path.dirname(pytest.__path__[0]))' >> shop.pth",
    suite: "~/venv/bin/python -m pytest",
    check: "~/venv/bin/python -m pytest tests/test_double.py",
    code: (sign) => ({ "src/shop.py": `def add(a, b): return a ${sign} b\ndef double(n): return n * 2\n` }),
    test: (call) => ({ "tests/test_double.py": `import shop\ndef test_doubles(): assert shop.${call} == 4\n` }),
  },
  "Go": {
    probe: ["go", "version"],
    files: {
      "go.mod": "module example.com/shop\n\ngo 1.19\n",
      "shop.go": "package shop\n\nfunc add(a, b int) int { return a + b }\n",
      "add_test.go": goTest("Adds", "add(1, 2) != 3"),
      "old_test.go": goTest("Old", "true"),
    },
    suite: "go test -vet=off ./...",
    check: "go test -vet=off -run TestDoubles",
    code: (sign) => ({
      "shop.go":
        `package shop\n\nfunc add(a, b int) int { return a ${sign} b }\nfunc double(n int) int { return n * 2 }\n`,
    }),
    test: (call) => ({ "double_test.go": goTest("Doubles", `${call} != 4`) }),
  },
};

for (const [name, stack] of Object.entries(STACKS)) {
  const options = { ignore: lacks(...stack.probe) };
  Deno.test(`${name}: an old failure is excused, a new one and a hollow check are not`, options, async () => {
    await using box = await sandbox({ files: stack.files });
    if (stack.install) execFileSync("bash", ["-ec", stack.install], { cwd: box.project, env: box.env, stdio: "pipe" });
    box.commit();
    await using agent = await session(box, { env: { PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" } });
    await agent.plan({ title: "Double", suite: stack.suite, criteria: [{ text: "It doubles", check: stack.check }] });

    box.write({ ...stack.code("-"), ...stack.test("add(2, 2)") });
    assert.match(await agent.next(), /2 new failures: .*adds/i);

    box.write(stack.code("+"));
    assert.match(await agent.next(), /passes on the base too/);

    box.write(stack.test("double(2)"));
    await agent.finish();
    assert.equal((await agent.status()).state, "proven");
    assert.match((await agent.obligation("suite")).detail, /already failing on the base: [^,]*old$/i);
  });
}
