import type { Chain } from "../../chain/chain.ts";
import type { Shift } from "../../chain/crew/crew.ts";
import type { AgentKind } from "../../chain/crew/persona.ts";
import { takeAssignment, treeAt } from "../../chain/crew/shifts.ts";
import type { Spawn } from "../../chain/review/review.ts";
import { takeSeat } from "../../chain/review/rounds.ts";
import type { Payload } from "../../claude/event.ts";
import { agentKindOf } from "../../claude/names.ts";
import type { Reply } from "../../claude/reply.ts";
import { spawnIdOf } from "../../claude/spawn-id.ts";
import { StoreFault } from "../../store/fault.ts";
import type { Services } from "../services.ts";

/** A spawn that another hook or the person refused is never heard of again. */
const START_WITHIN_MS = 20_000;

const deny = (reason: string): Reply => ({ decision: { verdict: "deny", reason: `Assay: ${reason}` } });

const kindOf = (spawn: Spawn | Shift): AgentKind => "round" in spawn ? "reviewer" : spawn.kind;

/** A builder can edit after it has reported, so the tree is read again at its end. */
async function endShift(chain: Chain, spawn: Spawn | Shift): Promise<void> {
  const edits = !("round" in spawn) && spawn.kind === "builder";
  const tree = edits ? await treeAt(chain, spawn.seat).catch(() => undefined) : undefined;
  await chain.append({ type: "finished", spawn: spawn.id, tree });
}

/** Puts Assay's agents in seats, and follows them through the client's events, which come in any order. */
export class Seating {
  constructor(private readonly services: Services) {}

  /** The chain in which an agent sits or sat. */
  chainOf(agent: string): Chain | undefined {
    return this.services.chains.allLive().find((chain) => chain.spawnOf(agent));
  }

  /** An agent whose seat could not be stored would start without its brief. */
  onSpawn(payload: Payload, kind: AgentKind, chain: Chain | undefined): Promise<Reply> {
    return this.seat(payload, kind, chain)
      .catch((error) => error instanceof StoreFault ? deny(error.message) : Promise.reject(error));
  }

  private async seat(payload: Payload, kind: AgentKind, chain: Chain | undefined): Promise<Reply> {
    if (payload.agent_id) return deny(`only the main thread spawns ${kind}s.`);
    if (!chain) return deny("this session has no open chain, so there is no seat. Use another agent.");
    const spawn = payload.tool_use_id ?? crypto.randomUUID();
    const taken = await takeAssignment(chain, spawn, kind) ??
      (kind === "reviewer" && chain.review.latest && await takeSeat(chain, spawn, this.services.chains.rules(chain)));
    if (!taken) return deny(`no seat is open for a ${kind}. Call \`next\` to see what is due.`);
    const { run_in_background } = payload.tool_input ?? {};
    return {
      decision: { verdict: "allow", reason: `Assay's seat: ${taken.seat.name}` },
      // Only what is listed gets through: the caller chooses neither model nor isolation.
      updatedInput: {
        subagent_type: `assay:${kind}`,
        description: `Assay: ${taken.seat.name}`,
        prompt: taken.brief,
        run_in_background,
      },
    };
  }

  onMessage({ tool_input: input = {} }: Payload): Reply | undefined {
    const seated = [input.to, input.recipient].some((agent) => typeof agent === "string" && this.chainOf(agent));
    return seated
      ? deny("a seated agent hears only from Assay. To contest a finding, call `next` with `disputes`.")
      : undefined;
  }

  /**
   * No event of an agent names its spawn. The client's own record does, if it is there; otherwise order decides.
   * False for an agent that was started without a brief.
   */
  async identify(payload: Payload, chains: readonly Chain[]): Promise<boolean> {
    const agent = payload.agent_id!, named = spawnIdOf(payload);
    const home = chains.find((chain) => named ? chain.spawns.some(({ id }) => id === named) : chain.spawnOf(agent));
    if (named && !home) return false;
    for (const chain of home ? [home] : chains) {
      const working = chain.working.filter((spawn) => kindOf(spawn) === agentKindOf(payload.agent_type)),
        known = chain.spawnOf(agent);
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

  /** A builder runs on in the background when its chain is abandoned, and would go on changing the person's files. */
  async onBuilding(payload: Payload, chains: readonly Chain[]): Promise<Reply | undefined> {
    await this.identify(payload, chains);
    if (!this.chainOf(payload.agent_id!)) return deny("your chain has ended. Change nothing more, and end your turn.");
  }

  async onStop(payload: Payload, chains: readonly Chain[]): Promise<void> {
    if (await this.identify(payload, chains)) await this.finish(payload.agent_id!);
  }

  async finish(agent: string): Promise<void> {
    const chain = this.chainOf(agent), spawn = chain?.spawnOf(agent);
    if (spawn && !spawn.finished) await endShift(chain!, spawn);
  }

  /** The Agent call has returned: at once for a background agent, at its end for any other. */
  async onReturn(payload: Payload, chain: Chain): Promise<void> {
    const spawn = chain.working.find(({ id }) => id === payload.tool_use_id);
    const { agentId: agent, status } = (payload.tool_response ?? {}) as { agentId?: string; status?: string };
    if (!spawn) return;
    if (agent && spawn.agent !== agent && !chain.spawnOf(agent)?.finished) {
      await chain.append({ type: "bound", spawn: spawn.id, agent });
    }
    if (status !== "async_launched") await endShift(chain, spawn);
  }

  /** Frees the seats of reviewers that died unannounced. `running` is the client's list, where there is one. */
  async reconcile(chain: Chain, running?: readonly string[]): Promise<void> {
    const unplaced = running?.some((agent) => !chain.spawnOf(agent));
    for (const spawn of chain.working) {
      const { agent, at } = spawn;
      const gone = agent ? running?.includes(agent) === false : unplaced === false || Date.now() - at > START_WITHIN_MS;
      if (gone) await endShift(chain, spawn);
    }
  }
}
