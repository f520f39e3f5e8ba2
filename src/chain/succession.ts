// When a chain's time is over: its work has been committed, or a new plan is about something else.
import { changedFiles } from "../git/diff.ts";
import { firstParents, hasObject } from "../git/history.ts";
import { isTrackerPath, sameWork } from "../git/tracker-files.ts";
import type { Chain } from "./chain.ts";
import type { FactOf } from "./facts.ts";
import type { Plan } from "./plan.ts";

/** Where a finished tree has been committed. An old commit with the same content does not count. */
export async function whereCommitted(
  chain: Chain,
  { tree, at }: FactOf<"concluded">,
): Promise<"here" | "elsewhere" | undefined> {
  const { root } = chain.place, base = chain.opened.base.commit;
  const recent = ["--branches", "--reflog", `--max-age=${Math.floor(at / 1000)}`, ...base ? [`^${base}`] : []];
  const [[head], since] = await Promise.all([firstParents(root, ["--max-count=1"]), firstParents(root, recent)]);
  if (await sameWork(root, head?.tree, tree)) return "here";
  for (const commit of since) if (await sameWork(root, commit.tree, tree)) return "elsewhere";
  // The person may well keep their own earlier edits out of the commit.
  const older = chain.inspections.findLast((inspection) => inspection.tree === tree)?.older ?? [];
  if (!head || head.id === base || older.length === 0) return undefined;
  return (await changedFiles(root, head.tree, tree)).every(({ path }) => older.includes(path) || isTrackerPath(path))
    ? "here"
    : undefined;
}

function marksOf({ title, suite, criteria }: Plan): string[] {
  return [title, ...criteria.flatMap(({ text, check }) => check && check !== suite ? [text, check] : [text])];
}

/** Whether two plans have no title, criterion or check in common. */
export function areUnrelated(one: Plan, other: Plan): boolean {
  return new Set(marksOf(one)).isDisjointFrom(new Set(marksOf(other)));
}

/** Whether a live chain is about other work than `plan`, so that its old base would drag that work into the review. */
export async function isLeftOver(chain: Chain, plan: Plan, session: string): Promise<boolean> {
  if (!await hasObject(chain.place.root, chain.opened.base.tree)) return true;
  const [head] = await firstParents(chain.place.root, ["--max-count=1"]);
  if (await sameWork(chain.place.root, head?.tree, chain.concluded?.tree)) return true;
  if (chain.owner?.session === session || chain.hasLiveOwner) return false;
  return chain.concluded !== undefined || areUnrelated(chain.plan, plan);
}
