// `deno task compile [--target=TRIPLE]`, after the build: makes the single binary from the bundle that the tests run.
import { stripVTControlCharacters } from "node:util";
import { PERMISSIONS } from "../src/core/self.ts";

/** EX_UNAVAILABLE. It lets .ci/run tell a machine that cannot get the runtime from a compile that is broken. */
const NO_RUNTIME = 69;

// A binary takes no engine flags when it starts, and the daemon needs this one to give memory back.
const flags = [
  ...PERMISSIONS,
  "--v8-flags=--expose-gc,--heap-growing-percent=25",
  "--no-config",
  "--no-lock",
  "--no-check",
  ...Deno.args,
];
const { code, stderr } = await new Deno.Command(Deno.execPath(), {
  args: ["compile", ...flags, "--output", "dist/assay-bin", "dist/assay.js"],
  stdout: "inherit",
}).output();
const said = stripVTControlCharacters(new TextDecoder().decode(stderr));
console.error(said.trimEnd());
if (code !== 0 && /^error:[^]*denort[\w-]*\.zip/m.test(said)) {
  console.error("No binary was made: Deno's standalone runtime cannot be downloaded. Set DENORT_BIN to a copy of it.");
  Deno.exit(NO_RUNTIME);
}
Deno.exit(code);
