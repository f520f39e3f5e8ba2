import { isTestPath, isToolOutput } from "../core/file-kinds.ts";
import type { Listing } from "./listing.ts";
import { ofType, type TrackerRecord } from "./records.ts";
import type { Feature } from "./schema.ts";

/** Nearly every change touches these, so they say nothing about one feature. */
const EVERYONES =
  /^\.assay\/|(^|\/)(\.git(ignore|attributes)|change(log|s)(\.md)?|package\.json|go\.(mod|sum)|Cargo\.toml|pyproject\.toml)$|(\.lock|-lock\.(json|yaml))$/i;
const DOC = /\.(md|mdx|rst|adoc)$/i;

export const kindOf = (path: string): "sources" | "tests" | "docs" =>
  isTestPath(path) ? "tests" : DOC.test(path) ? "docs" : "sources";

export const isDoc = (path: string): boolean => kindOf(path) === "docs";

/** The files of a change that are worth linking. */
export function linkable(paths: readonly string[]): string[] {
  const own = paths.filter((path) => !EVERYONES.test(path) && !isToolOutput(path));
  return own.length > 0 ? own : [...paths];
}

export const provenPaths = (records: readonly TrackerRecord[]): string[] =>
  ofType(records, "proof").flatMap(({ changed }) => changed);

export interface Links {
  sources: string[];
  tests: string[];
  docs: string[];
  /** What a proof or a review has to have seen: the sources and tests, or for a feature without any, its docs. */
  code: string[];
  /** What an acceptance has to have seen: also all that its versions changed. */
  delivered: string[];
}

/** A feature's files in one tree: those that it names, and those that its proven chains changed. */
export function linksOf(feature: Feature, records: readonly TrackerRecord[], listing: Listing): Links {
  const expand = (links: string[]) => links.flatMap((link) => listing.expand(link));
  const unlinked = new Set(expand(feature.unlinked));
  const present = (paths: string[]) =>
    [...new Set(paths)].filter((path) => listing.blobOf(path) && !unlinked.has(path));
  const named = { sources: expand(feature.sources), tests: expand(feature.tests), docs: expand(feature.docs) };
  const ownSources = new Set(named.sources);
  for (const path of provenPaths(records)) {
    if (!ownSources.has(path) || isTestPath(path)) named[kindOf(path)].push(path);
  }
  const tests = present(named.tests), docs = present(named.docs), others = new Set([...tests, ...docs]);
  // A source folder may hold tests and docs. Calling code a doc must not take it out of the proof.
  const sources = present(named.sources).filter((path) => !others.has(path) || kindOf(path) === "sources");
  const code = sources.length + tests.length > 0 ? [...sources, ...tests] : docs;
  const delivered = present([...code, ...ofType(records, "version").flatMap(({ changed }) => changed)]);
  return { sources, tests, docs, code, delivered };
}
