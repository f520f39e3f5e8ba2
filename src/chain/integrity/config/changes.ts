import { dirname, join, relative, resolve } from "node:path";
import { isWithin } from "../../../core/paths.ts";
import { beforeAndAfter, type TestChange, testChange } from "../change.ts";
import { readArguments } from "../commands/shell.ts";
import type { Run } from "../commands/trace.ts";
import { isTestPath } from "../test-paths.ts";
import type { Trees, TreeView } from "../trees.ts";
import { hooksOf, testModules } from "./hooks.ts";
import { type Runner, RUNNERS } from "./runners.ts";
import { type Setting, settingsOf } from "./settings.ts";

const CONFIG_OPTIONS = ["-c", "--config", "--config-file"];
/** The options of pytest and Maven that narrow a run or change its verdict. */
const NARROWING_OPTION =
  /^(-[kmop]|--(ignore|deselect|co$|collect-?only|lf|last-failed|sw|stepwise|override-ini|setup-(only|plan)|fixtures|markers|version|help|cov-fail-under|pyargs|noconftest|suppress|runxfail)|-D\S*(skip|test|groups)|-fn|--fail-never|-pl|--projects|-P)/i;

function narrowingOptions(items: string[]): string[] {
  const options = items.join(" ").split(/\s+(?=--?[a-zA-Z])/);
  return options.filter((option) => NARROWING_OPTION.test(option) || /^[^-]|\.py\b|::/.test(option))
    .map((option) => option.replace(/["']/g, "").replace(/^(--[\w-]+)=/, "$1 "));
}

/** A runner's settings in one file, without the section that holds them. */
export function runnerSettings(tree: TreeView, path: string, section: string): Setting[] {
  return settingsOf(path, tree.read(path)).flatMap(({ key, items }) => {
    if (key === "unreadable") return [{ key, items }];
    if (!key.startsWith(section)) return [];
    const isOptions = key.endsWith("addopts") || path.endsWith("maven.config");
    const isPaths = /testpaths|norecursedirs|python_|env_?list/.test(key);
    return [{
      key: key.slice(section.length),
      items: isOptions ? narrowingOptions(items) : isPaths ? items.join(" ").split(/[\s,]+/) : items,
    }];
  });
}

/** The config files that a run names itself, with the section of each. */
export function namedFiles({ runner, args, cwd }: Run): [string, string][] {
  return readArguments(args, CONFIG_OPTIONS).values(...CONFIG_OPTIONS).map((name) => {
    const known = Object.entries(RUNNERS[runner].files).find(([file]) => name.endsWith(file));
    return [resolve(cwd, name), known?.[1] ?? (runner === "pytest" ? "pytest." : "")];
  });
}

function matters({ includes, excludes, others }: Runner, key: string, before: string[], after: string[]): boolean {
  const lost = before.filter((item) => !after.includes(item)), added = after.filter((item) => !before.includes(item));
  // Tests are nearly always there already; if some were not, fewer run, and that is reported.
  if (key.endsWith("testpaths") && before.length === 0 && after.some((item) => /^tests?\/?$/.test(item))) return false;
  if (includes?.test(key)) return lost.length > 0 || added.some((item) => before.length === 0 || item.startsWith("!"));
  if (excludes?.test(key)) {
    return added.some((item) =>
      !/^\W*(<rootDir>|\*\*)?\W*(node_modules|dist|coverage|\.git|\.?venv)\W*$|configDefaults|defaultExclude/.test(item)
    );
  }
  if (/^(useJUnitPlatform|useTestNG)\b/.test(added[0])) return false;
  return (key === "unreadable" || others?.test(key) === true) && lost.length + added.length > 0;
}

function differences(
  path: string,
  [before, after]: Setting[][],
  counts: (key: string, old: string[], current: string[]) => boolean,
): TestChange[] {
  const sides = [before, after].map((settings) => Map.groupBy(settings, ({ key }) => key));
  return [...new Set(sides.flatMap((side) => [...side.keys()]))].flatMap((key) => {
    const [old, current] = sides.map((side) => side.get(key)?.flatMap(({ items }) => items) ?? []);
    if (!counts(key, old, current)) return [];
    const [was, now] = [old, current].map((items) => items.join(", ") || undefined);
    // A Gradle statement is its own key, and Maven's keys are long.
    const name = /gradle/.test(path) ? "test task" : key.split(".").slice(-2).join(".").replace("ini_options.", "");
    return [testChange("config", path, `${name} ${beforeAndAfter(was, now)}`, [key, old, current])];
  });
}

/** Changed settings of the runners in `runs`, in files at, above or below where each starts. */
export function configChanges({ root, changed, base, current }: Trees, runs: readonly Run[]): TestChange[] {
  return runs.flatMap((run) => {
    const runner = RUNNERS[run.runner];
    const found = changed.filter((path) => !/(^|\/)(node_modules|(__)?fixtures(__)?|testdata)\//.test(path)).flatMap(
      (name) => {
        const [file, section] = Object.entries(runner.files).find(([file]) =>
          name === file || name.endsWith(`/${file}`)
        ) ?? [];
        const folder = resolve(root, name.slice(0, -(file ?? "").length) || ".");
        return file && (isWithin(folder, run.cwd) || isWithin(run.cwd, folder)) ? [[join(root, name), section!]] : [];
      },
    );
    return [...found, ...namedFiles(run)].flatMap(([path, section]) => {
      // The settings of a new package or module narrow nothing that ran before.
      const isNewPackage = /(package\.json|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?)$/.test(path) &&
        base.read(path) === undefined;
      const sides = [base, current].map((tree) => runnerSettings(tree, path, section));
      return isNewPackage ? [] : differences(relative(root, path), sides, (...args) => matters(runner, ...args));
    });
  });
}

/** Changed code that steers a run. */
export function hookChanges({ root, changed, base, current }: Trees): TestChange[] {
  return changed.flatMap((name) => {
    if (!name.endsWith(".rs") && !isTestPath(name)) return [];
    if (!/\.(rs|py|go)$/.test(name)) return [];
    const [old, now] = [base, current].map((tree) => tree.read(join(root, name)));
    if (!name.endsWith(".rs")) {
      return differences(
        name,
        [hooksOf(name, old), hooksOf(name, now)],
        (_, was, is) => is.length > 0 && String(was) !== String(is),
      );
    }
    const kept = testModules(now, isTestPath(name));
    // Tests in a file that changed too are compared one by one.
    const isUntouched = (module: string) =>
      !changed.some((path) =>
        path.startsWith(dirname(name).replace(/^\.$/, "")) &&
        (path.endsWith(`/${module}.rs`) || path.endsWith(`/${module}/mod.rs`))
      );
    return testModules(old, isTestPath(name)).filter((module) =>
      now !== undefined && !kept.includes(module) && isUntouched(module)
    )
      .map((module) => testChange("deleted", name, `the test module "${module}" is no longer compiled`, module));
  });
}
