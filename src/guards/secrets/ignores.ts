import { dirname, join } from "node:path";
import { isWithin } from "../../core/paths.ts";
import { gitFields, gitLine } from "../../git/run.ts";
import { textAt } from "../../secrets/file-text.ts";
import type { FileEffect } from "../effects/effects.ts";

/** The files below `folder` that are tracked or not ignored. */
export function trackableFiles(folder: string): Promise<string[]> {
  return gitFields(folder, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
}

/** Rules of a .gitignore in `folder`, as they would read at the top of the repository. */
function fromTop(rules: string, folder: string): string {
  return rules.replace(
    /^(!?)(\/?)([^#\s].*)/gm,
    (_, not, top, rule) => `${not}${folder}/${top || /\/./.test(rule) ? "" : "**/"}${rule}`,
  );
}

/**
 * Runs `work` with git options that apply the ignore rules which `files` are about to write, so that
 * `echo .env >> .gitignore && git add -A` is judged as it would run.
 */
export async function withComingIgnores<T>(
  root: string,
  files: readonly FileEffect[],
  home: string,
  work: (options: string[]) => Promise<T>,
): Promise<T> {
  const coming = files.flatMap(({ path, added }) => {
    if (!added || !isWithin(path, root)) return [];
    if (path.endsWith("/.git/info/exclude")) return [added];
    return path.endsWith("/.gitignore") ? [fromTop(added, dirname(path).slice(root.length))] : [];
  });
  if (coming.length === 0) return await work([]);
  const own = await gitLine(root, ["config", "--path", "core.excludesFile"], { accept: [1] });
  const combined = await Deno.makeTempFile({ prefix: "assay-ignore-" });
  try {
    await Deno.writeTextFile(combined, [textAt(own || join(home, ".config/git/ignore")), ...coming].join("\n"));
    return await work(["-c", `core.excludesFile=${combined}`]);
  } finally {
    await Deno.remove(combined);
  }
}
