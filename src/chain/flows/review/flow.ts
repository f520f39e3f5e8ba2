import * as z from "zod";
import { Refusal } from "../../../core/errors.ts";
import { parseInput } from "../../../core/input.ts";
import { treeOf } from "../../../git/history.ts";
import { readStatus, TreeWriter } from "../../../git/snapshot.ts";
import type { Chain } from "../../chain.ts";
import { type Action, callDecide } from "../../obligations/obligation.ts";
import { openOnDiff, panel, relayedRequest, reportOf, summary } from "../../review/standalone.ts";
import type { Flow } from "../definition.ts";
import { startOfWork } from "./base.ts";

const detailsSchema = z.strictObject({
  base: z.string().trim().max(200).optional(),
  full: z.boolean().default(false),
  untracked: z.boolean().default(true),
});

const NO_PLAN = "There is no plan and no criterion, and Assay has run nothing. Work out from the diff and the code " +
  "around it what the change is meant to do, and judge it against that.";

const open: Action = async (chain, { config }) => {
  const from = chain.opened.base.tree, { tree } = await chain.snapshot();
  const subject = { trusted: from, context: [["What is under review", NO_PLAN] as const, relayedRequest(chain)] };
  return await openOnDiff(chain, { from, tree, subject }, config, (chain.plan.details as { full: boolean }).full);
};

const isStale = async (chain: Chain): Promise<boolean> =>
  !!chain.review.latest && chain.review.latest.tree !== (await chain.snapshot()).tree;

/** The panel on the current diff, with no plan. */
export const review: Flow = {
  aside: true,

  async start({ details }, { worktree }) {
    const { base, full, untracked } = parseInput(detailsSchema, details, "`details`");
    const commit = await startOfWork(worktree, base), tree = await treeOf(worktree.root, commit);
    const status = await readStatus(worktree);
    if (!(untracked && status.untracked.length > 0) && await new TreeWriter().write(worktree, status, []) === tree) {
      throw new Refusal(
        `Nothing differs from ${commit?.slice(0, 12) ?? "the empty tree"}, so there is nothing to review. ` +
          'For committed work, give "details":{"base":"HEAD~1"} or another base.',
      );
    }
    return { base: { commit, tree }, withUntracked: untracked, details: { full } };
  },

  stages: (situation) => [[panel(situation, open)], [summary(situation, isStale)]],

  refuseEdit: ({ review }, { path }) =>
    review.working.length > 0
      ? `reviewers are reading the worktree, so ${path} has to wait. Call \`next\` once they have finished, or ${
        callDecide("abandon")
      }.`
      : undefined,

  conclusion: ({ situation: { record } }) =>
    `${reportOf(record)}\nTell the user each finding that stands, worst first. Fix nothing unless they ask.`.trim(),
};
