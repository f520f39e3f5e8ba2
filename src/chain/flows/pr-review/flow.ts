import * as z from "zod";
import { parseInput } from "../../../core/input.ts";
import { removeTree } from "../../../runner/files.ts";
import { met } from "../../obligations/obligation.ts";
import { opening, panel, reportOf } from "../../review/standalone.ts";
import type { Flow } from "../definition.ts";
import { locate, pullRequestName } from "./locate.ts";
import { publishing, takeWishes } from "./publishing.ts";
import { type Details, openPanel, readRequest, requests } from "./request.ts";

const detailsSchema = z.strictObject({ pr: pullRequestName, full: z.boolean().default(false) });

/** The panel on someone's pull request. Nothing of the request is run, and nothing in it chooses how it is reviewed. */
export const prReview: Flow = {
  aside: true,
  takes: takeWishes,

  async start({ details }, { worktree }) {
    const { pr, full } = parseInput(detailsSchema, details, "`details`");
    return { details: { ...await locate(worktree.root, pr), full } satisfies Details };
  },

  stages(situation) {
    const { record } = situation, request = requests.last(record);
    if (!request) return [[opening("request", "not read yet", readRequest)]];
    return [
      [{ id: "request", ...met(`${request.url} at ${request.commit.slice(0, 12)}`) }],
      [panel(situation, openPanel)],
      record.review.latest ? [publishing(situation)] : [],
    ];
  },

  async cleanUp({ review }) {
    const copy = review.latest?.subject?.root;
    if (copy) await removeTree(copy);
  },

  conclusion: ({ situation: { record } }) =>
    `${reportOf(record)}\nTell the user whether the review was published. Post nothing yourself.`.trim(),
};
