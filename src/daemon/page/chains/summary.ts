import type { Chain } from "../../../chain/chain.ts";
import type { Standing } from "../../../chain/chains.ts";
import { messageOf } from "../../../core/errors.ts";
import { projectName } from "../projects.ts";
import { Recent } from "../recent.ts";
import type { Visit } from "../visit.ts";

/** A list looks at the files of this many chains before it is shown. The others catch up a moment later. */
const FRESH_IN_A_LIST = 4;

export interface ChainSummary {
  chain: Chain;
  standing: Standing;
  project: string;
  /** Why its files cannot be looked at. It is shown as it last stood. */
  parked?: string;
}

const latest = new Recent<ChainSummary>();

async function look({ services: { chains } }: Visit, chain: Chain): Promise<ChainSummary> {
  const project = projectName(chain.place.root);
  const asLastSeen = (parked?: string) => ({ chain, project, standing: chains.lastSeen(chain), parked });
  try {
    if (chain.ended) {
      const revivable = chain.ended.how === "out-of-rounds";
      const replaced = revivable && (!chain.hasWorktree || await chains.current(chain.worktree) !== chain);
      return asLastSeen(replaced ? "Work has moved on from this chain." : undefined);
    }
    // Looking is no verdict: that is for `next` and the end of a turn.
    if (await chains.isCheckedOut(chain)) {
      return { chain, project, standing: await chains.assess(chain, { conclude: false }) };
    }
    await chains.settle(chain);
    if (chain.ended) return asLastSeen();
    return asLastSeen(
      chain.hasWorktree ? `Its branch, ${chain.place.branch}, is not checked out.` : "Its worktree is gone.",
    );
  } catch (error) {
    return asLastSeen(`Its worktree cannot be read: ${messageOf(error)}`);
  }
}

/** Where a chain stands. Unless it has to be `fresh`, an edit to its files may take some seconds to show. */
export function summaryOf(visit: Visit, chain: Chain, fresh = !visit.polling): Promise<ChainSummary> {
  return latest.get(chain.id, { fresh, basis: chain.history.length }, () => look(visit, chain));
}

/** The chains that have not ended, the latest active first. */
export async function liveChains(visit: Visit): Promise<ChainSummary[]> {
  const chains = visit.services.chains.allLive().sort((a, b) => b.lastFactAt - a.lastFactAt);
  return await Promise.all(chains.map((chain, at) => summaryOf(visit, chain, !visit.polling && at < FRESH_IN_A_LIST)));
}

export async function endedChains(visit: Visit, limit: number, offset = 0): Promise<ChainSummary[]> {
  const { store, chains } = visit.services;
  const rows = await store.selectFrom("chains").select("id").where("live", "=", 0).orderBy("opened_at", "desc")
    .limit(limit).offset(offset).execute();
  return await Promise.all(rows.map(async ({ id }) => summaryOf(visit, (await chains.byId(id))!, false)));
}
