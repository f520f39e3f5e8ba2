import { readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import * as z from "zod";
import { digest } from "../../../core/digest.ts";
import { UsageError } from "../../../core/errors.ts";
import { entryAt, realPath } from "../../../core/files.ts";
import { parseInput } from "../../../core/input.ts";
import { isWithin } from "../../../core/paths.ts";
import { count, oneLine } from "../../../core/text.ts";
import type { Plan } from "../../plan.ts";
import type { ChainRecord } from "../../record.ts";
import type { Opening, Prepared } from "../definition.ts";

const MAX_REFERENCE_BYTES = 16 << 20;

const path = z.string().trim().min(1).max(300);

const detailsSchema = z.strictObject({
  artifact: z.array(path).min(1).max(20),
  references: z.array(path).max(20).default([]),
  rounds: z.number().int().min(1).max(20).default(4),
});

/** What the person's yes freezes, besides the criteria. */
export interface Charter {
  /** Globs for all that may change. */
  artifact: string[];
  /** What the artifact is compared with: digests by path. */
  references: Record<string, string>;
  rounds: number;
}

/** A criterion that no command checks, by its number in the plan. */
export interface BarItem {
  number: number;
  text: string;
}

export const charterOf = ({ plan }: ChainRecord): Charter => plan.details as Charter;

export const barOf = ({ criteria }: Plan): BarItem[] =>
  criteria.flatMap(({ text, check }, index) => check ? [] : [{ number: index + 1, text }]);

/** Verdicts count only against the bar that they were given on. */
export const seriesOf = (plan: Plan): string =>
  digest(JSON.stringify([barOf(plan), (plan.details as Charter).references])).slice(0, 12);

/** The digest of a file in the worktree; undefined if it is not one, or too large. */
export function fingerprint(root: string, path: string): string | undefined {
  const file = realPath(resolve(root, path)), entry = entryAt(file);
  const readable = isWithin(file, root) && entry?.isFile() && entry.size <= MAX_REFERENCE_BYTES;
  return readable ? digest(readFileSync(file, "latin1")).slice(0, 16) : undefined;
}

function freeze(given: readonly string[], root: string): Charter["references"] {
  return Object.fromEntries(given.map((path) => {
    const print = fingerprint(root, path);
    if (print) return [relative(root, realPath(resolve(root, path))), print];
    throw new UsageError(`The reference ${oneLine(path)} is not a file of up to 16 MB in ${root}. Copy it there.`);
  }));
}

export function prepareCharter(plan: Plan, { worktree: { root }, live }: Opening): Prepared {
  const before = live?.plan.flow === "gauntlet" ? live : undefined;
  const kept = before && { ...charterOf(before), references: Object.keys(charterOf(before).references) };
  const given = parseInput(detailsSchema, plan.details ?? kept ?? {}, "`details`");
  if (barOf(plan).length === 0) {
    throw new UsageError("A gauntlet needs a bar: at least one criterion without a `check`, for the critics to judge.");
  }
  const artifact = given.artifact.map((glob) => isWithin(glob, root) ? glob.slice(root.length) : glob);
  const details: Charter = { artifact, references: freeze(given.references, root), rounds: given.rounds };
  const references = Object.keys(details.references);
  const notes = [
    before && seriesOf(before.plan) !== seriesOf({ ...plan, details }) && "Changes the frozen bar.",
    `May change only ${oneLine(artifact.join(", "))}.`,
    references.length > 0 && `Compared with ${oneLine(references.join(", "))}.`,
    `Up to ${count(details.rounds, "round")}. Changed code is then reviewed too.`,
  ];
  return { details, judgedBy: "critics", notes: notes.filter((note) => typeof note === "string") };
}
