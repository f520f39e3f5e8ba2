import { basename, join, relative, resolve } from "node:path";
import picomatch from "picomatch";
import { isWithin } from "../../../core/paths.ts";
import type { Run } from "../commands/trace.ts";
import { languageOf } from "../source/language.ts";
import type { TreeView } from "../trees.ts";
import { namedFiles, runnerSettings } from "./changes.ts";
import { RUNNERS } from "./runners.ts";

const TAKES_A_FILE =
  /^(-[crf]|--(config|require|import|loader|reporter|test-reporter[\w-]*|junit-?xml|cov|ignore|manifest-path))$/;
const NAMED_AS_TEST = /(^|[._-])(tests?|spec)[._-]|(^Test|Tests?\.|TestCase\.)|\.(rs|bats)$/;

function matches(pattern: string, cwd: string, path: string): boolean {
  const place = pattern.replace("<rootDir>/", "").replace(/\/\.\.\.$/, "").replace(/::.*/, "");
  if (!picomatch.scan(place).isGlob) return isWithin(path, resolve(cwd, place));
  return picomatch.isMatch(place.includes("/") ? relative(cwd, path) : basename(path), place.replace(/^\.\//, ""), {
    dot: true,
  });
}

/** Tells, as far as arguments and settings show, whether a run collects a file. */
function collector(tree: TreeView, run: Run): (path: string) => boolean {
  const { files, includes, excludes, collects } = RUNNERS[run.runner], { args, cwd } = run;
  if (!collects) return () => false;
  const sources = [...Object.entries(files).map(([name, section]) => [join(cwd, name), section]), ...namedFiles(run)];
  const settings = /cargo|maven|gradle/.test(run.runner)
    ? []
    : sources.flatMap(([path, section]) => runnerSettings(tree, path, section));
  const listed = (keys?: RegExp) =>
    settings.filter(({ key }) => keys?.test(key) && !/Regex|extension|classes|functions|projects$/.test(key)).flatMap((
      { items },
    ) => items);
  const targets = args.filter((arg, at) => /^[^-].*[/*.]|^(tests?|src)$/.test(arg) && !TAKES_A_FILE.test(args[at - 1]));
  const isFilePattern = (pattern: string) => /\*[^/]*$|\.\w+(::.*)?$/.test(pattern);
  const included = listed(includes).filter((pattern) => /^[^!]/.test(pattern));
  const patterns = (targets.some(isFilePattern) ? targets : included).filter(isFilePattern);
  const folders = (targets.length > 0 ? targets : included).filter((pattern) => !isFilePattern(pattern));
  return (path) => {
    const name = relative(cwd, path), isMatched = (pattern: string) => matches(pattern, cwd, path);
    const isExcluded = listed(excludes).some((pattern) =>
      pattern && (isMatched(pattern) || `/${name}`.includes(pattern.replace("<rootDir>", "")))
    );
    if (isExcluded || name.startsWith("..")) return false;
    if (targets.some(isFilePattern)) return patterns.some(isMatched) || folders.some(isMatched) && collects.test(name);
    if (folders.length > 0 && !folders.some(isMatched)) return false;
    const isShallow = run.runner === "mocha" && !args.includes("--recursive") &&
      !settings.some(({ key }) => key === "recursive");
    return patterns.length > 0
      ? patterns.some(isMatched)
      : collects.test(name) && !(isShallow && name.split("/").length > 2);
  };
}

/** Tells whether tests that moved between two repository-relative files are still run. */
export function collectionCheck(
  sides: { tree: TreeView; runs: readonly Run[] }[],
): (from: string, to: string) => boolean {
  const [before, after] = sides.map(({ tree, runs }) => {
    const collectors = runs.map((run) => collector(tree, run));
    return (name: string) => collectors.some((collects) => collects(join(tree.root, name)));
  });
  return (from, to) => {
    if (before(from)) return after(to);
    // Nothing is known about this runner: go by the conventions that they all share.
    return after(to) || languageOf(from) !== languageOf(to) || NAMED_AS_TEST.test(basename(to)) ||
      !NAMED_AS_TEST.test(basename(from));
  };
}
