// The model's statements about the code. The daemon looks up each quote before anything rests on it.
import * as z from "zod";
import { type Claim, claimSchema, doubtsAbout, gradeClaims, isSupported } from "../../../chain/crew/citations.ts";
import { Refusal, UsageError } from "../../../core/errors.ts";
import { entryAt } from "../../../core/files.ts";
import { count, oneLine, someOf } from "../../../core/text.ts";
import { redactAll } from "../../../secrets/redact.ts";
import { plainText } from "../../../tracker/keys.ts";
import { kindOf } from "../../../tracker/links.ts";
import { linkSchema } from "../../../tracker/schema.ts";
import { type CallContext, type Operation, operation } from "../../operation.ts";
import { featureOn, nameSchema, trackedWorktree } from "./place.ts";
import { writeChanges } from "./writing.ts";

/** A word or a bracket occurs in any file, and so shows nothing. */
const SHORTEST_QUOTE = 8;

interface Candidate {
  number: number;
  title: string;
  description?: string;
  sources: string[];
  tests: string[];
  docs: string[];
  /** How many of its citations hold. */
  grade: string;
}

async function grade(root: string, tree: string, claims: Claim[]) {
  const graded = await gradeClaims({ place: { root, branch: "" }, folder: "" }, tree, claims);
  return graded.map((claim) =>
    claim.quote.replace(/\s/g, "").length < SHORTEST_QUOTE ? { ...claim, grade: "unsupported" as const } : claim
  );
}

const candidates = (context: CallContext) =>
  context.services.tracking.shelf<Candidate[]>(trackedWorktree(context).root, "candidates");

const candidateLine = ({ number, title, sources, grade }: Candidate): string =>
  `${number}. ${oneLine(title, 80)} (${oneLine(someOf(sources, 3))}; ${grade})`;

const scan = operation({
  name: "ghost-scan",
  callers: ["main"],
  input: z.object({
    candidates: z.array(z.object({
      title: nameSchema,
      description: z.string().trim().max(2000).optional(),
      claims: z.array(claimSchema).min(1).max(30),
    })).min(1).max(100),
  }),
  async run(input, context) {
    const worktree = trackedWorktree(context), kept: Candidate[] = [], dropped: string[] = [];
    const { board, scene: { head } } = await context.services.tracking.withBoard(worktree, (view) => view);
    if (!head) throw new Refusal("This repository has no commit, so nothing has shipped.");
    const titles = new Set(board.features.map(({ title }) => plainText(title)));
    for (const { title, description, claims } of input.candidates) {
      const graded = await grade(worktree.root, head.listing.tree, claims), held = graded.filter(isSupported);
      const paths = [...new Set(held.map(({ path }) => path))].filter((path) => head.listing.blobOf(path));
      const { sources = [], tests = [], docs = [] } = Object.groupBy(paths, kindOf);
      if (titles.has(plainText(title))) dropped.push(`"${oneLine(title)}" is tracked or listed already.`);
      else if (sources.length === 0) dropped.push(`"${oneLine(title)}" quotes no committed source file.`);
      else {
        const grade = `${held.length} of ${count(graded.length, "citation")} found`;
        kept.push({ ...redactAll({ title, description }), number: kept.length + 1, sources, tests, docs, grade });
        titles.add(plainText(title));
      }
    }
    await candidates(context).put(["", kept]);
    const next = kept.length > 0
      ? "Show the user this list, and ask which to keep. Nothing is tracked yet."
      : "None is left.";
    const text = [...kept.map(candidateLine), ...dropped.map((why) => `Dropped: ${why}`), next].join("\n");
    return { data: { candidates: kept, dropped }, text };
  },
});

async function picked(numbers: number[], context: CallContext): Promise<{ chosen: Candidate[]; rest: Candidate[] }> {
  const all = await candidates(context).get() ?? [],
    unknown = numbers.find((one) => !all.some(({ number }) => number === one));
  if (unknown !== undefined) {
    throw new UsageError(`There is no candidate ${unknown}. \`assay feature pick\` lists them.`);
  }
  const { chosen = [], rest = [] } = Object.groupBy(all, ({ number }) => numbers.includes(number) ? "chosen" : "rest");
  return { chosen, rest };
}

const pick = operation({
  name: "ghost-pick",
  callers: ["main", "person"],
  input: z.object({ numbers: z.array(z.coerce.number().int()).max(100).default([]) }),
  async question({ numbers }, context) {
    const { chosen } = await picked(numbers, context),
      head = `Assay: Track ${count(chosen.length, "feature")} found in the code?`;
    return chosen.length > 0 ? [head, ...chosen.map(candidateLine)].join("\n") : undefined;
  },
  async run({ numbers }, context) {
    const { chosen, rest } = await picked(numbers, context);
    if (chosen.length === 0) {
      return {
        data: { candidates: rest },
        text: rest.map(candidateLine).join("\n") || "No candidates. Run /assay:ghost-scan.",
      };
    }
    const features = chosen.map(({ number: _, grade: __, ...fields }) => ({ ...fields, discovered: true }));
    const outcome = await writeChanges({ features, journeys: [] }, context);
    await candidates(context).put(["", rest]);
    return outcome;
  },
});

const document = operation({
  name: "document",
  callers: ["main"],
  input: z.object({ feature: nameSchema, path: linkSchema, claims: z.array(claimSchema).min(1).max(100) }),
  async run({ feature: name, path, claims }, context) {
    const worktree = trackedWorktree(context), { root } = worktree;
    const { board, scene } = await context.services.tracking.withBoard(worktree, (view) => view);
    const { key, files: { sources, tests } } = featureOn(board, name), entry = entryAt(`${root}/${path}`);
    if (!entry?.isFile() || entry.size === 0) throw new Refusal(`Write ${oneLine(path)} first.`);
    if ([...sources, ...tests].includes(path)) throw new Refusal(`${oneLine(path)} is code of ${key}, not a doc.`);
    const graded = await grade(root, scene.now.tree, claims), doubts = doubtsAbout(graded);
    if (doubts) {
      throw new Refusal(
        `${doubts}\nCorrect the quotes, or take those statements out of the doc. It is not linked yet.`,
      );
    }
    if (!graded.some((claim) => sources.includes(claim.path))) {
      throw new Refusal(
        `No claim quotes a source of ${key}. Its sources: ${oneLine(someOf(sources, 10)) || "none are linked"}.`,
      );
    }
    await writeChanges({ features: [{ edit: key, add: { docs: [path] } }], journeys: [] }, context);
    return {
      data: { key, path },
      text: `${count(graded.length, "quote holds", "quotes hold")}. ${oneLine(path)} is a doc of ${key}.`,
    };
  },
});

export const GROUNDING: Operation[] = [scan, pick, document];
