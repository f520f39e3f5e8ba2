import type { Chain } from "../../chain/chain.ts";
import { takeSeat } from "../../chain/review/rounds.ts";
import type { Payload } from "../../claude/event.ts";
import { REVIEWER_AGENT } from "../../claude/names.ts";
import type { Reply } from "../../claude/reply.ts";
import { spawnIdOf } from "../../claude/spawn-id.ts";
import type { Services } from "../services.ts";

/** A spawn that another hook or the person refused is never heard of again. */
const START_WITHIN_MS = 20_000;

const deny = (reason: string): Reply => ({ decision: { verdict: "deny", reason: `Assay: ${reason}` } });

/** Puts reviewers in seats, and follows them through the client's events, which come in any order. */
export class Seating {
  constructor(private readonly services: Services) {}

  /** The chain in which an agent sits or sat. */
  chainOf(agent: string): Chain | undefined {
    return this.services.chains.allLive().find(({ review }) => review.spawnOf(agent));
  }

  async onSpawn(payload: Payload, chain: Chain | undefined): Promise<Reply> {
    if (payload.agent_id) return deny("only the main thread spawns reviewers.");
    if (!chain) return deny("this session has no open chain, so there is no review seat. Use another agent.");
    const taken = chain.review.latest &&
      await takeSeat(chain, payload.tool_use_id ?? crypto.randomUUID(), this.services.chains.rules(chain));
    if (!taken) return deny("no review seat is open. Call `next` to see what is due.");
    const { run_in_background } = payload.tool_input ?? {};
    return {
      decision: { verdict: "allow", reason: `Assay's review seat: ${taken.seat.name}` },
      // Only what is listed gets through: the caller chooses neither model nor isolation.
      updatedInput: {
        subagent_type: REVIEWER_AGENT,
        description: `Assay review: ${taken.seat.name}`,
        prompt: taken.brief,
        run_in_background,
      },
    };
  }

  onMessage({ tool_input: input = {} }: Payload): Reply | undefined {
    const seated = [input.to, input.recipient].some((agent) => typeof agent === "string" && this.chainOf(agent));
    return seated
      ? deny("a reviewer hears only from Assay. To contest a finding, call `next` with `disputes`.")
      : undefined;
  }

  /**
   * No event of an agent names its spawn. The client's own record does, if it is there; otherwise order decides.
   * False for an agent that was started without a brief.
   */
  async identify(payload: Payload, chains: readonly Chain[]): Promise<boolean> {
    const agent = payload.agent_id!, named = spawnIdOf(payload);
    if (named && !chains.some(({ review }) => review.spawns.some(({ id }) => id === named))) return false;
    for (const chain of chains) {
      const { working } = chain.review, known = chain.review.spawnOf(agent);
      const spawn = working.find(({ id }) => id === named) ?? known ?? working.find((spawn) => !spawn.agent);
      if (!spawn) continue;
      if (spawn !== known && !known?.finished) await chain.append({ type: "bound", spawn: spawn.id, agent });
      break;
    }
    return true;
  }

  async onReport(payload: Payload, chains: readonly Chain[]): Promise<Reply | undefined> {
    return await this.identify(payload, chains) ? undefined : deny("you were given no review seat. End your turn.");
  }

  async onStop(payload: Payload, chains: readonly Chain[]): Promise<void> {
    if (await this.identify(payload, chains)) await this.finish(payload.agent_id!);
  }

  async finish(agent: string): Promise<void> {
    const chain = this.chainOf(agent), spawn = chain?.review.spawnOf(agent);
    if (spawn && !spawn.finished) await chain!.append({ type: "finished", spawn: spawn.id });
  }

  /** The Agent call has returned: at once for a background agent, at its end for any other. */
  async onReturn(payload: Payload, chain: Chain): Promise<void> {
    const spawn = chain.review.working.find(({ id }) => id === payload.tool_use_id);
    const { agentId: agent, status } = (payload.tool_response ?? {}) as { agentId?: string; status?: string };
    if (!spawn) return;
    if (agent && spawn.agent !== agent && !chain.review.spawnOf(agent)?.finished) {
      await chain.append({ type: "bound", spawn: spawn.id, agent });
    }
    if (status !== "async_launched") await chain.append({ type: "finished", spawn: spawn.id });
  }

  /** Frees the seats of reviewers that died unannounced. `running` is the client's list, where there is one. */
  async reconcile(chain: Chain, running?: readonly string[]): Promise<void> {
    const unplaced = running?.some((agent) => !chain.review.spawnOf(agent));
    for (const { id, agent, at } of chain.review.working) {
      const gone = agent ? running?.includes(agent) === false : unplaced === false || Date.now() - at > START_WITHIN_MS;
      if (gone) await chain.append({ type: "finished", spawn: id });
    }
  }
}
