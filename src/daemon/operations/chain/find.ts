import { realpathSync } from "node:fs";
import { relative } from "node:path";
import type { Chain } from "../../../chain/chain.ts";
import { Refusal } from "../../../core/errors.ts";
import { oneLine } from "../../../core/text.ts";
import { findWorktree, type Worktree } from "../../../git/worktree.ts";
import type { CallContext } from "../../operation.ts";

export function worktreeOf({ cwd }: CallContext): Worktree {
  const worktree = findWorktree(cwd);
  if (worktree) return worktree;
  throw new Refusal(
    `${cwd} is not in a git repository, and a chain needs one. Run \`git init\`, or work without a chain.`,
  );
}

/** Where the caller works, relative to the root. */
export const folderOf = ({ root }: Worktree, { cwd }: CallContext): string => relative(root, realpathSync.native(cwd));

export async function chainNamed({ services }: Pick<CallContext, "services">, id: string): Promise<Chain> {
  const chain = await services.chains.byId(id);
  if (chain) return chain;
  throw new Refusal(`There is no chain "${oneLine(id, 40)}". \`assay status\` shows this worktree's.`);
}

/** The chain of the caller's worktree and branch; failing that, one that its session owns elsewhere. */
export async function chainOf(context: CallContext): Promise<Chain> {
  const { services: { chains }, caller, cwd } = context, worktree = findWorktree(cwd);
  const here = worktree && await chains.current(worktree, { session: caller?.sessionId });
  if (here && !here.ended) return here;
  for (const owned of caller ? chains.ofSession(caller.sessionId).reverse() : []) {
    if (await chains.isCheckedOut(owned)) return owned;
  }
  if (here) return here;
  const parked = chains.live(worktreeOf(context).root).at(-1);
  throw new Refusal(
    parked
      ? `Chain ${parked.id} is on branch ${parked.place.branch}. Switch back, or move it here with the decision \`take-over\`.`
      : "No chain is open here. One opens when the user approves a `plan`.",
  );
}
