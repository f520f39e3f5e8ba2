import { join } from "node:path";
import { namesIn, stampOf } from "../files.ts";
import { namedPaths, type Place, REPORT_FILE } from "./named-paths.ts";

const REPORT_FOLDER = /^\.?(test[-_]?(results?|reports?|output)|reports?|results|junit|coverage|nextest)$/i;
const BUILD_FOLDER = /^(target|build|out|te?mp)$/;
const PACKAGE_FOLDER = /^(packages|apps)$/;
const JVM_BUILD = /^(pom\.xml|(build|settings)\.gradle(\.kts)?)$/;
const MOST_FOLDERS = 1000;
const MOST_FILES = 20_000;

/** How to search a folder; undefined to pass it by. */
type Visit = ((folder: string) => Promise<void>) | undefined;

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
