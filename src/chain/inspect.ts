import { basename, join } from "node:path";
import { digest } from "../core/digest.ts";
import { readBlobs } from "../git/blobs.ts";
import { type ChangedFile, changedFiles } from "../git/diff.ts";
import { hasObject } from "../git/history.ts";
import type { Inspection } from "./facts.ts";
import { commandsDigest } from "./flow.ts";

import { changesOnlyInlineTests, isTestPath, overlayInlineTests } from "./integrity/test-paths.ts";
import { commandsOf } from "./plan.ts";
import type { ChainRecord } from "./record.ts";
import { sensitiveAmong } from "./review/panel.ts";
import { loosenedRules } from "./rule-changes.ts";

const LISTED = 50;

/** Git's ids for a file with nothing in it, by SHA-1 and SHA-256. */
const EMPTY_BLOB = /^(e69de29bb2d1|473a0f4c3be8)/;

const NOT_CODE = /\.(md|mdx|rst|adoc)$|(^|\/)\.gitignore$/i;
const SOURCE_FOLDER = /(^|\/)(src|lib|app|bin)\//;
const SCRIPT_ALONE = /^(?:(?:(?:ba|z)?sh|node|python3?|ruby|perl|deno run(?: -\S+)*) )?(\S+)$/;
const CHECK_SCRIPT = /(^|\/)(checks?|acceptance)\/|(^|\/)(check|verify|assert|smoke)[^/]*$|[-_.]checks?\.\w+$/i;

/** A test, or a script outside the source folders that a pinned command names and that is itself named as a check. */
export function isTest({ plan }: ChainRecord, path: string): boolean {
  return isTestPath(path) || CHECK_SCRIPT.test(path) && !SOURCE_FOLDER.test(path) &&
      commandsOf(plan).some((command) => command.includes(basename(path)));
}

function isWholeCheck({ plan, folder }: ChainRecord, path: string): boolean {
  return !SOURCE_FOLDER.test(path) &&
    plan.criteria.some(({ check }) => join(folder, check?.match(SCRIPT_ALONE)?.[1] ?? ".") === path);
}

export const isProduction = (record: ChainRecord, path: string): boolean =>
  !isTest(record, path) && !NOT_CODE.test(path);

export const mayHoldInlineTests = (path: string): boolean => path.endsWith(".rs");

export type Overlay = Map<string, { mode: string; id: string } | { mode: string; text: string } | null>;

/** Divides the change between two trees into its tests, to be laid over the earlier tree, and its production files. */
export async function divideChange(
  record: ChainRecord,
  files: readonly ChangedFile[],
): Promise<{ tests: Overlay; production: string[] }> {
  const tests: Overlay = new Map(
    files.filter(({ path }) => isTest(record, path))
      .map(({ path, status, mode, id }) => [path, status === "deleted" ? null : { mode, id }]),
  );
  const production = new Set(files.map(({ path }) => path).filter((path) => isProduction(record, path)));
  // A new script that is the whole of a check would fail on the base by its absence, whatever it does.
  for (const { path, status, mode, id } of files) {
    if (status !== "added" || production.size < 2 || !isWholeCheck(record, path)) continue;
    tests.set(path, { mode, id });
    production.delete(path);
  }
  const mixed = files.filter(({ path, status }) =>
    production.has(path) && mayHoldInlineTests(path) && status !== "deleted"
  );
  const texts = await readBlobs(record.place.root, mixed.flatMap(({ oldId, id }) => [oldId, id]));
  mixed.forEach(({ path, mode }, index) => {
    const before = texts[index * 2], after = texts[index * 2 + 1]!, text = overlayInlineTests(path, before, after);
    if (text !== undefined && text !== before) tests.set(path, { mode, text });
    if (changesOnlyInlineTests(path, before ?? "", after)) production.delete(path);
  });
  return { tests, production: [...production] };
}

/** What has changed since the chain opened, if it found work under way and git still has that tree. */
async function changedSinceFound({ found, opened, place }: ChainRecord, tree: string): Promise<ChangedFile[] | void> {
  if (!found || found.tree === opened.base.tree || !await hasObject(place.root, found.tree)) return;
  return await changedFiles(place.root, found.tree, tree);
}

export async function inspect(
  record: ChainRecord,
  tree: string,
  sensitiveGlobs: readonly string[],
): Promise<Inspection> {
  const { root } = record.place, baseTree = record.opened.base.tree;
  // Their parsers are a tenth of the daemon's start, and most daemons never see a chain.
  const { findTestChanges } = await import("./integrity/test-changes.ts");
  const { hollowAmong } = await import("./integrity/hollow.ts");
  const [files, since, changes] = await Promise.all([
    changedFiles(root, baseTree, tree),
    changedSinceFound(record, tree),
    findTestChanges({ root, folder: record.folder, baseTree, tree, commands: commandsOf(record.plan) }),
  ]);
  const { tests, production } = await divideChange(record, files);
  // The person's own uncommitted changes are in the tree although the session never touched them.
  const theirs = new Set(since ? record.found!.older : []).difference(new Set(since?.map(({ path }) => path)));
  const testFiles = files.filter(({ path, status, id }) =>
    tests.has(path) && status !== "deleted" && !EMPTY_BLOB.test(id)
  ).map(({ path }) => path).slice(0, LISTED);
  return {
    tree,
    commands: commandsDigest(record),
    fileCount: files.length,
    production: production.filter((path) => !theirs.has(path)).slice(0, LISTED),
    sinceOpening: (since ? (await divideChange(record, since)).production : production).slice(0, LISTED),
    older: [...theirs].slice(0, LISTED),
    testFiles,
    hollow: await hollowAmong(
      root,
      tree,
      files.filter(({ path, status }) => status === "added" && testFiles.includes(path)).map(({ path }) => path),
    ),
    tests: tests.size > 0 ? digest(JSON.stringify([...tests])).slice(0, 16) : "",
    testChanges: [...changes, ...(await loosenedRules(root, files))],
    sensitive: sensitiveAmong(files.map(({ path }) => path), sensitiveGlobs).slice(0, LISTED),
  };
}
