import type { PlanInput } from "../../chain/plan.ts";

/** All that a person approves for a work order. */
export interface Terms {
  feature: string;
  /** The path of its definition, where the base lacks that as it was ordered. */
  definition?: string;
  /** The worktree in which it was ordered, and the repository that all of its worktrees share. */
  origin: string;
  repository: string;
  branch: string;
  /** The commit that the branch starts from. */
  start: string;
  plan: PlanInput;
  /** Makes a fresh worktree usable, such as `npm ci`. */
  setup?: string;
  /** Claude Code's permission rules. Whatever else would ask is denied. */
  allow: string[];
  minutes: number;
  turns: number;
}

export interface Order extends Terms {
  id: string;
  orderedAt: number;
  worktree: string;
  state: "queued" | "running" | "ready" | "blocked" | "cancelled";
  attempts: number;
  chain?: string;
  /** The worker of the latest attempt. */
  session?: string;
  stages: { stage: string; at: number }[];
  /** Why it is blocked, or what it asks. */
  question?: string;
  /** What the person has answered, for the next attempt. */
  answers: string[];
  url?: string;
}

/** Where orders have their worktrees: beside the state folder, since nothing in that is the model's to edit. */
export const workFolder = (home: string): string => `${home}-work`;

export const isActive = ({ state }: Order): boolean => state === "queued" || state === "running";

const STAGES: [RegExp, string][] = [
  [/^(forge|branch)$/, "preparing"],
  [/^(review|findings|self-review|reproduction-.*)$/, "reviewing"],
  [/^(description|commit|push|pull-request)$/, "delivering"],
  [/^(ci|ci-budget|ready)$/, "waiting for CI"],
];

/** The stage that an obligation belongs to. The worker has no say in it. */
export const stageOf = (obligation: string): string => STAGES.find(([ids]) => ids.test(obligation))?.[1] ?? "building";
