// `deno task pack [folder]`, after the build: writes the one npm package, by default into dist/.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import manifest from "../package.json" with { type: "json" };

const destination = resolve(Deno.args[0] ?? "dist"), stage = mkdtempSync(join(tmpdir(), "assay-pack-"));
// The package is built already. Its runtime is optional in the repository only so that Deno does not fetch itself.
const { scripts: _, optionalDependencies: dependencies, ...rest } = manifest;
writeFileSync(join(stage, "package.json"), JSON.stringify({ ...rest, dependencies }, null, 2));
for (const name of [...manifest.files, "README.md", "LICENSE"]) cpSync(name, join(stage, name), { recursive: true });
mkdirSync(destination, { recursive: true });
for (const name of readdirSync(destination)) if (/^assay-.*\.tgz$/.test(name)) rmSync(join(destination, name));

const args = ["pack", "--loglevel=error", "--pack-destination", destination];
const { code } = await new Deno.Command("npm", { args, cwd: stage }).spawn().status;
rmSync(stage, { recursive: true });
Deno.exit(code);
