import type { Chain } from "../../../chain/chain.ts";
import type { Beginning } from "../../../chain/chains.ts";
import { flowOf } from "../../../chain/flows/index.ts";
import { inheritFindings } from "../../../chain/review/inheritance.ts";
import type { Worktree } from "../../../git/worktree.ts";
import type { CallContext } from "../../operation.ts";
import type { Services } from "../../services.ts";

/**
 * What a new chain finds on its branch: the latest chain that changes code, and the unfinished asides that give way
 * to it. Those of another running session do not.
 */
export async function chainsAt(
  worktree: Worktree,
  { services: { chains, chainHooks }, caller }: CallContext,
): Promise<{ latest?: Chain; asides: Chain[] }> {
  const latest = await chains.current(worktree, { asides: false }), asides: Chain[] = [];
  if (latest) await chains.settle(latest);
  for (const chain of chains.live(worktree.root)) {
    const givesWay = flowOf(chain.plan).aside && chainHooks.ownership.mayAdopt(chain, caller!.sessionId);
    if (givesWay && await chains.isCheckedOut(chain)) asides.push(chain);
  }
  return { latest, asides };
}

/** Opens a chain for the caller. The findings that stood against `previous` go on standing against its work. */
export async function openChain(
  worktree: Worktree,
  { previous, withUntracked, ...beginning }: Pick<Beginning, "first" | "base"> & {
    previous?: Chain;
    withUntracked?: boolean;
  },
  { services: { arrivals, chains, chainHooks }, caller }: CallContext,
): Promise<Chain> {
  const session = caller!.sessionId, arrival = await arrivals.of(session, worktree);
  const chain = await chains.open(worktree, {
    ...beginning,
    arrival: withUntracked ? { at: 0 } : arrival,
    owner: { session, pid: arrival.pid },
    prompts: chainHooks.prompts.take(session),
  });
  if (previous) await inheritFindings(chain, previous);
  return chain;
}

/** The session works on the chain in this turn, so its Stop is held. */
export async function beginWork(chain: Chain, session: string, { chainHooks }: Services): Promise<void> {
  await chainHooks.ownership.adopt(chain, session);
  await chain.setInTurn(true);
  chainHooks.turns.engage(chain);
}
