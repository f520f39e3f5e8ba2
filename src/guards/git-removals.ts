import type { Effects, FileEffect } from "./effects/effects.ts";
import { parseOptions } from "./effects/options.ts";
import { locate } from "./effects/paths.ts";

/** A call's file effects, with the paths that `git rm` and `git mv` take away. */
export function filesWithGitRemovals({ files, git }: Effects): readonly FileEffect[] {
  const removals = git.flatMap(({ subcommand, args, cwd, invocation }) => {
    if (subcommand !== "rm" && subcommand !== "mv") return [];
    const options = parseOptions(args);
    if (options.has("--cached", "-n", "--dry-run")) return [];
    return options.operands.slice(0, subcommand === "mv" ? -1 : undefined).flatMap(({ text: operand }) => {
      const path = locate(operand, cwd, false);
      return path ? [{ action: "delete" as const, path, operand, recursive: true, invocation }] : [];
    });
  });
  return removals.length > 0 ? [...files, ...removals] : files;
}
