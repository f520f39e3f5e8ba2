// After the last step the main thread fixes what the checks and the review find. The plan's bounds still hold.
import { readFiles } from "../../../git/blobs.ts";
import type { ChangedFile } from "../../../git/diff.ts";
import { type Stray, straysAmong } from "../../crew/confinement.ts";
import { isTestPath } from "../../integrity/test-paths.ts";
import type { ChainRecord } from "../../record.ts";
import { type Anchored, describeBreach, regionOf } from "./anchors.ts";
import { approvedOf, beginnings, endingOf, endings, pathsOf } from "./facts.ts";
import { followsFrom } from "./scope.ts";

export const plannedPaths = (record: ChainRecord): string[] => [...new Set(approvedOf(record)?.steps.flatMap(pathsOf))];

/** An anchor that one step writes is only in the later text, and one that a step replaced only in the earlier. */
function breach(path: string, before: string, after: string, anchors: Anchored[]): string | undefined {
  const regions = anchors.map((anchor) => regionOf(before, anchor)).filter((region) => typeof region !== "string");
  return describeBreach(path, before, after, regions);
}

async function fixFault(record: ChainRecord, { path }: ChangedFile, tree: string): Promise<string | undefined> {
  const { steps } = approvedOf(record)!, { root } = record.place;
  const seen = steps.findIndex((step) =>
    step.needsPerson && endingOf(record, step)?.verdict && step.files.some((file) => file.path === path)
  );
  if (seen >= 0) return `has changed since the user saw the sensitive step ${seen + 1}`;
  const planned = steps.flatMap(({ files }) => files).filter((file) => file.path === path);
  if (isTestPath(path) || planned.some(({ action }) => action !== "modify")) return undefined;
  const cited = record.review.findings.filter((finding) => finding.path === path);
  const anchors = [...planned, ...cited.map(({ quote }) => ({ anchor: quote }))], last = endings.last(record)!.tree;
  const [first, verified, now] = await Promise.all(
    [beginnings.all(record)[0]?.from ?? last, last, tree]
      .map(async (id) => (await readFiles(root, id, [path])).get(path) ?? ""),
  );
  // Once a person has let a file out of its regions, they no longer say where its steps' work lies.
  if (breach(path, first, verified, anchors) || !breach(path, verified, now, anchors)) return undefined;
  return breach(path, first, now, anchors);
}

/** Those of the `files`, changed between the last step and `tree`, that the plan does not leave open to a fix. */
export async function fixStrays(record: ChainRecord, files: readonly ChangedFile[], tree: string): Promise<Stray[]> {
  const planned = plannedPaths(record);
  const others = files.filter(({ path }) => !planned.includes(path) && !followsFrom(record, planned, path));
  const strays = straysAmong(others, "outside any step");
  for (const file of files.filter(({ path }) => planned.includes(path))) {
    const why = await fixFault(record, file, tree);
    if (why) strays.push({ path: file.path, id: file.id, why });
  }
  return strays;
}
