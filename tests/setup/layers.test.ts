import assert from "node:assert/strict";
import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { REPO } from "../support/sandbox.ts";

/** As in docs/architecture.md. Folders on one line may import each other. */
const LAYERS = [
  "main.ts quick.ts",
  "cli mcp",
  "doctor",
  "daemon web",
  "setup",
  "claude",
  "guards",
  "chain",
  "trail tracker",
  "git runner forge store config secrets",
  "core",
].map((line) => line.split(" "));

const layerOf = (path) => LAYERS.findIndex((names) => names.includes(path.replace(/^src\//, "").split("/")[0]));
const read = (path) => readFileSync(join(REPO, path), "utf8");

Deno.test("imports point down the layers", () => {
  const upward = globSync("{src,web}/**/*.{ts,tsx}", { cwd: REPO }).flatMap((file) => {
    assert.notEqual(layerOf(file), -1, `${file} is in no layer`);
    return [...read(file).matchAll(/(?:from |import\()"(\.[^"]+\.tsx?)"/g)].map(([, path]) => join(dirname(file), path))
      .filter((target) => layerOf(target) < layerOf(file)).map((target) => `${file} imports ${target}`);
  });
  assert.deepEqual(upward, []);
});

Deno.test("every link in the manual leads to a file, and the README lists every page", () => {
  const pages = globSync("docs/*.md", { cwd: REPO });
  const broken = ["README.md", ...pages].flatMap((page) =>
    [...read(page).matchAll(/\]\(([\w./-]+\.(?:md|png))/g)]
      .filter(([, link]) => !existsSync(join(REPO, dirname(page), link))).map(([, link]) => `${page}: ${link}`)
  );
  assert.deepEqual(broken, []);
  assert.deepEqual(pages.filter((page) => !read("README.md").includes(`(${page})`)), []);
});
