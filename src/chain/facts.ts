import type { RunResult } from "../runner/run.ts";
import type { Channel } from "../store/ledger.ts";
import type { CrewFact } from "./crew/crew.ts";
import type { TestChange } from "./integrity/test-changes.ts";
import type { Plan } from "./plan.ts";
import type { ReviewFact } from "./review/facts.ts";

export type ChainState = "open" | "proven" | "waived" | "unproven" | "abandoned";

export interface Place {
  root: string;
  branch: string;
}

export interface Owner {
  session: string;
  /** The client's process, which outlives `/clear`. */
  pid?: number;
  /** When that process started, which tells it from a later one with the same id. */
  started?: string;
}

/** The config that a verdict depends on. */
export interface Rules {
  suite: "required" | "advisory";
  criteria: "required" | "advisory";
  strictTdd: boolean;
  rounds: number;
  /** A person has waived, for the whole repository, whatever needs a base that cannot be run. */
  baseWaived: boolean;
}

export interface Run {
  command: string;
  folder: string;
  /** `worktree` is the real thing. `scratch` is a copy of some tree, and `control` a copy of the current one. */
  where: "worktree" | "scratch" | "control";
  /** The tree id; for a scratch run with tests laid over it, `tree+digest`. */
  content: string;
  /** Absent when the copy could not be made. */
  result?: RunResult;
  unavailable?: string;
  /** The folder with what a check of the running app saw. */
  evidence?: string;
  /** Files that changed while it ran. Such a run counts for nothing. */
  disturbed?: string[];
}

/** What the daemon read from the difference between the base and one tree. */
export interface Inspection {
  tree: string;
  /** Digest of the pinned commands that it was made for. */
  commands: string;
  fileCount: number;
  /** The first few files that the session changed and that are neither tests nor prose. */
  production: string[];
  /** The first few such files that differ from what the chain found, whatever was uncommitted by then. */
  sinceOpening: string[];
  /** The first few that were changed before the session, and not since. */
  older: string[];
  /** Digest of the chain's tests; empty when it changes none. */
  tests: string;
  /** The first few changed test files that hold something. */
  testFiles: string[];
  /** Those of them that assert nothing. */
  hollow: string[];
  testChanges: TestChange[];
  sensitive: string[];
}

export type Decision =
  /** `basis` is what the obligation rested on when the person saw it. */
  | { action: "waive" | "confirm"; target: string; basis: string }
  | { action: "accept"; changes: string[] }
  | { action: "approve"; command: string }
  | { action: "extend"; rounds: number }
  | { action: "tdd"; strict: boolean }
  | { action: "pause" | "resume" };

export type Fact =
  | {
    type: "opened";
    place: Place;
    base: { commit?: string; tree: string };
    /** Untracked files unchanged since before this time are bystanders. */
    sessionStartedAt: number;
    /** It proves no change, so its verdict covers no commit. See `Flow.aside`. */
    aside?: boolean;
  }
  /** The worktree at first approval, with the `older` changes that were there before the session. */
  | { type: "found"; tree: string; dirtySubmodules: readonly string[]; bystanders: string[]; older: string[] }
  | { type: "approved"; plan: Plan; folder: string }
  /** A flow that begins without a person's yes. Its plan has no commands. */
  | { type: "started"; plan: Plan; folder: string; request: string }
  | { type: "transferred"; owner?: Owner; place: Place }
  | { type: "left" }
  | { type: "turn"; active: boolean }
  | { type: "written"; path: string }
  | { type: "outputs"; paths: string[] }
  | { type: "inspected"; inspection: Inspection }
  | { type: "ran"; run: Run }
  | { type: "red"; command: string }
  | { type: "noted"; tree: string; note: string }
  /** For the journal alone: a prompt, the end of a reply, or an action that `next` gave. */
  | { type: "said"; by: "person" | "model" | "assay"; text: string }
  | { type: "entry"; kind: string; data: object }
  | { type: "bound"; spawn: string; agent: string }
  | { type: "finished"; spawn: string; tree?: string }
  | { type: "decided"; decision: Decision; reason: string; channel: Channel }
  | { type: "concluded"; tree: string; state: ChainState; rules: Rules; bystanders: string[]; aside?: boolean }
  | { type: "reopened" }
  | { type: "ended"; how: "delivered" | "finished" | "replaced" | "abandoned" | "out-of-rounds" }
  | ReviewFact
  | CrewFact;

export type Timed<T> = T & { at: number };
export type FactOf<Type extends Fact["type"]> = Timed<Extract<Fact, { type: Type }>>;
