import { realPath } from "../core/files.ts";
import type { Client, HookEvent } from "../claude/event.ts";
import { mergeReplies, type Reply } from "../claude/reply.ts";
import type { Config } from "../config/config.ts";
import { Configs } from "../config/configs.ts";
import { findWorktree, type Worktree } from "../git/worktree.ts";
import { rememberOrigins } from "../guards/browser/guard.ts";
import { mayBrowse } from "../guards/browser/origins.ts";
import type { GuardContext, ToolCall, Verdict } from "../guards/guard.ts";
import { CreationStore } from "../guards/history/creation-store.ts";
import type { Creations } from "../guards/history/creations.ts";
import { logDecisions } from "../guards/history/decisions.ts";
import { judge, type Judgement, type Objection, verdictOf } from "../guards/pipeline.ts";
import { SettingsWatch } from "../guards/skipped-checks/settings-watch.ts";
import { Switches } from "../guards/switches.ts";
import { despiteStoreFault } from "../store/fault.ts";
import { Grants } from "../store/grants.ts";
import { callOf, guardContext, replyTo } from "./guard-context.ts";
import { isLarge, judgeApart } from "./guard-process.ts";
import { log } from "./log.ts";
import type { CallContext } from "./operation.ts";
import type { Services } from "./services.ts";

const SHOWS_NOTICES = new Set(["PreToolUse", "UserPromptSubmit", "Stop"]);

function clientIn({ HOME: home = "", CLAUDE_CONFIG_DIR: configDir, TMPDIR: tmpdir }: Record<string, string>): Client {
  return { home, tmpdir, configDir: configDir || `${home}/.claude`, attended: true };
}

/** Connects hook events to the guards. */
export class Guarding {
  switches!: Switches;
  private creations!: CreationStore;
  private readonly settings = new SettingsWatch();
  private readonly configsSeen = new WeakSet<Config>();
  /** The client drops a notice that answers ConfigChange, so it waits here for the session's next event. */
  private readonly unshown = new Map<string, string>();
  /** Stands in for the client when a command is screened outside a hook. */
  private lastClient?: Client;

  constructor(private readonly services: Services) {}

  async start(): Promise<void> {
    const { store, configs, ledger } = this.services;
    this.creations = new CreationStore(store);
    this.switches = new Switches(store, configs, ledger);
    await this.switches.noticeEdits().catch(despiteStoreFault);
  }

  expire(): Promise<void> {
    return this.creations.expire();
  }

  /** Sees every hook event. */
  async on(event: HookEvent, worktree: Worktree | undefined): Promise<Reply | undefined> {
    const { session_id: session, hook_event_name: name } = event.payload;
    this.lastClient = event.client;
    const reply = mergeReplies(await this.route(event, worktree), this.services.storeWatch.noticeFor(event.payload));
    if (name === "ConfigChange" && reply?.notice) this.unshown.set(session, reply.notice);
    const notice = this.unshown.get(session);
    if (!notice || !SHOWS_NOTICES.has(name)) return reply;
    this.unshown.delete(session);
    return mergeReplies(reply, { notice });
  }

  private route(event: HookEvent, worktree: Worktree | undefined): Promise<Reply | undefined> | Reply | undefined {
    const { payload, client } = event;
    switch (payload.hook_event_name) {
      case "PreToolUse":
        return this.before(event, worktree);
      case "PostToolUse":
      case "PostToolUseFailure":
        return this.after(event, worktree);
      case "ConfigChange":
        return this.onConfigChange(event, worktree);
      case "SessionStart":
        this.services.later(() => this.settings.accept(client.configDir, client.projectDir ?? payload.cwd));
    }
  }

  /** The verdict on a shell command that is not being run now. It has no side effects. */
  async screen(command: string, context: CallContext): Promise<Verdict | undefined> {
    return verdictOf((await this.examine(command, context)).objections);
  }

  /** All that `screen` found. `env` is that of a person who asks. */
  async examine(command: string, { cwd, caller }: CallContext, env?: Record<string, string>): Promise<Judgement> {
    const own = clientIn(env ?? Deno.env.toObject()), last = this.lastClient;
    // The last client may have been another session's, in another project.
    const client = { ...env ? own : last ?? own, pluginRoot: last?.pluginRoot, attended: true, projectDir: undefined };
    const payload = { hook_event_name: "PreToolUse", session_id: caller?.sessionId ?? "", cwd };
    const creations = await this.creations.of(payload.session_id);
    const context = this.contextOf({ payload, client }, findWorktree(cwd), creations);
    return await judge({ tool: "Bash", input: { command } }, { ...context, dryRun: true });
  }

  private contextOf(event: HookEvent, worktree: Worktree | undefined, creations?: Creations): GuardContext {
    const { services } = this, { home, configs, grants, chains } = services;
    const { config, offHere } = configs.for(worktree?.root ?? event.client.projectDir);
    if (!this.configsSeen.has(config)) {
      this.configsSeen.add(config);
      services.later(() => this.switches.noticeEdits());
    }
    return guardContext(event, { home, worktree, config, offHere, grants, creations, chains });
  }

  private answer({ payload }: HookEvent, objections: readonly Objection[], context: GuardContext): Reply | undefined {
    const { services } = this;
    if (objections.length > 0) services.later(() => logDecisions(services.store, objections, callOf(payload), context));
    return replyTo(payload, objections);
  }

  private judgeAnySize(call: ToolCall, context: GuardContext) {
    if (!isLarge(call)) return judge(call, context);
    return judgeApart(call, context).catch((error) => {
      log(this.services.home, error);
      return judge(call, context);
    });
  }

  private async before(event: HookEvent, worktree: Worktree | undefined): Promise<Reply | undefined> {
    const { payload } = event, creations = await this.creations.of(payload.session_id);
    const context = this.contextOf(event, worktree, creations);
    const { effects, objections, faults } = await this.judgeAnySize(callOf(payload), context);
    for (const fault of faults) log(this.services.home, fault);
    if (objections[0]?.verdict !== "deny") creations.begin(payload.tool_use_id ?? "", effects, Date.now());
    return this.answer(event, objections, context);
  }

  private async after(event: HookEvent, worktree: Worktree | undefined): Promise<undefined> {
    const { payload } = event, call = callOf(payload);
    const { session_id: session, tool_use_id: id = "", duration_ms } = payload;
    const creations = await this.creations.of(session);
    const made = call.tool === "Write" && Object(payload.tool_response).type === "create";
    const addition = creations.end(id, Date.now(), duration_ms) ??
      (made && creations.confirm(realPath(String(call.input.file_path))));
    if (addition) this.services.later(() => this.creations.save(session, addition));
    if (!mayBrowse(call)) return;
    await rememberOrigins(call, this.contextOf(event, worktree), this.services.grants).catch(despiteStoreFault);
  }

  private onConfigChange(event: HookEvent, worktree: Worktree | undefined): Reply | undefined {
    const context = this.contextOf(event, worktree);
    return this.answer(event, this.settings.objectionsTo(event.payload.file_path, context), context);
  }
}

function contextWithoutDaemon(home: string, event: HookEvent): GuardContext {
  const worktree = findWorktree(event.payload.cwd), grants = new Grants();
  const { config } = new Configs(home, grants).for(worktree?.root ?? event.client.projectDir);
  return guardContext(event, { home, worktree, config, grants });
}

export function examineWithoutDaemon(home: string, command: string): Promise<Judgement> {
  const payload = { hook_event_name: "PreToolUse", session_id: "", cwd: Deno.cwd() };
  const context = contextWithoutDaemon(home, { payload, client: clientIn(Deno.env.toObject()) });
  return judge({ tool: "Bash", input: { command } }, { ...context, dryRun: true });
}

/** The same guards for when there is no daemon, and perhaps no usable state folder. */
export async function guardWithoutDaemon(home: string, event: HookEvent): Promise<Reply | undefined> {
  const { payload } = event, { hook_event_name: name, file_path: file } = payload;
  if (name !== "PreToolUse" && name !== "ConfigChange") return undefined;
  const context = contextWithoutDaemon(home, event);
  if (name === "ConfigChange") return replyTo(payload, new SettingsWatch().objectionsTo(file, context));
  return replyTo(payload, (await judge(callOf(payload), context)).objections);
}
