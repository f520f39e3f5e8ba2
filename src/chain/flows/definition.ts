import type { Config } from "../../config/config.ts";
import type { Worktree } from "../../git/worktree.ts";
import type { Chain } from "../chain.ts";
import type { Chains } from "../chains.ts";
import type { Assignment, Persona } from "../crew/persona.ts";
import type { Assessment } from "../flow.ts";
import type { Action, Obligation, Situation } from "../obligations/obligation.ts";
import type { Plan } from "../plan.ts";
import type { ChainRecord } from "../record.ts";

/** Where a chain is about to be opened or amended. */
export interface Opening {
  readonly worktree: Worktree;
  readonly folder: string;
  readonly config: Config;
  readonly chains: Pick<Chains, "byId">;
  /** The live chain that a plan amends, or that an aside runs beside. */
  readonly live?: Chain;
  /** Where the chain that a plan amends stands now, for a flow with gates before its approval. */
  assess?(): Promise<Assessment>;
  /** Otherwise the latest chain here. */
  readonly previous?: Chain;
}

/** What a flow makes of a plan. */
export interface Prepared {
  /** Stored as the plan's `details`. */
  details?: unknown;
  /** Sentences for the approval. */
  notes?: string[];
  /** Further commands to show, screen and pin. */
  commands?: string[];
  delivery?: Plan["delivery"];
  judgedBy?: Plan["judgedBy"];
}

/** What a flow that needs no approval to begin makes of a request. No command can be pinned this way. */
export interface Started {
  details?: unknown;
  criteria?: string[];
  base?: { commit?: string; tree: string };
  /** Untracked files belong to the tree even if they are older than the session. It needs `base`. */
  withUntracked?: boolean;
}

/** A file tool is about to write `path`, relative to the root of the worktree in which its caller works. */
export interface Edit {
  readonly path: string;
  /** Absent for the main thread, and for an agent without a seat. */
  readonly seat?: Assignment;
}

/** A way of working: a list of obligations on the one engine. */
export interface Flow {
  /**
   * The daemon does all that it can for one stage before anyone else is asked to act, and starts on a stage only when
   * those before it need nothing. A flow that runs commands lists `testChanges`, which gates every run.
   */
  stages(situation: Situation): Obligation[][];
  /** Lets `plan` open or amend it. It runs for the question and again after the yes, so it changes nothing. */
  prepare?(plan: Plan, opening: Opening): Prepared | Promise<Prepared>;
  /** Lets the operation `start` open it. Like `prepare`, it throws a Refusal for what it cannot take. */
  start?(request: { request: string; details: unknown }, opening: Opening): Started | Promise<Started>;
  /** Takes a `submit` that the next step does not ask for, such as a revision. */
  readonly takes?: Action<unknown>;
  /** Who can be assigned to, by role. */
  readonly personas?: Readonly<Record<string, Persona>>;
  /** Why an edit is refused. It is not asked about ignored files. The tree has to catch what the shell does. */
  refuseEdit?(record: ChainRecord, edit: Edit): string | undefined;
  /** It proves no change. It runs beside any other chain, leaves no receipt, and is history with its verdict. */
  readonly aside?: boolean;
  /** What the model is told once the chain needs nothing more. */
  conclusion?(assessment: Assessment, chainId: string): string | undefined;
  /** Removes what it has left on disk, when the chain ends or turns to another flow. */
  cleanUp?(chain: Chain, config: Config): Promise<void>;
}
