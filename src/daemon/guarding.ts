import type { Client, HookEvent, Payload } from "../claude/event.ts";
import type { Reply } from "../claude/reply.ts";
import { Configs } from "../config/configs.ts";
import { findWorktree, type Worktree } from "../git/worktree.ts";
import type { GuardContext, ToolCall, Verdict } from "../guards/guard.ts";
import { CreationStore } from "../guards/history/creation-store.ts";
import { Creations } from "../guards/history/creations.ts";
import { logDecisions } from "../guards/history/decisions.ts";
import { judge, type Judgement, verdictOf } from "../guards/pipeline.ts";
import { Grants } from "../store/grants.ts";
import { guardContext } from "./guard-context.ts";
import { log } from "./log.ts";
import type { CallContext } from "./operation.ts";
import type { Services } from "./services.ts";

const callOf = ({ tool_name, tool_input }: Payload): ToolCall => ({ tool: tool_name ?? "", input: tool_input ?? {} });

/** Connects hook events to the guards. */
export class Guarding {
  private creations!: CreationStore;
  /** Stands in for the client when a command is screened outside a hook. */
  private lastClient?: Client;

  constructor(private readonly services: Services) {}

  async start(): Promise<void> {
    this.creations = new CreationStore(this.services.store);
    await this.creations.expire();
  }

  /** Sees every hook event. */
  on(event: HookEvent, worktree: Worktree | undefined): Promise<Reply | undefined> | undefined {
    this.lastClient = event.client;
    switch (event.payload.hook_event_name) {
      case "PreToolUse":
        return this.before(event, worktree);
      case "PostToolUse":
      case "PostToolUseFailure":
        return this.after(event);
    }
  }

  /** The verdict on a shell command that is not being run now. It has no side effects. */
  async screen(command: string, context: CallContext): Promise<Verdict | undefined> {
    return verdictOf((await this.examine(command, context)).objections);
  }

  /** All that `screen` found. `env` is that of a person who asks. */
  async examine(command: string, { cwd, caller }: CallContext, env?: Record<string, string>): Promise<Judgement> {
    const { HOME: home = "", CLAUDE_CONFIG_DIR: configDir, TMPDIR: tmpdir } = env ?? Deno.env.toObject();
    const own = { attended: true, home, tmpdir, configDir: configDir || `${home}/.claude` };
    // The last client may have been another session's, in another project.
    const client = {
      ...own,
      ...!env && this.lastClient,
      pluginRoot: this.lastClient?.pluginRoot,
      projectDir: undefined,
    };
    const payload = { hook_event_name: "PreToolUse", session_id: caller?.sessionId ?? "", cwd };
    const creations = await this.creations.of(payload.session_id);
    const context = this.contextOf({ payload, client }, findWorktree(cwd), creations, true);
    return await judge({ tool: "Bash", input: { command } }, context);
  }

  private contextOf(
    event: HookEvent,
    worktree: Worktree | undefined,
    creations: Creations,
    dryRun = false,
  ): GuardContext {
    const { home, configs, grants } = this.services;
    const { config } = configs.for(worktree?.root ?? event.client.projectDir);
    return guardContext(event, { home, worktree, config, grants, creations, dryRun });
  }

  private async before(event: HookEvent, worktree: Worktree | undefined): Promise<Reply | undefined> {
    const { services } = this, { payload } = event, call = callOf(payload);
    const creations = await this.creations.of(payload.session_id);
    const context = this.contextOf(event, worktree, creations);
    const { effects, objections, faults } = await judge(call, context);
    for (const fault of faults) log(services.home, fault);
    const decision = verdictOf(objections);
    if (decision?.verdict !== "deny") creations.begin(payload.tool_use_id ?? "", effects, Date.now());
    if (!decision) return undefined;
    services.later(() => logDecisions(services.store, objections, call, context));
    return { decision };
  }

  private async after({ payload }: HookEvent): Promise<undefined> {
    const { session_id: session, tool_use_id: id = "", duration_ms } = payload as Payload & { duration_ms?: number };
    const addition = (await this.creations.of(session)).end(id, Date.now(), duration_ms);
    if (addition) this.services.later(() => this.creations.save(session, addition));
  }
}

/** The same guards for when there is no daemon, and perhaps no usable state folder. */
export async function guardWithoutDaemon(home: string, event: HookEvent): Promise<Reply | undefined> {
  const { payload, client } = event;
  if (payload.hook_event_name !== "PreToolUse") return undefined;
  const worktree = findWorktree(payload.cwd), grants = new Grants();
  const { config } = new Configs(home, grants).for(worktree?.root ?? client.projectDir);
  const context = guardContext(event, { home, worktree, config, grants, creations: new Creations() });
  const decision = verdictOf((await judge(callOf(payload), context)).objections);
  return decision && { decision };
}
