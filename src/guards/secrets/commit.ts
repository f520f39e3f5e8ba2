import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { realPath } from "../../core/files.ts";
import { gitLine } from "../../git/run.ts";
import { findWorktree } from "../../git/worktree.ts";
import { textAt } from "../../secrets/file-text.ts";
import type { Leak } from "../../secrets/leak.ts";
import { type Effects, type FileEffect, type GitCall, textsOf } from "../effects/effects.ts";
import { type Options, parseOptions } from "../effects/options.ts";
import { reaches } from "../effects/selection.ts";
import type { Repository } from "./blobs.ts";
import { messageLeaks, stagedLeaks } from "./changes.ts";
import { withComingIgnores } from "./ignores.ts";
import { pathspecsOf, replay, stagingStep, withNewRepository, withScratchRepository } from "./staging.ts";

const COMMIT = {
  valued: "-m -F -C -c -t --message --file --reuse-message --reedit-message --template --author --date --fixup " +
    "--squash --cleanup --trailer --pathspec-from-file",
  attached: "-S -u",
  flags: "--all --amend --include --only --dry-run --allow-empty --allow-empty-message",
};

export const commitOptions = (call: GitCall): Options => parseOptions(call.args, COMMIT);

function messageOf(options: Options, { cwd, invocation }: GitCall, { files }: Effects): string {
  const fromFiles = textsOf(options.values("-F", "--file")).map((name) => {
    if (name === "-") return invocation.stdin ?? "";
    const path = realPath(resolve(cwd!, name));
    return files.findLast((file) => file.path === path && file.action === "write")?.added ?? textAt(path);
  });
  return [...textsOf(options.values("-m", "--message", "--trailer")), ...fromFiles].join("\n\n");
}

/** An amended commit holds all that HEAD added, too. */
async function parentOfHead({ cwd, env }: Repository): Promise<string> {
  return await gitLine(cwd, ["rev-parse", "--quiet", "--verify", "HEAD^"], { env, accept: [1] }) ||
    await gitLine(cwd, ["hash-object", "-t", "tree", "/dev/null"], { env });
}

interface Staging {
  /** What the call stages itself. */
  readonly step?: string[];
  /** The part of the index that counts; all of it if empty. */
  readonly pathspecs: readonly string[];
  readonly amends?: boolean;
}

/** What the index would add to the history once `call` and the steps before it have run. */
async function leaksOnceStaged(call: GitCall, own: Staging, effects: Effects, home: string): Promise<Leak[]> {
  if (!call.cwd || !existsSync(call.cwd)) return [];
  const cwd = realPath(call.cwd), worktree = findWorktree(cwd), root = worktree?.root ?? cwd;
  const earlier = effects.git.slice(0, effects.git.indexOf(call))
    .filter(({ cwd }) => cwd && existsSync(cwd) && (findWorktree(cwd)?.root ?? realPath(cwd)) === root);
  if (!worktree && !earlier.some(({ subcommand }) => subcommand === "init")) return [];
  const steps = [...earlier.map((other) => ({ cwd: other.cwd!, step: stagingStep(other) })), { cwd, step: own.step }];

  const inspect = async (env?: Record<string, string>) =>
    await stagedLeaks({ cwd, env }, own.pathspecs, own.amends ? await parentOfHead({ cwd, env }) : undefined);
  if (worktree && !steps.some(({ step }) => step)) return await inspect();

  const position = effects.invocations.indexOf(call.invocation);
  const before = effects.files.filter(({ invocation }) => effects.invocations.indexOf(invocation!) < position);
  const stage = (env: Record<string, string>) =>
    withComingIgnores(root, before, home, async (options) => {
      for (const { cwd, step } of steps) if (step) await replay(cwd, step, options, env);
      return await inspect(env);
    });
  const leaks = await (worktree ? withScratchRepository(worktree, stage) : withNewRepository(root, stage));
  // A file that the command first rewrites or deletes will not be staged as it is now.
  return leaks.filter(({ path }) => !before.some((effect) => replaces(effect, join(root, path))));
}

function replaces(effect: FileEffect, path: string): boolean {
  return ["write", "edit", "delete"].includes(effect.action) && !effect.movedTo && reaches(effect, path);
}

export async function commitLeaks(call: GitCall, effects: Effects, home: string): Promise<Leak[]> {
  const options = commitOptions(call), paths = pathspecsOf(options.operands);
  if (options.has("--dry-run") || !call.cwd) return [];
  const stages = paths.length > 0 || options.has("-a", "--all", "-p", "--patch", "--pathspec-from-file");
  const own = {
    step: stages ? ["add", "--update", "--", ...paths] : undefined,
    pathspecs: options.has("-i", "--include") ? [] : paths,
    amends: options.has("--amend"),
  };
  const inMessage = await messageLeaks(messageOf(options, call, effects));
  return [...inMessage, ...await leaksOnceStaged(call, own, effects, home)];
}

/** `git add --force` takes away the protection that ignoring a file gave. */
export async function forcedLeaks(call: GitCall, effects: Effects, home: string): Promise<Leak[]> {
  const step = stagingStep(call);
  if (!step) return [];
  return await leaksOnceStaged(call, { step, pathspecs: step.slice(step.indexOf("--") + 1) }, effects, home);
}
