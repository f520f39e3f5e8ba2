import assert from "node:assert/strict";
import { lacks } from "../support/tools.ts";
import { repository } from "./support.ts";

const noPython = { ignore: lacks("python3", "--version") };
const IGNORED = { ".gitignore": "node_modules\n.venv\n.env\ndist\n" };

Deno.test("workspace links of every kind lead to the base, also from inside a dependency", async () => {
  await using repo = repository({ ...IGNORED, "packages/a/index.js": "#!/usr/bin/env node\nconsole.log('old')" });
  repo.write({
    "packages/a/index.js": "#!/usr/bin/env node\nconsole.log('new')",
    "node_modules/plugin/index.js": "require('relative')",
    "node_modules/.bin/shim": `#!/bin/sh\nexec node "${repo.root}/packages/a"`,
    "../outside/index.js": "console.log('outside')",
  });
  repo.sh(`cd node_modules; ln -s ../packages/a relative; ln -s "$OLDPWD/packages/a" absolute
    ln -s ../../outside sibling; ln -s ../relative/index.js .bin/link`);
  const command = "for it in relative absolute plugin sibling; do node -e \"require('$it')\"; done; link; shim";
  const env = { PATH: `${repo.root}/node_modules/.bin:${repo.env.PATH}` };
  assert.equal(await repo.onBase(command, { env }), "old\nold\nold\noutside\nold\nold");
});

Deno.test("a run cannot write into the worktree's dependencies", async () => {
  await using repo = repository(IGNORED);
  repo.write({ "deep/er/node_modules/x/index.js": "mine", "node_modules/.cache/built": "stale" });
  assert.equal(await repo.onBase("ls -A node_modules; cd deep/er/node_modules/x; cat *; echo > index.js"), "mine");
  assert.equal(repo.sh("cat deep/er/node_modules/x/index.js"), "mine");
});

Deno.test("what is installed or set after the plan's approval is picked up, but not the change's own files", async () => {
  await using repo = repository({ ...IGNORED, "web/package.json": {} });
  repo.write({ ".env": "A=1\n" });
  await repo.warm();
  repo.write({ ".env": "A=22\n", "web/node_modules/x/f": "x\n", "config.yml": "new" });
  assert.equal(await repo.onBase("cat .env web/node_modules/*/f; ls"), "A=22\nx\nweb");
  repo.write({ "web/node_modules/y/f": "y\n" });
  assert.equal(await repo.onBase("cat web/node_modules/*/f"), "x\ny");
});

Deno.test("build output is reused only for packages that still equal the base", async () => {
  await using repo = repository({ ...IGNORED, "a/package.json": {}, "a/src": "old", "b/package.json": {} });
  repo.write({ "a/src": "new", "a/dist/out": "new", "b/dist/out": "b" });
  await repo.warm();
  assert.equal(await repo.onBase("cat */dist/out; echo x > b/dist/out", { tree: await repo.current() }), "b");
  assert.equal(await repo.onBase("cat */dist/out"), "b");
});

Deno.test("the current tree gets its own build output only where the base had one without tests in it", async () => {
  await using repo = repository({ ".gitignore": "dist\nbuild\nout\n", "src": "old" });
  repo.write({ "dist/a": "old", "build/a.test.js": "old" });
  await repo.warm();
  repo.write({ "src": "new", "dist/a": "new", "build/a.test.js": "new", "out/a": "new" });
  const current = { tree: await repo.current(), isCurrent: true };
  assert.equal(await repo.onBase("grep . */*", current), "build/a.test.js:old\ndist/a:new");
  assert.equal(await repo.onBase("grep . */*"), "build/a.test.js:old\ndist/a:old");
  assert.equal(await repo.onBase("ls", { tree: current.tree }), "src");
});

Deno.test("every spelling of the worktree in the command and environment leads to the base", async () => {
  await using repo = repository({ "f": "old\n" });
  repo.write({ "f": "new\n", "../project-2/f": "other\n" });
  repo.sh("ln -s project ../alias");
  const { root, home } = repo, env = { PLACE: `${home}/alias`, CARGO_TARGET_DIR: `${home}/shared` };
  const command = `cat ${root}/f ~/project/f "$HOME/project/f" $PLACE/f ${root}-2/f; echo $CARGO_TARGET_DIR`;
  assert.match(await repo.onBase(command, { env }), /^(old\n){4}other\n.*\/state\/scratch\/.*target$/);
});

const FINDER = (root) =>
  `import sys, importlib.util\nclass Finder:\n  @classmethod\n  def find_spec(cls, name, path=None, target=None):\n` +
  `    if name in ("hooked", "added"): return importlib.util.spec_from_file_location(name, "${root}/lib/%s.py" % name)\n` +
  "sys.meta_path.append(Finder)\n";

for (const [where, venv] of [["inside", ".venv"], ["outside", "../venv"]]) {
  Deno.test(`editable installs in an environment ${where} the worktree import the base`, noPython, async () => {
    await using repo = repository({ ...IGNORED, "src/plain.py": "print('old')", "lib/hooked.py": "print('old')" });
    repo.write({ "src/plain.py": "print('new')", "lib/hooked.py": "print('new')", "lib/added.py": "" });
    const site = repo.sh(`python3 -m venv --without-pip ${venv}; echo ${venv}/lib/*/site-packages`);
    repo.write({
      [`${site}/shop.pth`]: `${repo.root}/src\nimport _shop_hook\n`,
      [`${site}/_shop_hook.py`]: FINDER(repo.root),
    });
    const env = { PATH: `${repo.sh(`cd ${venv}/bin; pwd`)}:${repo.env.PATH}` };
    assert.equal(await repo.onBase("PYTHONPATH=. python -c 'import plain, hooked'", { env }), "old\nold");
    assert.match(await repo.onBase("python -c 'import added'", { env }), /No module named 'added'/);
    assert.equal(repo.sh("find src lib -name __pycache__"), "");
    assert.equal(await repo.onBase("python -c 'import plain'", { env, tree: await repo.current() }), "new");
  });
}
