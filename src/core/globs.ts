import picomatch from "picomatch";

/**
 * A test for relative paths against globs as people write them: as in .gitignore, one without a slash matches at
 * any depth, and one that names a folder matches all that is in it.
 */
export function matchesAny(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.flatMap((glob) => {
    const bare = glob.replace(/\/+$/, "");
    const pattern = bare.includes("/") ? bare.replace(/^\.?\//, "") : `**/${bare}`;
    return pattern ? [pattern, `${pattern}/**`] : [];
  });
  const matches = picomatch(patterns, { dot: true, nocase: true });
  return (path) => matches(path);
}
