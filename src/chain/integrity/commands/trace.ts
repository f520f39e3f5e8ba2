import type { TreeView } from "../trees.ts";

/** A definition that a command leads to: a script, a target, a variable. */
export interface Step {
  /** Absolute. */
  readonly path: string;
  /** As a person would name it: `script "test"`. */
  readonly label: string;
  /** Undefined when it would be used if it were there, as with `pretest`. */
  readonly value: string | undefined;
  /** Tells the same step in two trees, where its file may differ. */
  readonly key: string;
  /** It takes effect by being there, with no edit to the step that leads to it. */
  readonly isImplicit?: boolean;
}

/** A start of a test runner. */
export interface Run {
  readonly runner: string;
  readonly cwd: string;
  readonly args: string[];
}

/** What the readers of each tool see while a command is followed through one tree. */
export interface Trace {
  readonly tree: TreeView;
  readonly runs: Run[];
  /** Records a step, then calls `inside` to follow what it leads to. A step that was already seen is not followed again. */
  step(step: Step, inside?: () => void): void;
  follow(script: string, cwd: string): void;
}

export type Tool = (trace: Trace, args: string[], cwd: string, program: string) => void;
