// The obligations by which the daemon itself commits and pushes a proven tree.
import type { Advancing } from "../../advance.ts";
import type { Chain } from "../../chain.ts";
import { type Action, met, type Obligation, type Situation } from "../../obligations/obligation.ts";
import { entryKind } from "../entries.ts";
import { attempt, untilWaived } from "./attempt.ts";
import { commitTree, type Destination, pushCommit } from "./git-steps.ts";
import { proofOf, publishReceipt } from "./proof.ts";

export interface Publication extends Destination {
  /** Of a commit that the daemon makes. By default, the plan's title. */
  readonly message?: string;
  /** Throws a Refusal if the branch must not be pushed now. */
  beforePush?(chain: Chain, setting: Advancing): Promise<void>;
}

const commits = entryKind<{ tree: string; commit: string }>("committed");
const pushes = entryKind<{ tree: string; commit: string } & Destination>("pushed");

export const shortId = (commit: string): string => commit.slice(0, 12);

/** The commit that was pushed last, if it has this tree. */
export function pushedCommit({ record, tree }: Situation, to?: Destination): string | undefined {
  const push = pushes.last(record), there = !to || push?.remote === to.remote && push.branch === to.branch;
  return push?.tree === tree && there ? push.commit : undefined;
}

async function commit(chain: Chain, setting: Advancing, tree: string, { message }: Publication): Promise<string> {
  const commit = await commitTree(chain, setting, tree, message ?? chain.plan.title);
  await chain.append(commits.fact({ tree, commit }));
  return commit;
}

/** Pushes HEAD, which may since have become another commit of the same tree, and then the receipt. */
export async function push(chain: Chain, setting: Advancing, tree: string, to: Publication): Promise<string | void> {
  await to.beforePush?.(chain, setting);
  const receipt = await proofOf(chain, setting, tree), head = await commit(chain, setting, tree, to);
  await pushCommit(chain, setting, head, to);
  const remark = await publishReceipt(chain, setting, receipt, to.remote);
  await chain.append(pushes.fact({ tree, commit: head, remote: to.remote, branch: to.branch }));
  return remark;
}

export function commitAndPush(situation: Situation, to: Publication): Obligation[] {
  const { record, tree } = situation, made = commits.last(record), pushed = pushedCommit(situation, to);
  const committing: Action = async (chain, setting) => void await commit(chain, setting, tree, to);
  const pushing: Action = (chain, setting) => push(chain, setting, tree, to);
  return [
    made?.tree === tree
      ? { id: "commit", ...met(`${shortId(made.commit)} has exactly this tree`) }
      : attempt(situation, "commit", "Assay commits this tree once it is proven", committing),
    pushed
      ? { id: "push", ...met(`${shortId(pushed)} is on ${to.remote} ${to.branch}`) }
      : attempt(situation, "push", `not pushed to ${to.remote} ${to.branch}`, pushing),
  ];
}

/** They go after the stages that prove the tree. */
export function publishStages(situation: Situation, to: Publication): Obligation[][] {
  return untilWaived(situation, commitAndPush(situation, to));
}
