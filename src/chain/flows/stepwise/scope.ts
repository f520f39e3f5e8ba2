import { readBlobs } from "../../../git/blobs.ts";
import type { ChangedFile } from "../../../git/diff.ts";
import { COMMITTED_OUTPUT } from "../../bystanders.ts";
import { editsBetween, isInlineTestEdit, type Stray, straysAmong } from "../../crew/confinement.ts";
import { isTestPath } from "../../integrity/test-paths.ts";
import { describeRegion, firstBreach, type Region, regionOf } from "./anchors.ts";
import { type Builder, pathsOf } from "./facts.ts";
import type { PlannedStep } from "./schema.ts";

const STATUS_OF = { create: "added", modify: "modified", rewrite: "modified", delete: "deleted" };

/** One agent's turn at a step. */
export interface Turn {
  role: Builder;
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

/** Edits to the step's files that one role made in the other's place, and that `tree` still holds. */
export async function roleStrays(
  root: string,
  step: PlannedStep,
  turns: readonly Turn[],
  tree: string,
): Promise<Stray[]> {
  const differs = async (from: string, to: string, path: string) =>
    (await editsBetween(root, from, to)).some((file) => file.path === path);
  const strays: Stray[] = [];
  for (const [index, { role, from, to }] of turns.entries()) {
    for (const file of (await editsBetween(root, from, to)).filter(({ path }) => pathsOf(step).includes(path))) {
      if (await isInRole(root, step, role, file) || await differs(to, tree, file.path)) continue;
      const earlier = await Promise.all(turns.slice(0, index).map((turn) => differs(turn.from, to, file.path)));
      // To put back what was there before is no trespass.
      if (earlier.includes(false)) continue;
      const only = role === "implementer" ? "leaves the tests alone" : "touches only tests";
      const undo = `undo just that with \`git restore --source=${from.slice(0, 12)}\``;
      strays.push(...straysAmong([file], `by the ${role}, who ${only} (${undo})`));
    }
  }
  return strays;
}
