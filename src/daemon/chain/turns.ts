import type { Chain } from "../../chain/chain.ts";
import type { Standing } from "../../chain/chains.ts";
import { nextAction, whyNotProven } from "../../chain/describe.ts";
import { decideHold, FRESH_TURN, type Turn } from "../../chain/hold.ts";
import type { Payload } from "../../claude/event.ts";
import { REVIEWER_AGENT } from "../../claude/names.ts";
import type { Reply } from "../../claude/reply.ts";
import { messageOf } from "../../core/errors.ts";
import { oneLine, someOf } from "../../core/text.ts";
import { redact } from "../../secrets/redact.ts";
import type { Services } from "../services.ts";
import type { Seating } from "./seating.ts";

/** Prompts that the client writes when an agent reports back. They continue the person's turn. */
const RELAYED = /^\s*<(task-notification|agent-message)\b/;

const titleOf = (chain: Chain): string => `"${oneLine(chain.plan.title, 80)}"`;

/** Follows each chain's turns, and holds Stop. After a restart a turn is unknown, and counts as one that worked. */
export class Turns {
  private readonly turns = new Map<string, Turn>();

  constructor(private readonly services: Services, private readonly seating: Seating) {}

  async onPrompt(payload: Payload, chain: Chain): Promise<undefined> {
    if (RELAYED.test(payload.prompt ?? "")) return void (chain.inTurn = true);
    // Esc ends a turn without a Stop.
    chain.inTurn = false;
    await this.services.chains.settle(chain);
    chain.inTurn = true;
    this.turns.set(chain.id, { ...FRESH_TURN, idleOn: chain.ended ? undefined : (await chain.snapshot()).tree });
  }

  /** The turn has worked on the chain. */
  engage(chain: Chain, askedPerson = false): void {
    chain.inTurn = true;
    const turn = this.turnOf(chain);
    this.turns.set(chain.id, { ...turn, idleOn: undefined, askedPerson: askedPerson || turn.askedPerson });
  }

  async onStop(payload: Payload, chain: Chain): Promise<Reply | undefined> {
    try {
      return await this.stop(payload, chain);
    } catch (error) {
      return await this.release(chain, "Assay could not look at the worktree", redact(messageOf(error)));
    }
  }

  private turnOf(chain: Chain): Turn {
    return this.turns.get(chain.id) ?? FRESH_TURN;
  }

  private async stop(payload: Payload, chain: Chain): Promise<Reply | undefined> {
    const { chains } = this.services, turn = this.turnOf(chain);
    if (!await chains.isCheckedOut(chain)) {
      if (!this.turns.has(chain.id) || turn.idleOn || chain.concluded) return undefined;
      this.rest(chain, chain.opened.base.tree);
      return { notice: `Assay: ${titleOf(chain)} is not proven. It waits on branch ${chain.place.branch}.` };
    }
    const agents = payload.background_tasks?.filter(({ type, status }) => type === "subagent" && status === "running");
    const reviewers = agents?.filter(({ id, agent_type }) => agent_type === REVIEWER_AGENT || chain.review.spawnOf(id));
    await this.seating.reconcile(chain, reviewers?.map(({ id }) => id));
    const helping = (agents?.length ?? 0) > (reviewers?.length ?? 0);
    const busy = helping || chain.review.working.length > 0 || chain.advancing !== undefined;
    if (busy && !chain.concluded) return undefined;

    const standing = await chains.assess(chain), { tree } = standing.situation;
    const hold = decideHold(standing, turn, { busy, lastMessage: payload.last_assistant_message ?? "" });
    if (hold.kind === "hold") {
      this.turns.set(chain.id, hold.turn);
      return { context: `Assay: ${titleOf(chain)} is not proven, so this turn goes on. ${nextAction(standing)}` };
    }
    if (busy && standing.next) return undefined;
    this.rest(chain, tree);
    await chains.settle(chain);
    if (hold.kind === "release") return await this.release(chain, hold.why, whyNotProven(standing));
    if (hold.kind === "question") {
      return { notice: `Assay: ${titleOf(chain)} waits for your answer, and is not proven yet.` };
    }
    return turn.idleOn === tree || standing.next ? undefined : { notice: verdictOf(chain, standing) };
  }

  /** The turn is over. A further Stop on the same tree passes in silence. */
  private rest(chain: Chain, tree: string): void {
    chain.inTurn = false;
    this.turns.set(chain.id, { ...this.turnOf(chain), idleOn: tree });
  }

  private async release(chain: Chain, why: string, missing: string): Promise<Reply> {
    const reason = `${why}; ${missing}`;
    await this.services.ledger.record({
      ...chain.ledgerKeys,
      action: "release",
      subject: "Stop hold",
      reason,
      channel: "daemon",
    });
    return { notice: `Assay let the turn end (${why}). ${titleOf(chain)} is not proven. ${missing}` };
  }
}

export function verdictOf(chain: Chain, standing: Standing): string {
  const sensitive = standing.situation.inspection?.sensitive ?? [];
  const flag = sensitive.length > 0 ? ` Sensitive, so look yourself: ${someOf(sensitive)}.` : "";
  if (standing.state === "proven") return `Assay: ${titleOf(chain)} is proven.${flag} \`assay receipt\` shows how.`;
  const ending = chain.ended?.how === "out-of-rounds" ? "it ran out of review rounds" : `it ended ${standing.state}`;
  return `Assay: ${titleOf(chain)} is not proven: ${ending}. ${whyNotProven(standing)}.${flag}`;
}
