// Before any work: what would stop the delivery is found out while the person is still there.
import { Refusal } from "../../../core/errors.ts";
import { connectForge } from "../../../forge/connect.ts";
import { repositoryOf } from "../../../forge/remotes.ts";
import { git, gitLine } from "../../../git/run.ts";
import { withoutHooks } from "../../../git/settings.ts";
import type { Advancing } from "../../advance.ts";
import type { ChainRecord } from "../../record.ts";
import { met, type Obligation, type Situation } from "../../obligations/obligation.ts";
import { attempt, Blocked, isCurrent } from "./attempt.ts";
import { findPullRequest } from "./pull-request.ts";
import { routeOf } from "./route.ts";
import { readTemplate, templates } from "./template.ts";

/** The local idea of the default branch, on which the approval rested, may be out of date. */
export async function refuseDefaultBranch(record: ChainRecord, setting: Advancing): Promise<void> {
  const { source, branch } = routeOf(record.plan);
  if (await connectForge(source, setting).defaultBranch() !== branch) return;
  throw new Blocked(`${branch} is the default branch of ${source.path}, to which autopilot never pushes.`, {
    fix: "Amend the `plan` with another `branch` in its `details`.",
  });
}

/** The person approved a repository, not whatever the remote's name comes to stand for. */
export async function refuseOtherRemote({ place, plan }: ChainRecord): Promise<void> {
  const { remote, source } = routeOf(plan), { host, path } = await repositoryOf(place.root, remote, "push");
  if (host === source.host && path === source.path) return;
  throw new Blocked(`${remote} is now ${host}/${path}, but the plan was approved for ${source.host}/${source.path}.`, {
    fix: "Amend the `plan`, so that the user sees where the work goes.",
  });
}

export function forgeReached(situation: Situation): Obligation {
  const { record } = situation, { target } = routeOf(record.plan);
  if (isCurrent(situation, templates.last(record))) return { id: "forge", ...met(`logged in to ${target.host}`) };
  return attempt(situation, "forge", `${target.host} has not been asked yet`, async (chain, setting) => {
    await refuseDefaultBranch(chain, setting);
    // A request that exists keeps the description that it has.
    const text = !await findPullRequest(chain, connectForge(target, setting)) &&
      await readTemplate(chain.place.root, chain.opened.base.tree, target.kind);
    await chain.append(templates.fact({ text: text || "" }));
  });
}

export function onBranch(situation: Situation): Obligation {
  const { branch } = routeOf(situation.record.plan);
  if (situation.record.place.branch === branch) return { id: "branch", ...met(`working on ${branch}`) };
  return attempt(situation, "branch", `not on ${branch}`, async (chain, { chains }) => {
    const { worktree } = chain, { root } = worktree;
    if (await gitLine(root, ["branch", "--list", "--", branch])) {
      throw new Blocked(`The plan delivers the branch ${branch}, which is not checked out.`, {
        fix: "Switch to it, or amend the `plan` with this `branch` in its `details`. Then call `next`.",
      });
    }
    if (!await chains.isCheckedOut(chain)) throw new Refusal(`${chain.place.branch} is no longer checked out.`);
    await git(root, ["switch", "--quiet", "--no-track", "--create", branch], { env: withoutHooks() });
    await chains.transfer(chain, { owner: chain.owner, worktree });
    return `Assay has made the branch ${branch}. Do not commit or push: Assay does both once the change is proven.`;
  });
}
