import type { Chain } from "../../chain/chain.ts";
import { CALL_NEXT, nextAction } from "../../chain/describe.ts";
import type { HookEvent } from "../../claude/event.ts";
import type { Reply } from "../../claude/reply.ts";
import { oneLine } from "../../core/text.ts";
import { containsBranch } from "../../git/history.ts";
import { currentBranch, type Worktree } from "../../git/worktree.ts";
import type { Services } from "../services.ts";

/** Keeps a chain with the work as sessions come and go. */
export class Ownership {
  /** Forks whose parent is not known. The first `next` of one shows that it carries the work on. */
  private readonly forks = new Set<string>();

  constructor(private readonly services: Services) {}

  /** Whether a session can work on a chain without a person's yes. Taking an unowned chain opens no gate. */
  mayAdopt(chain: Chain, session: string): boolean {
    if (chain.owner?.session === session) return true;
    return chain.formerOwner !== session && (!chain.hasLiveOwner || this.forks.has(session));
  }

  async adopt(chain: Chain, session: string, worktree?: Worktree): Promise<void> {
    this.forks.delete(session);
    if (chain.owner?.session === session && !chain.ownerLeft && !worktree) return;
    const { pid } = await this.services.arrivals.of(session, worktree ?? chain.worktree);
    await this.services.chains.transfer(chain, { owner: { session, pid }, worktree });
  }

  /** The client names no predecessor, but `/clear` and `/branch` keep the process. */
  async onStart({ payload, client }: HookEvent, worktree: Worktree | undefined): Promise<Reply | undefined> {
    const { chains } = this.services, { session_id: session, source } = payload, owner = { session, pid: client.pid };
    const reminders: string[] = [];
    for (const chain of chains.allLive()) {
      const here = chain.place.root === worktree?.root;
      const sameProcess = chain.owner !== undefined && chain.owner.pid === client.pid &&
        (here || client.pid !== undefined);
      const inherits = source === "clear" && sameProcess ||
        source === "fork" && (sameProcess || here && !chain.hasLiveOwner);
      const owns = inherits || chain.owner?.session === session, forked = !owns && here && source === "fork";
      if (owns) await chains.transfer(chain, { owner });
      if (forked) this.forks.add(session);
      if ((owns || forked) && await chains.isCheckedOut(chain)) reminders.push(await this.reminder(chain));
    }
    return { context: reminders.filter(Boolean).join("\n") || undefined };
  }

  onEnd({ payload }: HookEvent): Promise<undefined> {
    // After `/clear` or `/branch` the process lives on, and so may its agents.
    return this.leave(payload.session_id, ["clear", "resume"].includes(payload.reason ?? ""));
  }

  async leave(session: string, agentsLiveOn = false): Promise<undefined> {
    for (const chain of this.services.chains.ofSession(session)) {
      await chain.setInTurn(false);
      const ended = agentsLiveOn ? [] : chain.working;
      await chain.append({ type: "left" }, ...ended.map(({ id }) => ({ type: "finished" as const, spawn: id })));
    }
  }

  /** When the owner itself branches off with the work, or comes back, the chain goes along.
   * A person's switch leaves it behind. */
  async followBranch(chain: Chain): Promise<void> {
    const { chains } = this.services, { root, branch } = chain.place;
    if (!chain.hasWorktree || await chains.isCheckedOut(chain)) return;
    const there = await chains.current(chain.worktree);
    if (chain.ended || there && !there.ended) return;
    if (!chain.branches.has(await currentBranch(chain.worktree)) && !await containsBranch(root, branch)) return;
    await chains.transfer(chain, { owner: chain.owner, worktree: chain.worktree });
  }

  private async reminder(chain: Chain): Promise<string> {
    const standing = await this.services.chains.assess(chain);
    if (standing.state !== "open") return "";
    const criteria = chain.plan.criteria.map(({ text }, index) => `${index + 1}. ${oneLine(text)}`).join(" ");
    const action = oneLine(nextAction(standing)), fits = standing.next?.step.by === "model" && action.length <= 300;
    const kind = chain.approved ? "with an approved plan" : `in the flow ${chain.plan.flow}`;
    return [
      `Assay chain ${chain.id} is ${chain.paused ? "paused" : "open"} here, ${kind}: ${oneLine(chain.plan.title)}`,
      criteria && `Criteria: ${oneLine(criteria, 700)}`,
      `To go on with it: ${fits ? action : CALL_NEXT}`,
    ].filter(Boolean).join("\n");
  }
}
