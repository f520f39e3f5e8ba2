import { join, resolve } from "node:path";
import { accountsIn, defaultConfigDir } from "../../claude/transcripts/layout.ts";
import type { Answers } from "../../trail/answers.ts";
import { realFolder } from "../../trail/files.ts";
import { cutoffOf } from "../../trail/index/limits.ts";
import { Notes } from "../../trail/notes.ts";
import type { CallContext, OperationContext } from "../operation.ts";
import type { Services } from "../services.ts";
import { Keeper } from "./keeper.ts";
import { Messenger } from "./messenger.ts";
import type { Query } from "./protocol.ts";
import { Queries } from "./queries.ts";
import { Recorder } from "./recorder.ts";

/** Who asks. A hook's question comes without an environment; `only` limits indexing to one transcript. */
export type Asking = CallContext & Partial<Pick<OperationContext, "env" | "progress">> & { only?: string };

/** The daemon's part of the trail. */
export class Trail {
  readonly recorder: Recorder;
  readonly keeper: Keeper;
  readonly messenger: Messenger;
  readonly forgotten = new Set<string>();
  /** The sessions and chains whose takeover is under way. */
  readonly moving = new Set<string>();
  private readonly configDirs = new Set<string>();
  private readonly queries = new Queries();

  private constructor(private readonly services: Services, readonly notes: Notes) {
    this.recorder = new Recorder(services, notes, this.forgotten);
    this.keeper = new Keeper(this.recorder);
    this.messenger = new Messenger(services, notes);
  }

  static async open(services: Services): Promise<Trail> {
    const trail = new Trail(services, await Notes.open(services.home));
    for (const { session } of await trail.notes.all("forgotten")) trail.forgotten.add(session);
    for (const { path } of await trail.notes.all("config_dirs")) trail.configDirs.add(path);
    await trail.recorder.load();
    await trail.messenger.load();
    return trail;
  }

  async close(): Promise<void> {
    await this.queries.close();
    await this.recorder.save();
    await this.notes.close();
  }

  async tidy(): Promise<void> {
    this.keeper.sweep();
    await this.notes.expire(cutoffOf(this.services.configs.for(undefined).config["trail.keepDays"]));
  }

  noteConfigDir(path: string): void {
    if (this.configDirs.has(path) || !path.startsWith("/")) return;
    this.configDirs.add(path);
    this.services.later(() => this.notes.put("config_dirs", { path }));
  }

  async ask<Method extends keyof Answers>(
    { cwd, caller, env, progress, only }: Asking,
    method: Method,
    ...args: Parameters<Answers[Method]>
  ): Promise<Awaited<ReturnType<Answers[Method]>>> {
    const { config } = this.services.configs.for(undefined), home = env?.HOME ?? Deno.env.get("HOME") ?? "/";
    const configDir = env?.CLAUDE_CONFIG_DIR ? resolve(cwd, env.CLAUDE_CONFIG_DIR) : defaultConfigDir(home);
    if (env) this.noteConfigDir(configDir);
    const configured = config["trail.configDirs"].map((path) =>
      path.startsWith("~") ? join(home, path.slice(1)) : path
    );
    const named = [defaultConfigDir(home), ...configured, ...this.configDirs, ...accountsIn(home)].map((path) =>
      resolve(path)
    );
    const configDirs = [...new Set(named)].filter(realFolder);
    const limits = { keepDays: config["trail.keepDays"], maxBytes: config["trail.maxMegabytes"] * 2 ** 20 };
    const chains = this.services.chains.allLive().map(({ id, plan, owner }) => ({
      id,
      title: plan.title,
      owner: owner?.session,
    }));
    await this.recorder.save();
    const asker = { cwd, home, configDir, session: caller?.sessionId };
    const query: Query<Method> = { method, args, asker, chains, refresh: { ...limits, configDirs, only } };
    return await this.queries.ask(query as Query, progress) as never;
  }
}
