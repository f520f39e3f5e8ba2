// Outside programs that tests, benchmarks and the demo run. None is a dependency of Assay itself.
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { NO_UPDATE_CHECKS, REPO, run } from "./sandbox.ts";

const PLATFORM = `${Deno.build.os}-${Deno.build.arch === "aarch64" ? "arm64" : "x64"}`;

export const PINNED = {
  // The native package needs no install script, which npm may skip.
  claude: {
    name: "@anthropic-ai/claude-code",
    version: "2.1.358",
    file: `@anthropic-ai/claude-code-${PLATFORM}/claude`,
  },
  peer: { name: "cc-safety-net", version: "2.4.5", file: "cc-safety-net/dist/bin/cc-safety-net.js" },
};

/** The tool's executable: under `$ASSAY_TOOLS/node_modules` if that is set, else installed into .tools/ on first need. */
export async function pinnedTool(tool) {
  const { name, version, file } = PINNED[tool], existing = Deno.env.get("ASSAY_TOOLS");
  const folder = existing || join(REPO, ".tools", `${tool}-${version}`), path = join(folder, "node_modules", file);
  if (existsSync(path)) return path;
  if (existing) throw new Error(`ASSAY_TOOLS is set, but ${path} does not exist.`);

  mkdirSync(join(REPO, ".tools"), { recursive: true });
  using lock = await Deno.open(`${folder}.lock`, { create: true, write: true });
  await lock.lock(true);
  if (existsSync(path)) return path;
  console.error(`Installing ${name}@${version} into .tools/`);
  const draft = `${folder}.new`;
  for (const stale of [draft, folder]) rmSync(stale, { recursive: true, force: true });
  const args = ["install", "--prefix", draft, "--ignore-scripts", "--no-audit", "--no-fund", `${name}@${version}`];
  const { code, stderr } = await run("npm", args, { clearEnv: false });
  if (code !== 0) throw new Error(`npm could not install ${name}@${version}:\n${stderr}`);
  renameSync(draft, folder);
  return path;
}

/** For a test's `ignore` option: true if `command ...args` fails here. In CI nothing is skipped. */
export function lacks(command, ...args) {
  if (Deno.env.get("CI")) return false;
  try {
    return !new Deno.Command(command, { args, env: NO_UPDATE_CHECKS }).outputSync().success;
  } catch {
    return true;
  }
}
