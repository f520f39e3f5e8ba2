import { join } from "node:path";
import { Refusal } from "../core/errors.ts";
import { oneLine } from "../core/text.ts";
import { changedFiles } from "../git/diff.ts";
import { readStatus } from "../git/snapshot.ts";
import { runCheck } from "../runner/app/exercise.ts";
import { needsApp } from "../runner/app/recipe.ts";
import type { RunRequest } from "../runner/run.ts";
import type { ScratchCheckouts } from "../runner/scratch.ts";
import { COMMITTED_OUTPUT, sortOutputs } from "./bystanders.ts";
import type { Chain, Snapshot } from "./chain.ts";
import { evidenceFolder, expireEvidence } from "./evidence.ts";
import type { Run } from "./facts.ts";
import { divideChange } from "./inspect.ts";
import type { Situation, Task } from "./obligations/obligation.ts";
import { contentOf } from "./obligations/runs.ts";

/** What a `next` call lends to the runs that it starts. */
export interface RunSetting {
  /** The state folder. */
  home: string;
  env: Record<string, string>;
  timeoutMs: number;
  signal: AbortSignal;
  progress(message: string): void;
}

/** A command that is running now. */
export interface LiveRun {
  command: string;
  /** " without the change", " in a copy", or nothing for the worktree. */
  where: string;
  startedAt: number;
  log(): string;
}

const running = new WeakMap<Chain, Set<LiveRun>>();

export const liveRunsOf = (chain: Chain): LiveRun[] => [...running.get(chain) ?? []];

function requestFor(
  chain: Chain,
  command: string,
  where: string,
  setting: RunSetting,
): Omit<RunRequest, "root" | "cwd"> {
  const { env, timeoutMs, signal, progress } = setting, what = `${oneLine(command, 80)}${where}`;
  progress(`Running ${what}`);
  const onProgress = (elapsedMs: number, lastLine: string) =>
    progress(`${Math.round(elapsedMs / 1000)} s: ${what}: ${oneLine(lastLine, 100)}`);
  const watch = (log: () => string) => {
    const run = { command, where, startedAt: Date.now(), log }, runs = running.getOrInsert(chain, new Set()).add(run);
    return () => void runs.delete(run);
  };
  return { command, env, timeoutMs, signal, onProgress, watch };
}

/** Runs commands in the worktree, and binds them to its tree if that was the same before and after. */
export async function runInWorktree(
  chain: Chain,
  commands: readonly string[],
  before: Snapshot,
  setting: RunSetting,
  again = false,
): Promise<Snapshot> {
  const { root } = chain.place,
    { folder, shellCalls } = chain,
    runs: Pick<Run, "command" | "result" | "evidence">[] = [];
  for (const command of commands) {
    const evidence = needsApp(command) ? evidenceFolder(setting.home, chain.id, before.tree, command) : undefined;
    if (evidence) await expireEvidence(setting.home);
    const place = { root, cwd: join(root, folder), app: chain.plan.app, evidence };
    const result = await runCheck({ ...requestFor(chain, command, "", setting), ...place });
    if (result.ending === "cancelled") break;
    runs.push({ command, result, evidence });
  }
  const status = await readStatus(chain.worktree);
  const sorted = sortOutputs(chain, before.status.untracked, status.untracked, chain.shellCalls !== shellCalls);
  await chain.append(...sorted.edited.map((path) => ({ type: "written" as const, path })), {
    type: "outputs",
    paths: sorted.made,
  });
  const after = await chain.snapshot(status),
    outputs = new Set(after.bystanders.filter((path) => chain.outputs.has(path)));
  // A file that turns out to be a run's output leaves the tree; that is no edit.
  const edited = (await changedFiles(root, before.tree, after.tree)).filter(({ path }) => !outputs.has(path));
  // A first run has made its lock file or snapshots. The commands run once more, on the tree that has them.
  const settling = edited.length > 0 &&
    edited.every(({ path, status }) => status === "added" && COMMITTED_OUTPUT.test(path));
  if (settling && !again) return await runInWorktree(chain, commands, after, setting, true);
  const disturbed = edited.length > 0 ? edited.slice(0, 20).map(({ path }) => path) : undefined;
  for (const run of runs) {
    await chain.append({ type: "ran", run: { ...run, folder, where: "worktree", content: after.tree, disturbed } });
  }
  return after;
}

/** Runs a command on a copy of some tree, leaving the worktree alone. */
export async function runInScratch(
  chain: Chain,
  task: Extract<Task, { kind: "scratch" }>,
  { tree, inspection }: Situation,
  scratch: ScratchCheckouts,
  setting: RunSetting,
): Promise<void> {
  const { command, where } = task, { folder } = chain;
  const run: Run = { command, folder, where, content: contentOf(task, inspection?.tests) };
  try {
    const files = task.withTests ? await changedFiles(chain.place.root, task.tree, tree) : [];
    const content = {
      tree: task.tree,
      overlay: (await divideChange(chain, files)).tests,
      isCurrent: where === "control",
    };
    const request = requestFor(chain, command, where === "control" ? " in a copy" : " without the change", setting);
    run.result = await scratch.run(chain.worktree, content, { ...request, folder, app: chain.plan.app });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    run.unavailable = oneLine(error.message, 400);
  }
  if (run.result?.ending !== "cancelled") await chain.append({ type: "ran", run });
}
