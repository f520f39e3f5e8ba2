import type { Section } from "../crew/persona.ts";
import type { Finding } from "./findings.ts";

export type Severity = "critical" | "important" | "suggestion";

/** `verified` says that the quote is there, not that the claim is true. */
export type Grade = "verified" | "moved" | "unsupported";

export interface Citation {
  path: string;
  line?: number;
  quote: string;
}

export interface GradedFinding extends Citation {
  severity: Severity;
  claim: string;
  /** A command that fails while the fault is there. */
  reproduction?: string;
  grade: Grade;
  /** The tree in which the quote was found: the reviewed one, or an earlier one for a removed line. */
  foundIn?: { tree: string } | "criteria";
}

export interface Ruling {
  id: string;
  verdict: "fixed" | "stands" | "wrong";
  reason?: string;
}

export interface Seat {
  /** Unique in its round, such as "security" or "security 2/3". */
  name: string;
  /** A built-in role, or `persona:<name>`. */
  role: string;
  /** What it looks for, if its role does not say. */
  task?: string;
  /** Which part of a split diff it reads. */
  part: number;
  /** The standing findings that it rules on. */
  rulesOn: string[];
}

/** What a review that stands alone is about. It has one round, and no approved plan. */
export interface Subject {
  /** What reviewers are told in place of a plan and its evidence. */
  context: Section[];
  /** A plan that is reviewed in place of a diff. */
  plan?: string;
  /** The folder with a copy of the tree, if that is not the worktree's. */
  root?: string;
  /** The tree that personas and overlays are read from. */
  trusted: string;
}

export interface Round {
  /** It reviews the difference between these two trees. */
  from: string;
  tree: string;
  requirements: string;
  seats: Seat[];
  /** A critical finding opened it, so it counts against the budget. */
  counted: boolean;
  subject?: Subject;
}

export type ReviewFact =
  | { type: "round"; round: Round }
  /** A spawn of a reviewer, named by its tool-use id, took a seat of the latest round. */
  | { type: "spawned"; spawn: string; seat: string }
  | { type: "reported"; agent: string; findings: GradedFinding[]; rulings: Ruling[] }
  /** A critical finding of the chain before, whose code is part of this change too. */
  | { type: "inherited"; finding: Finding }
  /** The fix of a finding has been taken back. */
  | { type: "relapsed"; finding: string }
  | { type: "disputed"; finding: string; argument: string };
