// Bundles everything into dist/assay.js, and writes it again behind a launcher as the runnable dist/assay.
import { launcherFor } from "../src/core/self.ts";

const bundled = await new Deno.Command(Deno.execPath(), {
  args: ["bundle", "--quiet", "--minify", "--output", "dist/assay.js", "src/main.ts"],
}).spawn().status;
if (!bundled.success) Deno.exit(bundled.code);

const code = `globalThis.assayBuiltAt=${Math.floor(Date.now() / 1000)};\n${await Deno.readTextFile("dist/assay.js")}`;
await Deno.writeTextFile("dist/assay.js", code);
await Deno.writeTextFile("dist/assay.new", launcherFor(Deno.execPath()) + code, { mode: 0o755 });
await Deno.rename("dist/assay.new", "dist/assay");
console.log("Built dist/assay");
