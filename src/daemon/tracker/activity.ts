import { faultOf } from "../../chain/obligations/runs.ts";
import type { Worktree } from "../../git/worktree.ts";
import type { Activity } from "../../tracker/scene.ts";
import type { Services } from "../services.ts";

/** The features that are being worked on in any worktree of a repository, by key. */
export async function activityIn({ chains, tracking }: Services, worktree: Worktree): Promise<Map<string, Activity>> {
  const activity = new Map<string, Activity>();
  for (const { feature, chain, latest } of await tracking.goals.all(worktree)) {
    if (feature && !chain && !latest) activity.set(feature, {});
  }
  for (const chain of chains.allLive()) {
    const { feature } = chain.plan;
    if (!feature || chain.opened.aside || !chain.hasWorktree || chain.worktree.commonDir !== worktree.commonDir) {
      continue;
    }
    const runs = Map.groupBy(chain.runs.filter(({ where }) => where === "worktree"), ({ command }) => command);
    const results = [...runs.values()].map((own) => own.at(-1)!.result);
    activity.set(feature, { chain: chain.id, failing: results.some((result) => result && faultOf(result)) });
  }
  return activity;
}
