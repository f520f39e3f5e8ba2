import type { Chain } from "../../chain/chain.ts";
import { verdictNotice } from "../../chain/describe.ts";
import type { HookEvent, Payload } from "../../claude/event.ts";
import { agentKindOf, REVIEWER_AGENT, TOOL_PREFIX } from "../../claude/names.ts";
import { mergeReplies, type Reply } from "../../claude/reply.ts";
import type { Worktree } from "../../git/worktree.ts";
import { seatRootOf } from "../guard-context.ts";
import { log } from "../log.ts";
import type { Services } from "../services.ts";
import { onEdit } from "./edits.ts";
import { Ownership } from "./ownership.ts";
import { Prompts } from "./prompts.ts";
import { deliverReceipt } from "./receipt-delivery.ts";
import { Seating } from "./seating.ts";
import { Turns } from "./turns.ts";

const FILE_TOOLS = new Set(["Write", "Edit", "MultiEdit", "NotebookEdit"]);
const READ_TOOLS = new Set(["Read", "Grep", "Glob"]);
const SPAWN_TOOLS = new Set(["Agent", "Task"]);
const MAY_PUSH = /\spush\b/;
const MAY_CHANGE_BRANCH = /\b(git|gh|glab)\b/;

type Answer = Promise<Reply | undefined | void> | Reply | undefined;

/** Connects hook events to the chains. A session that owns none gets no more than a lookup. */
export class ChainHooks {
  readonly ownership: Ownership;
  readonly seating: Seating;
  readonly turns: Turns;
  readonly prompts: Prompts = new Prompts();
  /** By session: a chain that ran out of rounds in this turn, which the person has yet to hear of. */
  readonly justEnded: Map<string, Chain> = new Map();

  constructor(private readonly services: Services) {
    this.ownership = new Ownership(services);
    this.seating = new Seating(services);
    this.turns = new Turns(services, this.seating);
  }

  async on(event: HookEvent, worktree: Worktree | undefined): Promise<Reply | undefined> {
    const { payload } = event, name = payload.hook_event_name;
    const owned = this.services.chains.ofSession(payload.session_id);
    if (payload.tool_name === "Bash") { for (const chain of owned) chain.shellCalls++; }
    if (name === "PreToolUse") return await this.beforeTool(event, worktree, owned) ?? undefined;
    // No other event may fail for the chain's sake: a prompt has to go through.
    const noted = (error: unknown) => void log(this.services.home, error);
    if (name === "UserPromptSubmit") this.prompts.hear(payload);
    if (name === "SessionStart") return await this.ownership.onStart(event, worktree).catch(noted);
    if (name === "SessionEnd") return await this.ownership.onEnd(event);
    if (payload.agent_id && agentKindOf(payload.agent_type)) {
      if (name === "SubagentStart") await this.seating.identify(payload, owned);
      if (name === "SubagentStop") await this.seating.onStop(payload, owned);
      const chain = this.seating.chainOf(payload.agent_id);
      if (chain) this.turns.engage(chain);
      return undefined;
    }
    let reply = name === "Stop" && this.justEnded.size > 0 ? await this.announceEnd(payload.session_id) : undefined;
    for (const chain of owned) {
      reply = mergeReplies(reply, await this.forChain(event, chain)?.catch(noted) ?? undefined);
    }
    const pushed = name === "PostToolUse" && MAY_PUSH.test(String(payload.tool_input?.command));
    return pushed ? await deliverReceipt(this.services, event, worktree) : reply;
  }

  private beforeTool({ payload }: HookEvent, worktree: Worktree | undefined, owned: Chain[]): Answer {
    const { tool_name: tool = "", tool_input: input } = payload;
    const kind = SPAWN_TOOLS.has(tool) && agentKindOf(input?.subagent_type);
    if (kind) {
      const hiring = owned.filter(({ review, crew }) =>
        review.openSeats().length > 0 || crew.offered.some((seat) => crew.isOpen(seat))
      );
      const chain = hiring.findLast(({ place }) => place.root === worktree?.root) ?? hiring[0] ?? owned[0];
      if (chain) this.turns.engage(chain);
      return this.seating.onSpawn(payload, kind, chain);
    }
    if (tool === "SendMessage") return this.seating.onMessage(payload);
    const edits = FILE_TOOLS.has(tool);
    if ((edits || tool === "Bash") && payload.agent_id && agentKindOf(payload.agent_type) === "builder") {
      return this.seating.onBuilding(payload, owned)
        .then((refusal) => refusal ?? (edits ? this.beforeEdit(payload, owned) : undefined));
    }
    if (owned.length === 0) return undefined;
    // The client would ask about a folder outside the project. The guards have kept the call inside the seat's.
    if (READ_TOOLS.has(tool) && payload.agent_type === REVIEWER_AGENT && seatRootOf(payload, this.services.chains)) {
      return { decision: { verdict: "allow", reason: "The folder of Assay's seat" } };
    }
    if (tool === "TaskStop") return this.seating.finish(String(input?.task_id));
    if (tool === `${TOOL_PREFIX}report` && payload.agent_id && agentKindOf(payload.agent_type)) {
      return this.seating.onReport(payload, owned);
    }
    if (tool === `${TOOL_PREFIX}plan`) { for (const chain of owned) this.turns.notePlan(chain); }
    if (tool === `${TOOL_PREFIX}decide`) return this.beforeDecision(payload, worktree, owned);
    return edits ? this.beforeEdit(payload, owned) : undefined;
  }

  /** To drop an aside is not to take up the chain behind it. */
  private async beforeDecision({ session_id: session }: Payload, worktree: Worktree | undefined, owned: Chain[]) {
    const here = owned.length > 1 && worktree && await this.services.chains.current(worktree, { session });
    this.turns.engage(owned.find((chain) => chain === here) ?? owned.at(-1)!, true);
  }

  private async beforeEdit(payload: Payload, owned: Chain[]): Promise<Reply | undefined> {
    // A seated agent answers to its own chain alone.
    const seated = owned.find((chain) => payload.agent_id && chain.spawnOf(payload.agent_id));
    const replies = (seated ? [seated] : owned).map((chain) => onEdit(this.services, chain, payload));
    return (await Promise.all(replies)).find(Boolean);
  }

  private forChain({ payload }: HookEvent, chain: Chain): Promise<Reply | undefined | void> | undefined {
    switch (payload.hook_event_name) {
      case "UserPromptSubmit":
        return this.turns.onPrompt(payload, chain);
      case "Stop":
        return this.turns.onStop(payload, chain);
      case "StopFailure":
        return payload.agent_id ? undefined : this.turns.endTurn(chain);
      case "PostToolUse":
      case "PostToolUseFailure":
        if (SPAWN_TOOLS.has(payload.tool_name ?? "")) return this.seating.onReturn(payload, chain);
        if (MAY_CHANGE_BRANCH.test(String(payload.tool_input?.command))) return this.ownership.followBranch(chain);
    }
  }

  private async announceEnd(session: string): Promise<Reply | undefined> {
    const chain = this.justEnded.get(session);
    this.justEnded.delete(session);
    return chain?.ended && { notice: verdictNotice(chain, await this.services.chains.assess(chain)) };
  }
}
