import { readBlobs } from "../../../git/blobs.ts";
import type { ChangedFile } from "../../../git/diff.ts";
import { COMMITTED_OUTPUT } from "../../bystanders.ts";
import { editsBetween, isInlineTestEdit, type Stray, straysAmong } from "../../crew/confinement.ts";
import { isTestPath } from "../../integrity/test-paths.ts";
import type { ChainRecord } from "../../record.ts";
import { describeRegion, firstBreach, type Region, regionOf } from "./anchors.ts";
import { type Builder, pathsOf } from "./facts.ts";
import type { PlannedStep } from "./schema.ts";

const STATUS_OF = { create: "added", modify: "modified", rewrite: "modified", delete: "deleted" };

const TRESPASSER: Record<Builder, string> = {
  implementer: "the implementer, who leaves the tests alone",
  "test writer": "the test writer, who touches only tests",
};

/** One agent's turn at a step. Without a role, it is the time between two turns. */
export interface Turn {
  role?: Builder;
  from: string;
  to: string;
}

export const mayWrite = (role: Builder, { files, tests }: PlannedStep): string[] =>
  role === "implementer" ? [...new Set(files.map(({ path }) => path))] : tests;

async function regionFault(root: string, step: PlannedStep, file: ChangedFile): Promise<string | undefined> {
  const planned = step.files.filter(({ path }) => path === file.path), [{ action } = { action: undefined }] = planned;
  if (action && STATUS_OF[action] !== file.status) return `was ${file.status}, but the plan says "${action}"`;
  // Where the test writer shares a file, its tests have no declared region.
  if (action !== "modify" || step.tests.includes(file.path)) return undefined;
  const [before = "", after = ""] = await readBlobs(root, [file.oldId, file.id]);
  const regions = planned.map((entry) => regionOf(before, entry));
  // An anchor that does not resolve gets this far only by a person's waiver.
  if (regions.some((region) => typeof region === "string")) return undefined;
  const breach = firstBreach(before, after, regions as Region[]);
  const allowed = (regions as Region[]).map(describeRegion).join(", ");
  return breach && `changed within ${describeRegion(breach)}, outside its region (${allowed})`;
}

/** How the change of a step so far departs from its files and regions. `due` are the paths that it has to have changed. */
export async function planStrays(
  root: string,
  step: PlannedStep,
  files: readonly ChangedFile[],
  due: readonly string[],
): Promise<Stray[]> {
  const own = new Set(pathsOf(step)), changed = new Set(files.map(({ path }) => path));
  const strays = straysAmong(files.filter(({ path }) => !own.has(path)), "but is not one of the step's files");
  for (const file of files.filter(({ path }) => own.has(path))) {
    const why = await regionFault(root, step, file);
    if (why) strays.push({ path: file.path, id: file.id, why });
  }
  const missing = due.filter((path) => !changed.has(path) && !COMMITTED_OUTPUT.test(path));
  return [...strays, ...missing.map((path) => ({ path, why: "is in the plan, but has not changed" }))];
}

async function isInRole(root: string, step: PlannedStep, role: Builder, file: ChangedFile): Promise<boolean> {
  return mayWrite(role, step).includes(file.path) &&
    (role === "implementer" || isTestPath(file.path) || await isInlineTestEdit(root, file));
}

/** The step's files that are not as they were left by the last agent who had the right to change them. */
export async function roleStrays(record: ChainRecord, step: PlannedStep, turns: readonly Turn[]): Promise<Stray[]> {
  const own = new Set(pathsOf(step)), trespasses = new Map<string, { rightId: string; source: string; stray: Stray }>();
  for (const { role, from, to } of turns) {
    for (const file of (await editsBetween(record, from, to)).filter(({ path }) => own.has(path))) {
      const { rightId, source } = trespasses.get(file.path) ?? { rightId: file.oldId, source: from.slice(0, 12) };
      if (file.id === rightId || role && await isInRole(record.place.root, step, role, file)) {
        trespasses.delete(file.path);
      } else {
        const [stray] = straysAmong(
          [file],
          `by ${
            role ? TRESPASSER[role] : "none of the step's agents"
          } (undo just that with \`git restore --source=${source}\`)`,
        );
        trespasses.set(file.path, { rightId, source, stray });
      }
    }
  }
  return [...trespasses.values()].map(({ stray }) => stray);
}
