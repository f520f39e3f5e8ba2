import type { Chain } from "../../chain/chain.ts";
import { nextAction, titleOf, verdictNotice, whyNotProven } from "../../chain/describe.ts";
import { shortfallOf } from "../../chain/flows/autopilot/proof.ts";
import { decideHold, FRESH_TURN, type Turn } from "../../chain/hold.ts";
import type { Payload } from "../../claude/event.ts";
import { agentKindOf } from "../../claude/names.ts";
import type { Reply } from "../../claude/reply.ts";
import { messageOf } from "../../core/errors.ts";
import { printable } from "../../core/text.ts";
import { redact } from "../../secrets/redact.ts";
import { despiteStoreFault } from "../../store/fault.ts";
import type { Services } from "../services.ts";
import { isRelayed } from "./prompts.ts";
import type { Seating } from "./seating.ts";

/** Follows each chain's turns, and holds Stop. After a restart a turn is unknown, and counts as one that worked. */
export class Turns {
  private readonly turns = new Map<string, Turn>();

  constructor(private readonly services: Services, private readonly seating: Seating) {}

  async onPrompt(payload: Payload, chain: Chain): Promise<undefined> {
    if (isRelayed(payload)) return void await chain.setInTurn(true);
    // Esc ends a turn without a Stop.
    await this.endTurn(chain);
    if (chain.ended || !chain.hasWorktree) return;
    await chain.setInTurn(true);
    await chain.note("person", payload.prompt ?? "");
    this.turns.set(chain.id, { ...FRESH_TURN, idleOn: (await chain.snapshot()).tree });
  }

  async endTurn(chain: Chain): Promise<void> {
    await chain.setInTurn(false);
    await this.services.chains.settle(chain);
  }

  /** The turn has worked on the chain. */
  engage(chain: Chain, askedPerson = false): void {
    const turn = this.turnOf(chain);
    this.turns.set(chain.id, { ...turn, idleOn: undefined, askedPerson: askedPerson || turn.askedPerson });
  }

  /** If the chain still has no approval at Stop, the person has said no, and is not to be asked again. */
  notePlan(chain: Chain): void {
    this.turns.set(chain.id, { ...this.turnOf(chain), proposed: true });
  }

  /** Whether the person's latest prompt has led to no work on the chain, and so may be about something else. */
  isIdle(chain: Chain): boolean {
    return this.turnOf(chain).idleOn !== undefined;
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
      await this.endTurn(chain);
      if (!this.turns.has(chain.id) || turn.idleOn || chain.concluded) return undefined;
      this.turns.set(chain.id, { ...turn, idleOn: chain.opened.base.tree });
      const where = chain.hasWorktree ? `It waits on branch ${chain.place.branch}` : "Its worktree is gone";
      return { notice: `Assay: ${titleOf(chain)} is not proven. ${where}.` };
    }
    const agents = payload.background_tasks?.filter(({ type, status }) => type === "subagent" && status === "running");
    const reviewers = agents?.filter(({ id, agent_type }) => agentKindOf(agent_type) || chain.spawnOf(id));
    await this.seating.reconcile(chain, reviewers?.map(({ id }) => id));
    const helping = (agents?.length ?? 0) > (reviewers?.length ?? 0);
    // Also the agents of an aside beside it: their end wakes the session.
    const busy = helping || chains.ofSession(payload.session_id).some((owned) =>
      owned.advancing !== undefined ||
      owned.working.some(({ agent }) => owned === chain || reviewers?.some(({ id }) => id === agent))
    );
    await chain.note("model", payload.last_assistant_message ?? "");
    if (busy && !chain.concluded) return undefined;
    if (this.services.configs.for(chain.place.root).offHere) return void await this.endTurn(chain);

    const snapshot = await chain.snapshot();
    // The proven work may have left for another branch, with nothing new in its place.
    if (snapshot.tree === chain.opened.base.tree && chain.concluded) await this.endTurn(chain);
    const standing = await chains.assess(chain, { snapshot }), { tree } = standing.situation;
    if (standing.next && chain.concluded && turn.idleOn !== tree) await chain.append({ type: "reopened" });
    const hold = decideHold(standing, turn, {
      busy,
      planning: payload.permission_mode === "plan",
      lastMessage: payload.last_assistant_message ?? "",
    });
    if (hold.kind === "hold") {
      this.turns.set(chain.id, hold.turn);
      const why = `Assay: ${titleOf(chain)} ${shortfallOf(standing)}, so this turn goes on.`;
      return {
        context: `${why} ${nextAction(standing)}\nIf you need the user's answer first, end with your question.`,
      };
    }
    if (busy && standing.next) return undefined;
    // A further Stop on the same tree passes in silence.
    this.turns.set(chain.id, { ...turn, idleOn: tree });
    await this.endTurn(chain);
    if (hold.kind === "release") return await this.release(chain, hold.why, whyNotProven(standing));
    if (hold.kind === "question") {
      // In the seat's own words, whatever the model has made of them.
      const question = standing.next!.wantsAnswer ? `\n${printable(standing.next!.question!)}` : "";
      return { notice: `Assay: ${titleOf(chain)} waits for your answer, and ${shortfallOf(standing)} yet.${question}` };
    }
    const edited = turn.idleOn !== undefined && turn.idleOn !== tree;
    if (edited && !chain.approved && !chain.opened.aside && !chain.paused) {
      const remedy = "`assay decide abandon` ends it";
      return { notice: `Assay: ${titleOf(chain)} has no approved plan, so these edits are not proven. ${remedy}.` };
    }
    return turn.idleOn === tree || standing.next || chain.opened.aside
      ? undefined
      : { notice: verdictNotice(chain, standing) };
  }

  private async release(chain: Chain, why: string, missing: string): Promise<Reply> {
    const reason = `${why}; ${missing}`;
    await this.services.ledger.record({
      ...chain.ledgerKeys,
      action: "release",
      subject: "Stop hold",
      reason,
      channel: "daemon",
    }).catch(despiteStoreFault);
    return { notice: `Assay let the turn end (${why}). ${titleOf(chain)} is not proven. ${missing}` };
  }
}
