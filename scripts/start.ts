// `deno task start`, after the build: installs the plugin, starts the daemon and says what to do next.
import { join } from "node:path";
import { assayHome } from "../src/core/paths.ts";

const installed = await new Deno.Command("dist/assay", { args: ["install"], stderr: "inherit" }).output();
const advice = new TextDecoder().decode(installed.stdout).trimEnd();
// Without Claude Code, `install` exits 1 but has written everything and says what is missing.
if (!advice) Deno.exit(1);

// The installed copy starts the daemon: this process's runtime may live in npx's cache, which gets cleaned.
const status = await new Deno.Command(join(assayHome(), "bin", "assay"), { args: ["status"] }).spawn().status;
console.log(`\n${advice}\nTo watch a scripted chain first, with no account: npx deno@${Deno.version.deno} task demo`);
Deno.exit(status.code);
