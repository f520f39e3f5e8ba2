// Work capture: the goal that was agreed on each branch, and the commits that become its versions.
import type { Chain } from "../../chain/chain.ts";
import { isToolOutput } from "../../core/file-kinds.ts";
import { oneLine } from "../../core/text.ts";
import { committedSince, containsBranch, firstParents, treeOf } from "../../git/history.ts";
import { gitFields } from "../../git/run.ts";
import { FILE_CLOCK_TICK_MS, readStatus } from "../../git/snapshot.ts";
import { isTrackerPath } from "../../git/tracker-files.ts";
import { currentBranch, headCommit, type Worktree } from "../../git/worktree.ts";
import type { Shelf } from "../../tracker/shelf.ts";
import type { Survey } from "../../tracker/survey.ts";
import { pageHint } from "../page/link.ts";
import type { Services } from "../services.ts";

export interface Goal {
  id: string;
  title: string;
  criteria: string[];
  feature?: string;
  chain?: string;
  session?: string;
  /** HEAD when it was agreed. */
  base?: string;
  at: number;
  /** The last commit that was looked at. */
  seen?: string;
  latest?: { number: number; commit: string; announced?: boolean };
}

export const subjectOf = ({ id, feature }: Goal): string => feature ?? id;

/** The page's path for accepting a feature's or a goal's versions. */
export function acceptancePath({ root }: Worktree, subject: string, isFeature: boolean): string {
  return `/features/${isFeature ? "" : "work/"}${subject}?project=${encodeURIComponent(root)}`;
}

/** An untracked file that was there before the goal, or that a run made, is no part of the work. */
async function isClean(worktree: Worktree, { at }: Goal, chain?: Chain): Promise<boolean> {
  const [{ untracked }, changed] = await Promise.all([
    readStatus(worktree),
    gitFields(worktree.root, ["diff", "-z", "--name-only", "--ignore-submodules=untracked", "HEAD", "--"]),
  ]);
  const added = untracked.filter(({ path, changedAt }) =>
    changedAt > at - FILE_CLOCK_TICK_MS && !isToolOutput(path) && !chain?.outputs.has(path)
  );
  return [...changed, ...added.map(({ path }) => path)].every(isTrackerPath);
}

export class Goals {
  constructor(private readonly services: Services) {}

  async all(worktree: Worktree): Promise<Goal[]> {
    return [...(await this.shelf(worktree).all()).values()];
  }

  /** Work often moves to a new branch after it was agreed, so a goal belongs to the worktree, and names its branch. */
  async current(worktree: Worktree): Promise<Goal | undefined> {
    const shelf = this.shelf(worktree), here = await this.slot(worktree), own = await shelf.get(here);
    if (own) return own;
    const waiting = [...await shelf.all()].filter(([slot, { latest }]) =>
      slot.startsWith(`${worktree.root}\n`) && !latest
    );
    const [slot, goal] = waiting.sort(([, one], [, other]) => other.at - one.at)[0] ?? [];
    if (!goal || !await containsBranch(worktree.root, slot.split("\n").at(-1)!)) return undefined;
    if ((await committedSince(worktree.root, goal.base, goal.at)).length === 0) return undefined;
    await shelf.put([here, goal]);
    await shelf.remove([slot]);
    return goal;
  }

  /** Agreeing on the same goal again changes its terms, and keeps its versions. */
  async set(survey: Survey, agreed: Omit<Goal, "id" | "at">, at = Date.now()): Promise<Goal> {
    const { worktree } = survey, old = await this.current(worktree);
    const isSame = old && (agreed.chain ? old.chain === agreed.chain : old.title === agreed.title && !old.chain);
    if (!isSame) await this.capture(survey);
    const goal = isSame && old.feature === agreed.feature
      ? { ...old, ...agreed, base: old.base }
      : { ...agreed, id: `goal.${crypto.randomUUID().slice(0, 8)}`, at };
    await this.shelf(worktree).put([await this.slot(worktree), goal]);
    return goal;
  }

  async setFromChain(survey: Survey, { id, plan, opened, owner }: Chain): Promise<void> {
    const { title, feature } = plan, criteria = plan.criteria.map(({ text }) => text);
    const goal = { title, criteria, feature, chain: id, session: owner?.session, base: opened.base.commit };
    await this.set(survey, goal, opened.sessionStartedAt);
  }

  async close(worktree: Worktree): Promise<void> {
    await this.shelf(worktree).remove([await this.slot(worktree)]);
  }

  /** Makes HEAD a version of the goal, if it is clean, new, and part of that work. */
  async capture(survey: Survey, session?: string): Promise<void> {
    const { worktree } = survey, { root } = worktree, goal = await this.current(worktree);
    const [head] = goal ? await firstParents(root, ["--max-count=1"]) : [];
    if (!goal || !head || [goal.base, goal.seen].includes(head.id)) return;
    const chain = goal.chain ? await this.services.chains.byId(goal.chain) : undefined;
    if (chain?.ended?.how === "abandoned") return await this.close(worktree);
    if (!await isClean(worktree, goal, chain)) return;
    const subject = subjectOf(goal), content = await survey.content(head.tree);
    const { addRecord, deliveredBy, versionsOf } = await import("./workings.ts");
    const versions = versionsOf((await survey.records()).get(subject) ?? []), slot = await this.slot(worktree);
    const isKnown = versions.some((version) => version.content === content) ||
      content === await survey.content(await treeOf(root, goal.base));
    const isDone = goal.latest && (chain ? chain.ended : versions.at(-1)?.accepted);
    // A feature's files say what belongs to it. Without them, all that the goal's own session commits does.
    const isFollowUp = session !== undefined && session === goal.session && !(chain && goal.feature);
    const paths = isKnown ? [] : await committedSince(root, goal.seen ?? goal.base, goal.at);
    const changed = deliveredBy({ paths, versions, ofChain: !!chain, isOpen: !isDone || isFollowUp });
    if (changed) {
      const { id, title, criteria } = goal, commit = head.id;
      await addRecord(root, { type: "version", subject, goal: { id, title, criteria }, commit, content, changed });
      goal.latest = { number: versions.length + 1, commit };
    }
    // The goal's own session may yet claim a commit that a look at the board passed over.
    if (changed || isKnown || session) await this.shelf(worktree).put([slot, { ...goal, seen: head.id }]);
  }

  /** Tells the person of each version once. */
  async announce(survey: Survey): Promise<string | undefined> {
    const { worktree } = survey, goal = await this.current(worktree), latest = goal?.latest;
    if (!goal || !latest || latest.announced || latest.commit !== await headCommit(worktree)) return undefined;
    await this.shelf(worktree).put([await this.slot(worktree), { ...goal, latest: { ...latest, announced: true } }]);
    const subject = subjectOf(goal);
    const { versionsOf } = await import("./workings.ts");
    if (versionsOf((await survey.records()).get(subject) ?? [])[latest.number - 1]?.accepted) return undefined;
    const link = pageHint(this.services.home, acceptancePath(worktree, subject, !!goal.feature));
    return `Assay: version ${latest.number} of "${oneLine(goal.title, 60)}" waits for you. To accept it, run ` +
      `\`assay ${goal.feature ? "feature" : "goal"} accept ${subject} v${latest.number}\`, or open ${link}.`;
  }

  private shelf({ commonDir }: Worktree): Shelf<Goal> {
    return this.services.tracking.shelf(commonDir, "goal");
  }

  private async slot(worktree: Worktree): Promise<string> {
    return `${worktree.root}\n${await currentBranch(worktree)}`;
  }
}
