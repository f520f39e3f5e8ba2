// Bundles everything into dist/assay.js, and writes it again behind a launcher as the runnable dist/assay.
import { globSync } from "node:fs";
import { launcherFor } from "../src/core/self.ts";

const bundled = await new Deno.Command(Deno.execPath(), {
  args: ["bundle", "--quiet", "--minify", "--output", "dist/assay.js", "src/main.ts"],
}).spawn().status;
if (!bundled.success) Deno.exit(bundled.code);

const texts = Object.fromEntries(
  globSync(["plugin/{agents,skills}/**/*.md", "docs/*.md"]).sort()
    .map((path) => [path.replace(/^plugin\//, ""), Deno.readTextFileSync(path)]),
);
const preamble = `globalThis.assayBuiltAt=${Math.floor(Date.now() / 1000)};` +
  `globalThis.assayTexts=()=>(${JSON.stringify(texts)});`;

// One character past Latin-1 would double the source's size in memory. Only patterns and those texts hold any.
const code = `${preamble}\n${await Deno.readTextFile("dist/assay.js")}`.replace(
  /[\u0080-\uffff]/g,
  (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
);

// The minifier inlines a `using` variable that is read only once, and so loses its clean-up.
const usings = (text: string): number => text.match(/\busing [\w$]+ ?=/g)?.length ?? 0;
const sources = await Promise.all(globSync("{src,web}/**/*.{ts,tsx}").map((path) => Deno.readTextFile(path)));
if (usings(code) < usings(sources.join("\n"))) {
  throw new Error("The minifier dropped a `using` declaration. Write the one that is read only once with try/finally.");
}

await Deno.writeTextFile("dist/assay.js", code);
await Deno.writeTextFile("dist/assay.new", launcherFor(Deno.execPath()) + code, { mode: 0o755 });
await Deno.rename("dist/assay.new", "dist/assay");
console.log("Built dist/assay");
