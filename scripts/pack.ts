// `deno task pack [folder]`, after the build: writes the one npm package, by default into dist/.
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import manifest from "../package.json" with { type: "json" };
import { launcher } from "../src/core/self.ts";

// npm puts the dependency inside this package (global) or beside it (local). The native `deno` appears there with its
// install script or, where npm skipped that, the first time that bin.cjs runs.
const FIND_DENO = 'p=$(readlink -f "$0"); p=${p%/*}; ' +
  'for d in "$p"/node_modules/deno/deno "$p"/node_modules/deno/bin.cjs "$p"/../deno/deno "$p"/../deno/bin.cjs; ' +
  'do [ -x "$d" ] && break; done';

const destination = resolve(Deno.args[0] ?? "dist"), stage = mkdtempSync(join(tmpdir(), "assay-pack-"));
const packaging = { type: "module", bin: { assay: "assay" }, dependencies: { deno: Deno.version.deno } };
writeFileSync(join(stage, "package.json"), JSON.stringify({ ...manifest, ...packaging }, null, 2));
writeFileSync(join(stage, "assay"), launcher(FIND_DENO) + readFileSync("dist/assay.js", "utf8"), { mode: 0o755 });
for (const name of readdirSync(".")) if (/^(README|LICENSE)/.test(name)) copyFileSync(name, join(stage, name));
for (const name of readdirSync(destination)) if (/^assay-.*\.tgz$/.test(name)) rmSync(join(destination, name));

const args = ["pack", "--loglevel=error", "--pack-destination", destination];
const { code } = await new Deno.Command("npm", { args, cwd: stage }).spawn().status;
rmSync(stage, { recursive: true });
Deno.exit(code);
