import * as z from "zod";
import { Refusal } from "../../../core/errors.ts";
import { findDefined } from "../../../tracker/changes.ts";
import { releaseChecklist } from "../../../tracker/checklist.ts";
import { plainText } from "../../../tracker/keys.ts";
import {
  renderChecklist,
  renderFeature,
  renderFeatures,
  renderJourney,
  renderJourneys,
  renderProduct,
  withProblems,
} from "../../../tracker/render.ts";
import { plainWord } from "../../../tracker/schema.ts";
import { PRIORITIES, STATUSES } from "../../../tracker/vocabulary.ts";
import { type Operation, operation } from "../../operation.ts";
import { boardOf, featureOn, nameSchema, trackedWorktree } from "./place.ts";

const NO_FEATURES = 'No feature is tracked here. Add one: assay feature add "TITLE"';

const features = operation({
  name: "features",
  callers: ["person", "main"],
  input: z.object({
    status: z.string().transform(plainWord).pipe(z.enum(STATUSES.map(plainWord))).optional(),
    component: nameSchema.optional(),
    tier: nameSchema.optional(),
  }),
  async run({ status, ...groups }, context) {
    const board = await boardOf(context), { problems } = board;
    const listed = board.features.filter((feature) =>
      (!status || plainWord(feature.status) === status) &&
      (["component", "tier"] as const).every((field) =>
        !groups[field] || plainText(feature[field] ?? "") === plainText(groups[field])
      )
    ).sort((one, other) => PRIORITIES.indexOf(other.priority) - PRIORITIES.indexOf(one.priority));
    const rows = listed.map(({ key, title, status, priority, health, accepted, component, tier, parent }) => (
      { key, title, status, priority, health, accepted, component, tier, parent }
    ));
    const text = listed.length > 0
      ? renderFeatures(listed)
      : board.features.length > 0
      ? "No feature matches."
      : NO_FEATURES;
    return { data: { features: rows, problems }, text: withProblems(text, problems), failed: problems.length > 0 };
  },
});

const feature = operation({
  name: "feature",
  callers: ["person", "main"],
  input: z.object({ feature: nameSchema }),
  async run({ feature: name }, context) {
    const board = await boardOf(context), found = featureOn(board, name), release = releaseChecklist(board, found);
    return { data: { ...found, release }, text: renderFeature(found, release) };
  },
});

const journeys = operation({
  name: "journeys",
  callers: ["person", "main"],
  input: z.object({ journey: nameSchema.optional() }),
  async run({ journey: name }, context) {
    const board = await boardOf(context), { journeys, problems } = board;
    const one = name && findDefined(journeys, name, "journey", board);
    if (one) {
      return {
        data: one,
        text: withProblems(renderJourney(one), problems.filter(({ file }) => file === one.file)),
      };
    }
    const text = journeys.length > 0
      ? renderJourneys(journeys)
      : 'No journey yet. Add one: assay journey add "TITLE" --step KEY';
    return { data: { journeys, problems }, text: withProblems(text, problems), failed: problems.length > 0 };
  },
});

const product = operation({
  name: "product",
  callers: ["person", "main"],
  input: z.object({}),
  async run(_, context) {
    const board = await boardOf(context), { product, problems } = board;
    return {
      data: { ...product, problems },
      text: withProblems(renderProduct(board), problems),
      failed: problems.length > 0,
    };
  },
});

const releaseCheck = operation({
  name: "release-check",
  callers: ["person"],
  input: z.object({ feature: nameSchema.optional() }),
  async run({ feature: name }, context) {
    // The command has fetched already, or was told not to.
    const board = await context.services.tracking.board(trackedWorktree(context));
    const data = releaseChecklist(board, name ? featureOn(board, name) : undefined);
    if (data.items.length + data.skipped.length === 0) throw new Refusal(NO_FEATURES);
    return { data, text: renderChecklist(data), failed: !data.ready };
  },
});

export const READING: Operation[] = [features, feature, journeys, product, releaseCheck];
