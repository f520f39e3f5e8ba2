import type { Config, ConfigKey } from "../config/config.ts";
import type { Worktree } from "../git/worktree.ts";
import type { Grants } from "../store/grants.ts";
import type { Effects } from "./effects/effects.ts";

export interface ToolCall {
  readonly tool: string;
  readonly input: Readonly<Record<string, unknown>>;
}

/** Where a call happens. Paths are absolute. */
export interface Surroundings {
  readonly cwd: string;
  /** The user's home folder. */
  readonly home: string;
  /** The session's `$TMPDIR`, if set. */
  readonly tmpdir?: string;
  /** The state folder, which is what `$ASSAY_HOME` stands for. */
  readonly assayHome?: string;
  /** The folder that the session was started in. */
  readonly projectDir?: string;
  readonly claudeConfigDir?: string;
  /** The worktree that holds `cwd`. */
  readonly worktree?: Worktree;
}

export interface GuardContext extends Surroundings {
  readonly assayHome: string;
  readonly claudeConfigDir: string;
  readonly pluginRoot?: string;
  readonly config: Config;
  readonly grants: Pick<Grants, "has">;
  readonly sessionId: string;
  /** Set when a subagent makes the call. */
  readonly agent?: {
    readonly id: string;
    readonly type: string;
    /** All that one of Assay's own agents may call. */
    readonly tools?: ReadonlySet<string>;
    /** The folder of its seat, if that is not the session's worktree. */
    readonly root?: string;
  };
  /** A chain is open in `worktree`. */
  readonly chainOpen: boolean;
  /** A chain is open and nobody is there to answer a question. */
  readonly unattended: boolean;
  /** Nothing will be run, so a guard must leave no trace. */
  readonly dryRun: boolean;
  /** Whether this session brought `path`, or a folder above it, into being. */
  createdBySession(path: string): boolean;
  /** Whether `path` is in a worktree that a builder of this session holds, and the caller does not. */
  isOthersWork?(path: string): boolean;
  /** The flow at work in this session that posts on a pull request itself, if there is one. */
  postingFlow?(): string | undefined;
  /** The latest chain of a worktree's branch. This reads the whole tree, so ask only about a suspect call. */
  chainAt(worktree: Worktree): Promise<ChainStanding | undefined>;
}

export interface ChainStanding {
  readonly title: string;
  readonly state: string;
  /** When it ended, if it has. */
  readonly endedAt?: number;
  /** Where the approved plan allows pushes. */
  readonly delivery?: { readonly remote: string; readonly branch: string };
}

/** Guards never allow: no verdict leaves the call to the user's own permissions. */
export interface Verdict {
  readonly verdict: "ask" | "deny";
  /** Names the operand, what is at stake and a safe way forward. */
  readonly reason: string;
}

export interface Guard {
  readonly name: string;
  /** The config key that switches it off. A guard without one has no escape hatch. */
  readonly switch?: ConfigKey;
  /** Returns at once, without a promise, for a call that is not suspect: this runs on every tool call. */
  check(call: ToolCall, effects: Effects, context: GuardContext): Verdict | undefined | Promise<Verdict | undefined>;
}

/** Only the main thread of an attended session can put a question to the person. */
export function askOrDeny({ agent, unattended }: GuardContext, reason: string): Verdict {
  return { verdict: agent || unattended ? "deny" : "ask", reason };
}
