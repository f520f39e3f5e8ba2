import { readFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { isWithin } from "../../core/paths.ts";
import { namesIn, stampOf } from "../files.ts";

export interface Place {
  command: string;
  root: string;
  cwd: string;
  env: Record<string, string>;
}

const REPORT_FILE = /\.(xml|tap)$/i;
const REPORT_FOLDER = /^\.?(test[-_]?(results?|reports?|output)|reports?|results|junit|coverage|nextest)$/i;
const BUILD_FOLDER = /^(target|build|out|te?mp)$/;
const PACKAGE_FOLDER = /^(packages|apps)$/;
const JVM_BUILD = /^(pom\.xml|(build|settings)\.gradle(\.kts)?)$/;
const MOST_FOLDERS = 1000;
const MOST_FILES = 20_000;

/**
 * The state of every file that could be this run's report. Taken before and after the run, it tells what the run
 * wrote without trusting a clock. It looks only where reports go, never through the whole tree.
 */
export async function reportStamps(place: Place): Promise<Map<string, string>> {
  const files = new Set<string>();
  let room = MOST_FOLDERS;

  async function visit(folder: string, depth: number, enter: (name: string, names: string[]) => Visit): Promise<void> {
    if (depth < 0 || room-- <= 0) return;
    const names = await namesIn(folder);
    for (const name of names) {
      if (REPORT_FILE.test(name)) files.add(join(folder, name));
      else await enter(name, names)?.(join(folder, name));
    }
  }
  type Visit = ((folder: string) => Promise<void>) | undefined;
  const reports = (depth: number): Visit => (folder) =>
    visit(folder, depth, (name) => /\.\w+$|^lcov/.test(name) ? undefined : reports(depth - 1));
  const build: Visit = (folder) =>
    visit(folder, 0, (name) => {
      // TestNG writes its results a second time in folders below Maven's own.
      if (/^(surefire|failsafe)-reports$/.test(name)) return reports(0);
      return REPORT_FOLDER.test(name) ? reports(2) : undefined;
    });
  const project = (depth: number, isJvm = false): Visit => (folder) => {
    let hasModules: boolean | undefined;
    return visit(folder, depth, (name, names) => {
      if (REPORT_FOLDER.test(name)) return reports(2);
      if (BUILD_FOLDER.test(name)) return build;
      if (PACKAGE_FOLDER.test(name)) return (it) => visit(it, depth, () => project(depth - 1));
      hasModules ??= isJvm || names.some((it) => JVM_BUILD.test(it));
      return hasModules && !/^(src|node_modules|\..*)$|\.[a-z]+$/.test(name) ? project(depth - 1, true) : undefined;
    });
  };

  const { named, folders } = await namedPaths(place);
  for (const path of named) files.add(path);
  for (const folder of new Set([place.cwd, place.root, ...folders])) await project(3)!(folder);
  const stamps = new Map<string, string>();
  for (const path of [...files].slice(0, MOST_FILES)) stamps.set(path, await stampOf(path));
  return stamps;
}

/** Report files and folders that the command, its package script or the environment mention. */
async function namedPaths({ command, cwd, root, env }: Place): Promise<{ named: string[]; folders: string[] }> {
  const manifest = await readFile(join(cwd, "package.json"), "utf8").catch(() => "");
  const settings = Object.entries(env).filter(([name]) => /JUNIT|PYTEST_ADDOPTS|MOCHA_FILE/.test(name));
  const expanded = command.replace(/\$\{?(\w+)\}?/g, (_, name) => name === "PWD" ? cwd : env[name] ?? "");
  const words = (
    text: string,
  ): string[] => [
    ...text.matchAll(/"([^"]+)"|'([^']+)'/g).map((it) => it[1] ?? it[2]),
    ...text.split(/[\s"'=<>|;&(),]+/),
  ];

  const entered = [
    ...expanded.matchAll(/(?:\bcd|-C|--prefix|--dir|-w|--workspace)[ =](?:"([^"]+)"|'([^']+)'|([^\s;&|)]+))/g),
  ]
    .map((it) => resolve(cwd, it[1] ?? it[2] ?? it[3])).filter((folder) => isWithin(folder, root));
  const outputs = /(?:>|\btee(?: -a)? |(?:junit|report|output|destination)[\w.-]*[= ])\s*(\S+)/gi;
  const targets = [...expanded.matchAll(outputs)].map(([, word]) => word.replace(/["';)]/g, ""))
    .filter((word) => !word.startsWith("/dev/"));
  const mentioned = words([expanded, manifest, ...settings.map(([, value]) => value)].join("\n"))
    .filter((word) => REPORT_FILE.test(word));
  const named = [cwd, ...entered].flatMap((from) => [...mentioned, ...targets].map((word) => resolve(from, word)));
  const folders = [...targets, ...settings.map(([, value]) => value)].map((word) => resolve(cwd, word));
  // A name may hold a placeholder, such as [hash], so its neighbours count too.
  const around = named.filter((path) => /[[*%{]/.test(path)).map((path) => dirname(path));
  return { named, folders: [...entered, ...folders, ...around] };
}
