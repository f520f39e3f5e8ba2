import { join } from "node:path";
import { someOf } from "../../core/text.ts";
import { gitLine } from "../../git/run.ts";
import type { Worktree } from "../../git/worktree.ts";
import { runCheck } from "../../runner/app/exercise.ts";
import { removeTree } from "../../runner/files.ts";
import type { RunResult } from "../../runner/run.ts";
import { ScratchCheckouts } from "../../runner/scratch.ts";
import { quoted } from "../obligations/runs.ts";
import { outcomeOf } from "./build.ts";
import type { CommandRecord, Receipt } from "./format.ts";
import { describeOutcome } from "./markdown.ts";
import { scrubberFor } from "./scrub.ts";

export interface Rerun {
  command: string;
  outcome: string;
  /** How it differs from the receipt, and the end of its log. */
  difference?: string;
  log?: string;
}

export interface RerunSetting {
  timeoutMs: number;
  onStart(command: string): void;
}

function compare(recorded: CommandRecord, now: ReturnType<typeof outcomeOf>): string | undefined {
  if (recorded.result === "not run") return now.result === "passed" ? undefined : `it ${describeOutcome(now)}`;
  const countsDiffer = recorded.tests &&
    describeOutcome(recorded) !== describeOutcome({ ...recorded, tests: now.tests });
  if (recorded.result !== now.result || recorded.exitCode !== now.exitCode || countsDiffer) {
    return `the receipt says ${describeOutcome(recorded)}, but it ${describeOutcome(now)}`;
  }
  const [then, present] = [recorded, now].map(({ failures }) => failures.toSorted());
  if (JSON.stringify(then) === JSON.stringify(present) || then.length === 0) return undefined;
  return `the receipt's failures are ${someOf(then)}, but those that failed are ${someOf(present) || "not named"}`;
}

async function holdsExactly({ root }: Worktree, tree: string): Promise<boolean> {
  const [head, status] = await Promise.all([
    gitLine(root, ["rev-parse", "--quiet", "--verify", "HEAD^{tree}"], { accept: [1] }),
    gitLine(root, ["status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none"]),
  ]);
  return head === tree && status === "";
}

/** Runs `records` on the receipt's tree: in the worktree if that holds just this content, otherwise in a copy. */
export async function rerun(
  worktree: Worktree,
  { tree, plan: { folder, app } }: Receipt,
  records: CommandRecord[],
  { timeoutMs, onStart }: RerunSetting,
): Promise<Rerun[]> {
  const { root } = worktree, env = Deno.env.toObject(), scrub = scrubberFor(root, folder), reruns: Rerun[] = [];
  const copy = await holdsExactly(worktree, tree) ? undefined : await Deno.makeTempDir({ prefix: "assay-verify-" });
  const scratch = copy && new ScratchCheckouts(copy);
  const run = (command: string): Promise<RunResult> =>
    scratch
      ? scratch.run(worktree, { tree }, { command, env, timeoutMs, app, folder })
      : runCheck({ command, env, timeoutMs, app, root, cwd: join(root, folder) });
  try {
    for (const record of records) {
      onStart(record.command);
      const result = await run(record.command),
        outcome = outcomeOf(result, scrub),
        difference = compare(record, outcome);
      reruns.push({
        command: record.command,
        outcome: describeOutcome(outcome),
        ...difference && { difference: `${quoted(record.command)}: ${difference}`, log: result.tail },
      });
    }
  } finally {
    if (scratch) await scratch.discard(worktree).then(() => removeTree(copy));
  }
  return reruns;
}
