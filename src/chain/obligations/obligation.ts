import type { Advancing } from "../advance.ts";
import type { Chain } from "../chain.ts";
import type { Assignment } from "../crew/persona.ts";
import type { Inspection, Rules, Run } from "../facts.ts";
import type { ChainRecord } from "../record.ts";

/** Everything that an obligation may look at. */
export interface Situation {
  readonly record: ChainRecord;
  readonly tree: string;
  readonly rules: Rules;
  /** Absent until the daemon has read this tree's difference from the base. */
  readonly inspection: Inspection | undefined;
  readonly dirtySubmodules: readonly string[];
  /** The tree on which a check has to fail, if not the base. */
  readonly before?: string;
  /** Failures from before this time get another try. `next` sets it; looking at a chain does not. */
  readonly retryBefore: number;
}

/** A flow's own I/O, inside `next`. It has to append a fact, or throw a Refusal. What it returns goes to the model. */
export type Action<Input = void> = (chain: Chain, setting: Advancing, input: Input) => Promise<string | void>;

/** Work that the daemon does itself, inside `next`. */
export type Task =
  | { kind: "inspect" }
  | { kind: "run"; command: string }
  /** Runs on a copy of `tree`, with the chain's tests laid over it if `withTests`. */
  | { kind: "scratch"; command: string; where: Exclude<Run["where"], "worktree">; tree: string; withTests?: boolean }
  | { kind: "record-red"; command: string }
  | { kind: "open-round" }
  | { kind: "give-up" }
  | { kind: "finish" }
  | { kind: "act"; act: Action };

/** What would move an unmet obligation on, and who has to do it. */
export type Step =
  | { by: "daemon"; task: Task }
  /** `text` is said to the model. For `person` it names the `decide` call that asks them. */
  | {
    by: "model" | "person" | "reviewers";
    text: string;
    log?: string;
    /** What the next spawns are given. */
    seats?: Assignment[];
    /** Takes the `submit` of a `next` call. */
    takes?: Action<unknown>;
    /** Nothing is due before the person's next prompt, so the turn may end. */
    rests?: boolean;
  };

export interface Obligation {
  readonly id: string;
  readonly status: "met" | "waived" | "unmet";
  /** One line for a person: the evidence, or what is missing. */
  readonly detail: string;
  readonly step?: Step;
  /** Unmet, but config says not to insist. Such a chain can end, though never as proven. */
  readonly advisory?: boolean;
  /** What a waiver is tied to, if not the tree. When that changes, the waiver lapses. */
  readonly basis?: string;
  /** The only thing missing is a base that can be run. */
  readonly needsBase?: boolean;
  /** A person's yes to this meets it: see `byPerson`. */
  readonly question?: string;
  readonly wantsAnswer?: boolean;
  readonly commands?: readonly string[];
}

export type Verdict = Omit<Obligation, "id">;

export const met = (detail: string): Verdict => ({ status: "met", detail });

export const unmet = (detail: string, step: Step): Verdict => ({ status: "unmet", detail, step });

export const awaiting = (task: Task, detail = "not checked on this tree yet"): Verdict =>
  unmet(detail, { by: "daemon", task });

export const callDecide = (action: string, target?: string): string =>
  `call \`decide\` with ${JSON.stringify({ action, target })} and a reason`;
