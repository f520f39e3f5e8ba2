import type { Chain } from "../../../chain/chain.ts";
import { flowOf } from "../../../chain/flows/index.ts";
import type { Worktree } from "../../../git/worktree.ts";
import type { Services } from "../../services.ts";

/** What a new chain finds on its branch: the latest chain that changes code, and unfinished asides. */
export async function chainsAt(worktree: Worktree, { chains }: Services): Promise<{ latest?: Chain; asides: Chain[] }> {
  const latest = await chains.current(worktree, { asides: false }), asides: Chain[] = [];
  if (latest) await chains.settle(latest);
  for (const chain of chains.live(worktree.root)) {
    if (flowOf(chain.plan).aside && await chains.isCheckedOut(chain)) asides.push(chain);
  }
  return { latest, asides };
}

/** The session works on the chain in this turn, so its Stop is held. */
export async function beginWork(chain: Chain, session: string, { chainHooks }: Services): Promise<void> {
  await chainHooks.ownership.adopt(chain, session);
  await chain.setInTurn(true);
  chainHooks.turns.engage(chain);
}
