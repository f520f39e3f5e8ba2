import { readBlobs } from "../../../git/blobs.ts";
import type { ChangedFile } from "../../../git/diff.ts";
import { COMMITTED_OUTPUT } from "../../bystanders.ts";
import { editsBetween, isInlineTestEdit, type Stray, straysAmong } from "../../crew/confinement.ts";
import { isTestPath, keepsInlineTests } from "../../integrity/test-paths.ts";
import type { ChainRecord } from "../../record.ts";
import { describeBreach, type Region, regionOf } from "./anchors.ts";
import { type Builder, pathsOf } from "./facts.ts";
import { differsOnlyInLayout } from "./held-lines.ts";
import type { PlannedStep } from "./schema.ts";

const STATUS_OF = { create: "added", modify: "modified", rewrite: "modified", delete: "deleted" };

const MANIFEST =
  /(^|\/)((package|composer|deno)\.jsonc?|(Cargo|pyproject)\.toml|go\.mod|(Gem|Pip|Pod)file|mix\.exs|pubspec\.yaml|flake\.nix)$/;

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

/** Whether tools write `path` for `planned` files: a lock file for its manifest or in Assay's run, a snapshot for a test. */
export function followsFrom({ runs }: ChainRecord, planned: readonly string[], path: string): boolean {
  if (!COMMITTED_OUTPUT.test(path)) return false;
  if (runs.some(({ disturbed }) => disturbed?.includes(path))) return true;
  return planned.some((other) => path.endsWith(".snap") ? isTestPath(other) : MANIFEST.test(other));
}

async function regionFault(root: string, step: PlannedStep, file: ChangedFile): Promise<string | undefined> {
  const planned = step.files.filter(({ path }) => path === file.path), [{ action } = { action: undefined }] = planned;
  if (action && STATUS_OF[action] !== file.status) return `was ${file.status}, but the plan says "${action}"`;
  if (action !== "modify") return undefined;
  const [before = "", after = ""] = await readBlobs(root, [file.oldId, file.id]);
  const regions = planned.map((entry) => regionOf(before, entry));
  // An anchor that does not resolve gets this far only by a person's waiver.
  if (regions.some((region) => typeof region === "string")) return undefined;
  return describeBreach(file.path, before, after, regions as Region[]);
}

/** How the change of a step so far departs from its files and regions. `due` are the paths that it has to have changed. */
export async function planStrays(
  record: ChainRecord,
  step: PlannedStep,
  files: readonly ChangedFile[],
  due: readonly string[],
): Promise<Stray[]> {
  const own = new Set(pathsOf(step)), changed = new Set(files.map(({ path }) => path));
  const others = files.filter(({ path }) => !own.has(path) && !followsFrom(record, [...own], path));
  const strays = straysAmong(others, "but is not one of the step's files");
  for (const file of files.filter(({ path }) => own.has(path))) {
    const why = await regionFault(record.place.root, step, file);
    if (why) strays.push({ path: file.path, id: file.id, why });
  }
  const missing = due.filter((path) => !changed.has(path) && !COMMITTED_OUTPUT.test(path));
  return [...strays, ...missing.map((path) => ({ path, why: "is in the plan, but has not changed" }))];
}

/** Whether an edit is the business of whoever held the tree. Anyone may run a formatter, and so may a check. */
async function isInTurn(
  record: ChainRecord,
  step: PlannedStep,
  { role, to }: Turn,
  file: ChangedFile,
): Promise<boolean> {
  const { path } = file, { root } = record.place, isOwn = !!role && mayWrite(role, step).includes(path);
  const holdsBoth = step.tests.includes(path) && !isTestPath(path);
  if (isOwn && !holdsBoth || COMMITTED_OUTPUT.test(path)) return true;
  if (!role && record.runs.some(({ content, disturbed }) => content === to && disturbed?.includes(path))) return true;
  if (isOwn && role === "test writer") return await isInlineTestEdit(root, file);
  const [before, after] = await readBlobs(root, [file.oldId, file.id]);
  if (isOwn) return keepsInlineTests(before, after);
  return before !== undefined && after !== undefined && differsOnlyInLayout(path, before, after);
}

/** The step's files that are not as they were left by the last agent who had the right to change them. */
export async function roleStrays(record: ChainRecord, step: PlannedStep, turns: readonly Turn[]): Promise<Stray[]> {
  const own = new Set(pathsOf(step)), firstIds = new Map<string, string>();
  const trespasses = new Map<string, { oldId: string; source: string; stray: Stray }>();
  for (const turn of turns) {
    for (const file of (await editsBetween(record, turn.from, turn.to)).filter(({ path }) => own.has(path))) {
      const { path, id } = file, { role } = turn;
      // An edit is judged with the trespass before it, so that a harmless one does not clear that.
      const { oldId, source } = trespasses.get(path) ?? { oldId: file.oldId, source: turn.from.slice(0, 12) };
      const isUndone = firstIds.getOrInsert(path, oldId) === id && !role || id === oldId;
      if (isUndone || await isInTurn(record, step, turn, { ...file, oldId })) trespasses.delete(path);
      else {
        const by = role ? TRESPASSER[role] : "none of the step's agents";
        const [stray] = straysAmong([file], `by ${by} (undo just that with \`git restore --source=${source}\`)`);
        trespasses.set(path, { oldId, source, stray });
      }
    }
  }
  return [...trespasses.values()].map(({ stray }) => stray);
}
