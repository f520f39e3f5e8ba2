import { fileURLToPath } from "node:url";
import manifest from "../../package.json" with { type: "json" };
import { shellQuote } from "./text.ts";

export const VERSION: string = manifest.version;

/** When this executable was built, in seconds. The build sets it; a newer build replaces an older daemon. */
export const BUILT_AT: number = (globalThis as { assayBuiltAt?: number }).assayBuiltAt ?? 0;

/** The plugin's skills and agents, and the manual, by their path in the plugin. The build puts them in. */
export function pluginTexts(): Record<string, string> {
  return (globalThis as unknown as { assayTexts(): Record<string, string> }).assayTexts();
}

const RUN = ["run", "-A", "--quiet", "--no-config", "--no-lock", "--ext=js"];

/** With room for all that starting up allocates, a command never pauses to collect garbage. */
const QUICK_START = "--v8-flags=--min-semi-space-size=8";

export function executablePath(): string {
  return Deno.build.standalone ? Deno.execPath() : fileURLToPath(Deno.mainModule);
}

/** Runs this executable again, as `assay ...args`. */
export function selfCommand(args: string[], options: Deno.CommandOptions, v8Flags: string[] = []): Deno.Command {
  const runtime = [...RUN, ...v8Flags.length > 0 ? [`--v8-flags=${v8Flags.join()}`] : [], executablePath()];
  return new Deno.Command(Deno.execPath(), { ...options, args: Deno.build.standalone ? args : [...runtime, ...args] });
}

/**
 * Two lines that are both sh and JavaScript, and make the bundle runnable.
 * `findDeno` is sh that sets `d`: hooks run with a bare PATH, so the runtime is named in full.
 */
export function launcher(findDeno: string): string {
  return `#!/bin/sh\n':' //; ${findDeno}; [ -x "$d" ] || d=deno; ` +
    `DENO_NO_UPDATE_CHECK=1 exec "$d" ${RUN.join(" ")} ${QUICK_START} "$0" "$@"\n`;
}

export function launcherFor(denoPath: string): string {
  return launcher(`d=${shellQuote(denoPath)}`);
}
