// Replays a command line's staging steps on a throwaway index and object store. The user's own stay as they are.
import { mkdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { realPath } from "../../core/files.ts";
import { isWithin } from "../../core/paths.ts";
import { git, GitError } from "../../git/run.ts";
import { withScratchIndex } from "../../git/tree.ts";
import type { Worktree } from "../../git/worktree.ts";
import { type GitCall, textsOf, type Word } from "../effects/effects.ts";
import { type Options, parseOptions } from "../effects/options.ts";

const ADD = {
  valued: "--chmod --pathspec-from-file",
  flags: "--all --force --update --dry-run --patch --intent-to-add",
};
/** No hook runs, no shared index is left in the repository, and no time goes into packing what is thrown away. */
const THROWAWAY = ["hooksPath=/dev/null", "splitIndex=false", "safecrlf=false", "looseCompression=0"]
  .flatMap((setting) => ["-c", `core.${setting}`]);

function addOptions({ subcommand, args }: GitCall): Options | undefined {
  const options = subcommand === "add" || subcommand === "stage" ? parseOptions(args, ADD) : undefined;
  return options?.has("-n", "--dry-run") ? undefined : options;
}

export function addsByForce(call: GitCall): boolean {
  return addOptions(call)?.has("-f", "--force") ?? false;
}

export function isForceAdded(path: string, call: GitCall): boolean {
  if (!call.cwd || !addsByForce(call)) return false;
  return addOptions(call)!.operands.some(({ text }) => isWithin(path, realPath(resolve(call.cwd!, text))));
}

/** Paths that cannot be known before the command runs may be any. */
export function pathspecsOf(operands: readonly Word[]): string[] {
  return operands.map(({ text, known, pattern }) => known ? text : pattern ?? ":/");
}

/** A git command that has the same effect on the index as `call`, and no other. */
export function stagingStep(call: GitCall): string[] | undefined {
  const add = addOptions(call);
  if (add) {
    const onlyTracked = add.has("-u", "--update", "-p", "--patch", "-i", "--interactive");
    const all = onlyTracked || add.has("-A", "--all", "--pathspec-from-file");
    const forced = addsByForce(call) && add.operands.every(({ known }) => known) ? ["--force"] : [];
    const flags = [onlyTracked ? "--update" : "--all", ...forced, ...add.has("-N", "--intent-to-add") ? ["-N"] : []];
    return add.operands.length > 0 || all ? ["add", ...flags, "--", ...pathspecsOf(add.operands)] : undefined;
  }
  if (!/^(?:rm|reset|restore)$/.test(call.subcommand)) return undefined;
  const options = parseOptions(call.args, { valued: "-s --source" }), paths = textsOf(options.operands);
  if (call.subcommand === "rm") return paths.length > 0 ? ["rm", "-rqf", "--cached", "--", ...paths] : undefined;
  if (call.subcommand === "reset" ? options.has("--soft") : !options.has("-S", "--staged")) return undefined;
  // With a path after `--`, reset never moves HEAD.
  const unstaged = paths.filter((path) => !/^(?:HEAD|@)(?:[~^]|$)/.test(path));
  return ["reset", "-q", "--", ...unstaged.length > 0 ? unstaged : [":/"]];
}

export async function replay(
  cwd: string,
  step: string[],
  options: string[],
  env: Record<string, string>,
): Promise<void> {
  try {
    await git(cwd, [...THROWAWAY, ...options, ...step], { env });
  } catch (error) {
    if (!(error instanceof GitError && /did not match|ignored by|outside repository/.test(error.message))) throw error;
    // One path that does not exist yet makes git refuse them all.
    const head = step.slice(0, step.indexOf("--") + 1), paths = step.slice(head.length);
    if (paths.length > 1) { for (const path of paths) await replay(cwd, [...head, path], options, env); }
  }
}

/** Runs `work` with variables that send all that git writes to a temporary folder. */
export function withScratchRepository<T>(worktree: Worktree, work: (env: Record<string, string>) => Promise<T>) {
  return withScratchIndex(worktree, (env) => {
    const objects = join(dirname(env.GIT_INDEX_FILE), "objects");
    mkdirSync(objects);
    const alternates = JSON.stringify(join(worktree.commonDir, "objects"));
    return work({ ...env, GIT_OBJECT_DIRECTORY: objects, GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates });
  });
}

/** The same for a folder in which `git init` has yet to run. */
export async function withNewRepository<T>(root: string, work: (env: Record<string, string>) => Promise<T>) {
  const folder = await Deno.makeTempDir({ prefix: "assay-init-" }), env = { GIT_DIR: folder, GIT_WORK_TREE: root };
  try {
    await git(root, ["init", "--quiet"], { env });
    return await work(env);
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}
