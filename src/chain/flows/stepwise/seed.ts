// An exported plan, such as a wargame's, as the start of a chain. It passes every gate like any other.
import * as z from "zod";
import { messageOf, Refusal } from "../../../core/errors.ts";
import { parseInput } from "../../../core/input.ts";
import { oneLine } from "../../../core/text.ts";
import { claimSchema } from "../../crew/citations.ts";
import { type Action, awaiting, type Obligation, type Situation } from "../../obligations/obligation.ts";
import type { Opening } from "../definition.ts";
import { entryKind } from "../entries.ts";
import { readDocument } from "../../documents.ts";
import { draftSchema, taskSchema } from "./schema.ts";
import { takeSubmission } from "./submissions.ts";

const seedSchema = z.object({
  task: taskSchema,
  research: z.array(
    z.object({ area: z.string(), claims: z.array(claimSchema.extend({ grade: z.string().optional() })) }),
  ).default([]),
  plan: draftSchema.nullish(),
});

export type Seed = z.infer<typeof seedSchema> & { file: string };

const sowings = entryKind<{ file: string }>("the import of a plan");

export function readSeed({ worktree, folder }: Opening, file: string): Seed {
  const text = readDocument(worktree.root, folder, file, [".json"]);
  try {
    return { ...parseInput(seedSchema, JSON.parse(text), "an exported plan"), file };
  } catch (error) {
    throw new Refusal(`${oneLine(file)} is not a plan that Assay exported. ${messageOf(error)}`);
  }
}

export function sowing({ record }: Situation): Obligation[] {
  const { seed } = (record.started?.plan.details ?? {}) as { seed?: Seed };
  if (!seed || sowings.last(record)) return [];
  const act: Action = async (chain, setting) => {
    const notes = seed.research
      .map(({ area, claims }) => ({
        area,
        claims: claims.filter(({ grade }) => grade !== "unsupported").slice(0, 200),
      }))
      .filter(({ claims }) => claims.length > 0);
    await chain.append(sowings.fact({ file: seed.file }));
    return await takeSubmission(chain, setting, { task: seed.task, notes, plan: seed.plan ?? undefined }).catch(
      (error) => {
        if (!(error instanceof Refusal)) throw error;
        return `${
          oneLine(seed.file)
        } no longer fits the code. Start from it when you are asked for the plan. ${error.message}`;
      },
    );
  };
  return [{ id: "import", ...awaiting({ kind: "act", act }, `${oneLine(seed.file)} has not been read`) }];
}
