import { join } from "node:path";
import { fileURLToPath } from "node:url";
import manifest from "../../package.json" with { type: "json" };
import { assayHome } from "./paths.ts";
import { shellQuote } from "./text.ts";

export const VERSION: string = manifest.version;

/** When this executable was built, in seconds. The build sets it; a newer build replaces an older daemon. */
export const BUILT_AT: number = (globalThis as { assayBuiltAt?: number }).assayBuiltAt ?? 0;

/** What the build embeds: skills, agents, the manual and the quick commands' file, by their path in the plugin. */
export function pluginTexts(): Record<string, string> {
  return (globalThis as unknown as { assayTexts(): Record<string, string> }).assayTexts();
}

/** Assay runs the project's commands and reads /proc, which Deno opens only to a program that holds all of these. */
export const PERMISSIONS: readonly string[] = ["read", "write", "env", "sys", "run", "net", "ffi", "import"]
  .map((name) => `--allow-${name}`);

const RUN = ["run", ...PERMISSIONS, "--quiet", "--no-config", "--no-lock", "--ext=js"];

/** With room for all that starting up allocates, a command never pauses to collect garbage. */
const QUICK_START = "--v8-flags=--min-semi-space-size=8";

/** What hooks, prompts and status lines call. Spelled just so, these start from a small file beside the executable. */
export const QUICK_COMMANDS = ["hook", "status", "config", "log", "ledger", "trail list", "--version"] as const;
export const QUICK_SUFFIX = ".quick.js";

export function executablePath(): string {
  if (Deno.build.standalone) return Deno.execPath();
  const main = fileURLToPath(Deno.mainModule);
  return main.endsWith(QUICK_SUFFIX) ? main.slice(0, -QUICK_SUFFIX.length) : main;
}

/** Runs this executable again, as `assay ...args`. */
export function selfCommand(args: string[], options: Deno.CommandOptions, v8Flags: string[] = []): Deno.Command {
  if (Deno.build.standalone) return new Deno.Command(Deno.execPath(), { ...options, args });
  // Other flags void Deno's code cache, that of its own modules too. In one folder, each would evict the other's.
  const tuned = v8Flags.length > 0, cache = join(assayHome(), "run/cache", args[0]);
  return new Deno.Command(Deno.execPath(), {
    ...options,
    args: [...RUN, ...tuned ? [`--v8-flags=${v8Flags.join()}`] : [], executablePath(), ...args],
    env: { ...options.env, ...tuned && { DENO_DIR: cache } },
  });
}

/**
 * Two lines that are both sh and JavaScript, and make the bundle runnable.
 * `findDeno` is sh that sets `d`, given the executable's path in `s`: hooks run with a bare PATH.
 */
export function launcher(findDeno: string): string {
  const quick = QUICK_COMMANDS.flatMap((words) => [words, `${words} --json`]).map(shellQuote).join("|");
  const steps = [
    's=$0; [ -L "$s" ] && { s=$(readlink -f "$0") || s=$0; }',
    `${findDeno}; [ -x "$d" ] || d=deno`,
    // A search is quick too, if it has words and no option but a last --json.
    `a=$*; q=; case $a in ${quick}) q=1;; esac; case \${a% --json} in *' -'*) ;; 'trail search '?*) q=1;; esac`,
    `[ "$q" ] && [ -f "$s${QUICK_SUFFIX}" ] && s=$s${QUICK_SUFFIX}`,
    `DENO_NO_UPDATE_CHECK=1 exec "$d" ${RUN.join(" ")} ${QUICK_START} "$s" "$@"`,
  ];
  return `#!/bin/sh\n':' //; ${steps.join("; ")}\n`;
}

export function launcherFor(denoPath: string): string {
  return launcher(`d=${shellQuote(denoPath)}`);
}
