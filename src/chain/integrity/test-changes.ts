import { join, relative, resolve } from "node:path";
import { giveWay } from "../../core/turns.ts";
import { changedFiles } from "../../git/diff.ts";
import { mayHoldDoctests, skippedDoctests } from "./cases/doctests.ts";
import { pairCases } from "./cases/pairing.ts";
import { casesReader, readTestFile, type TestCase } from "./cases/test-case.ts";
import { findWeakenings } from "./cases/weakenings.ts";
import type { TestChange } from "./change.ts";
import { scriptChanges } from "./commands/changes.ts";
import { followCommand } from "./commands/follow.ts";
import type { Run } from "./commands/trace.ts";
import { configChanges, hookChanges } from "./config/changes.ts";
import { collectionCheck } from "./config/collection.ts";
import { RUNNERS } from "./config/runners.ts";
import { languageOf } from "./source/language.ts";
import { isTestPath } from "./test-paths.ts";
import { Trees, type TreeView } from "./trees.ts";

export type { TestChange };

export interface TestChangeQuery {
  /** The worktree. */
  readonly root: string;
  /** Where the commands run, relative to `root`. */
  readonly folder: string;
  readonly baseTree: string;
  readonly tree: string;
  /** The suite, then the criteria's checks. */
  readonly commands: readonly string[];
}

const NEVER_RUN = /(^|\/)(node_modules|vendor|(__)?fixtures(__)?|testdata|__snapshots__)\//;
const USUAL_FILES = ["package.json", "GNUmakefile", "makefile", "Makefile"];

function holdsTests(path: string): boolean {
  return languageOf(path) !== undefined && !NEVER_RUN.test(path) && (isTestPath(path) || path.endsWith(".rs"));
}

/** Gives way after each file: one daemon serves every session. */
async function casesIn(tree: TreeView, paths: string[]): Promise<TestCase[]> {
  const files = [], cases = [];
  for (const path of paths) {
    const text = tree.read(join(tree.root, path));
    if (text === undefined) continue;
    files.push(readTestFile(path, text, languageOf(path)!));
    await giveWay();
  }
  const casesOf = casesReader(files);
  for (const file of files) cases.push(casesOf(file)), await giveWay();
  return cases.flat();
}

/** With no runner that is known, any runner's settings may be the ones that count. */
function runsOrAll(runs: Run[], cwd: string): Run[] {
  const distinct = [...new Map(runs.map((run) => [JSON.stringify(run), run])).values()];
  if (runs.some(({ runner }) => RUNNERS[runner].collects)) return distinct;
  return [
    ...distinct,
    ...Object.keys(RUNNERS).filter((runner) => RUNNERS[runner].collects).map((runner) => ({ runner, cwd, args: [] })),
  ];
}

/** The changes between two trees that weaken what the pinned commands prove. */
export async function findTestChanges(
  { root, folder, baseTree, tree, commands }: TestChangeQuery,
): Promise<TestChange[]> {
  const changed = baseTree === tree ? [] : (await changedFiles(root, baseTree, tree)).map(({ path }) => path);
  if (changed.length === 0) return [];
  const trees = new Trees(root, baseTree, tree, changed),
    views = [trees.base, trees.current],
    cwd = resolve(root, folder);
  const testPaths = changed.filter(holdsTests),
    configNames = Object.values(RUNNERS).flatMap(({ files }) => Object.keys(files));
  const documented = changed.filter((path) => mayHoldDoctests(path) && !NEVER_RUN.test(path));
  trees.expect([
    ...testPaths,
    ...documented,
    ...changed.filter((path) => configNames.some((name) => path.endsWith(name))),
    ...USUAL_FILES.map((name) => relative(root, join(cwd, name))),
  ]);

  const followed = await trees.settle(() =>
    views.map((view) => commands.map((command) => followCommand(view, command, cwd)))
  );
  const runs = followed.map((side) => side.flatMap(({ runs }) => runs));
  const scripts = commands.flatMap((_, at) => scriptChanges(root, followed[0][at], followed[1][at]));
  const config = await trees.settle(
    () => [...configChanges(trees, runsOrAll(runs.flat(), cwd)), ...hookChanges(trees)],
  );

  const [before, after] = [await casesIn(trees.base, testPaths), await casesIn(trees.current, testPaths)];
  const pairs = pairCases(before, after), hasMoves = [...pairs].some(([old, current]) => old.path !== current.path);
  const staysCollected = hasMoves
    ? await trees.settle(() => collectionCheck(views.map((tree, at) => ({ tree, runs: runs[at] }))))
    : () => true;
  const weakenings = findWeakenings(before, after, pairs, staysCollected);
  for (const path of documented) {
    weakenings.push(...skippedDoctests(path, ...views.map((view) => view.read(join(root, path)))));
    await giveWay();
  }

  // A script that is withheld is shown as a whole; what it means for the checks inside adds nothing.
  const withheld = new Set(scripts.map(({ path }) => path));
  const changes = [...scripts, ...config, ...weakenings.filter(({ path }) => !withheld.has(path))];
  return [...new Map(changes.map((change) => [change.id, change])).values()];
}
