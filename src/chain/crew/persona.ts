import type * as z from "zod";
import type { Chain } from "../chain.ts";
import type { GradedFinding } from "../review/facts.ts";

/** Agents are named for what they may touch: a reviewer reads, and a builder also edits and runs commands. */
export type AgentKind = "reviewer" | "builder";

/** A piece of work for one agent. It is stored, so it is plain data. */
export interface Assignment<About = unknown> {
  /** Names the work. Once it is sealed it is never offered again, so work that has to be redone gets a new key. */
  key: string;
  /** For people and the brief's heading, such as "verifier 2". */
  name: string;
  /** Which of the flow's personas does it. */
  role: string;
  about?: About;
  /** The worktree in which it is done, if not the chain's. */
  root?: string;
}

/** What an agent has reported. */
export interface Filing<Result = unknown> {
  /** The tree when it reported, against which its findings were graded. */
  tree: string;
  findings: GradedFinding[];
  result: Result;
}

/** A title and its text. One without text is left out. */
export type Section = readonly [string, string | false | undefined];

/** What a flow asks of one kind of agent. */
export interface Persona<Result = unknown, About = unknown> {
  readonly agent: AgentKind;
  /** All that the agent is told, including the shape of its `result`. */
  brief(seat: Assignment<About>, chain: Chain): Section[] | Promise<Section[]>;
  /** The `result` that its `report` must carry. */
  readonly result?: z.ZodType<Result>;
  /** Checks a report before it is stored, and gives the result to store. A Refusal goes back to the agent. */
  examine?(filing: Filing<Result>, seat: Assignment<About>, chain: Chain): unknown;
  /** What the agent should hear about a report that was stored, while it can still put things right. */
  remark?(
    filing: Filing<Result>,
    seat: Assignment<About>,
    chain: Chain,
  ): string | undefined | Promise<string | undefined>;
}
