// Bundles everything into dist/assay.js, and writes it again behind a launcher: as dist/assay, and for npm in dist/npm/.
import { globSync, mkdirSync } from "node:fs";
import { launcher, launcherFor, QUICK_SUFFIX } from "../src/core/self.ts";

// npm puts the dependency inside this package (global) or beside it (local). The native `deno` appears there with its
// install script or, where npm skipped that, the first time that bin.cjs runs.
const FIND_NPM_DENO = "p=${s%/*}/../..; " +
  'for d in "$p"/node_modules/deno/deno "$p"/node_modules/deno/bin.cjs "$p"/../deno/deno "$p"/../deno/bin.cjs; ' +
  'do [ -x "$d" ] && break; done';

async function bundle(entry: string, format: "esm" | "cjs"): Promise<string> {
  const args = ["bundle", "--quiet", "--minify", `--format=${format}`, entry];
  const { success, code, stdout } = await new Deno.Command(Deno.execPath(), { args, stderr: "inherit" }).output();
  if (!success) Deno.exit(code);
  return new TextDecoder().decode(stdout);
}

const stamp = `globalThis.assayBuiltAt=${Math.floor(Date.now() / 1000)};`;
// An `import` of a Node module loads it at every start. A `require` waits for the code that needs it.
const whole = `const require=(name)=>process.getBuiltinModule(name);${await bundle("src/main.ts", "cjs")}`;
const quick = stamp + await bundle("src/quick.ts", "esm");
const texts = Object.fromEntries(
  globSync(["plugin/{agents,skills}/**/*.md", "docs/*.md"]).sort()
    .map((path) => [path.replace(/^plugin\//, ""), Deno.readTextFileSync(path)]),
);
const preamble = `${stamp}globalThis.assayTexts=()=>(${
  JSON.stringify({ ...texts, [`assay${QUICK_SUFFIX}`]: quick })
});`;

// One character past Latin-1 would double the source's size in memory. Only patterns and those texts hold any.
const code = `${preamble}\n${whole}`.replace(
  /[\u0080-\uffff]/g,
  (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
);

// The minifier inlines a `using` variable that is read only once, and so loses its clean-up.
const usings = (text: string): number => text.match(/\busing [\w$]+ ?=/g)?.length ?? 0;
const sources = await Promise.all(globSync("{src,web}/**/*.{ts,tsx}").map((path) => Deno.readTextFile(path)));
if (usings(code) < usings(sources.join("\n"))) {
  throw new Error("The minifier dropped a `using` declaration. Write the one that is read only once with try/finally.");
}

for (const [folder, start] of [["dist", launcherFor(Deno.execPath())], ["dist/npm", launcher(FIND_NPM_DENO)]]) {
  mkdirSync(folder, { recursive: true });
  await Deno.writeTextFile(`${folder}/assay${QUICK_SUFFIX}`, quick);
  await Deno.writeTextFile(`${folder}/assay.new`, start + code, { mode: 0o755 });
  await Deno.rename(`${folder}/assay.new`, `${folder}/assay`);
}
await Deno.writeTextFile("dist/assay.js", code);
console.log("Built dist/assay");
