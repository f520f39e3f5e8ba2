// Committing and pushing as the user would: in their session's environment, past the guards, with their hooks.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../../core/errors.ts";
import { shellQuote, someOf } from "../../../core/text.ts";
import { changedFiles } from "../../../git/diff.ts";
import { firstParents } from "../../../git/history.ts";
import { git, gitLine } from "../../../git/run.ts";
import { withSetting } from "../../../git/settings.ts";
import { DEFINITIONS, sameWork, tracksAnything, withTrackerOf } from "../../../git/tracker-files.ts";
import { runCommand, type RunResult } from "../../../runner/run.ts";
import type { Advancing } from "../../advance.ts";
import type { Chain } from "../../chain.ts";
import { Blocked } from "./attempt.ts";

export interface Destination {
  readonly remote: string;
  readonly branch: string;
}

const AGAIN = "Fix the cause, then call `next`.";

async function runGit(chain: Chain, setting: Advancing, args: string[]): Promise<RunResult> {
  const { root } = chain.place, { timeoutMs, signal } = setting, command = ["git", ...args].map(shellQuote).join(" ");
  const objection = await setting.objection(command);
  if (objection) {
    throw new Blocked(`Assay does not ${args[0]} this. ${objection}`, { fix: `${AGAIN} If you cannot, ask the user.` });
  }
  setting.progress(`Running git ${args[0]}`);
  const onProgress = (ms: number, line: string) =>
    setting.progress(`${Math.round(ms / 1000)} s: git ${args[0]}: ${line}`);
  // A push option in git's config could ask GitLab to merge. An empty one clears them.
  const env = withSetting({ ...setting.env, GIT_TERMINAL_PROMPT: "0" }, "push.pushOption", "");
  const result = await runCommand({ command, root, cwd: root, env, timeoutMs, signal, onProgress });
  if (result.ending === "exited") return result;
  throw new Blocked(`\`git ${args[0]}\` did not finish. It may be waiting for a passphrase.`, { log: result.tail });
}

/** Makes HEAD a commit of exactly `tree`, unless it is one. */
export async function commitTree(chain: Chain, setting: Advancing, tree: string, message: string): Promise<string> {
  const { root, gitDir } = chain.worktree, under = (name: string) => existsSync(join(gitDir, name));
  if (!await setting.chains.isCheckedOut(chain)) throw new Refusal(`${chain.place.branch} is no longer checked out.`);
  if (under("rebase-merge") || under("rebase-apply") || await git(root, ["ls-files", "--unmerged"])) {
    throw new Blocked("A rebase or a merge is unfinished.", { fix: "Finish it, then call `next`." });
  }
  const head = async () => (await firstParents(root, ["--max-count=1"])).at(0), before = await head();
  if (before && await sameWork(root, before.tree, tree) && !under("MERGE_HEAD")) return before.id;
  // The proven tree has the base's definitions. The index keeps its own, and a feature's work takes the new ones along.
  if (chain.plan.feature && tracksAnything(root)) {
    await git(root, [
      "add",
      "--all",
      "--",
      ...DEFINITIONS.filter((path) => existsSync(join(root, path))),
    ], { accept: [1] });
  }
  await git(root, ["read-tree", "--reset", "-i", await withTrackerOf(root, tree, await gitLine(root, ["write-tree"]))]);
  const { exitCode, tail: log } = await runGit(chain, setting, ["commit", "--quiet", "--message", message]);
  // Git's own fatal errors, such as no name or no signing key, are not about the change.
  if (exitCode === 128) throw new Blocked("Git cannot commit here.", { log });
  if (exitCode !== 0) {
    const fix = `${AGAIN} If it only wants another message, commit what is staged yourself. Never skip the hook.`;
    throw new Blocked("A git hook refused the commit.", { fix, log });
  }
  const made = (await head())!;
  if (await sameWork(root, made.tree, tree)) return made.id;
  // Where the hook changed the files too, this lapses at once and the new tree is proven instead.
  const paths = (await changedFiles(root, tree, made.tree)).map(({ path }) => path);
  throw new Blocked(`A git hook changed ${someOf(paths)} in the commit, so it is not the proven tree.`, {
    fix: "Take those changes into the files (`git restore --source=HEAD`), then call `next`.",
  });
}

/** What the model does about commits on a remote branch that the chain lacks. A rebase would need a forced push. */
export const mergeAdvice = ({ remote, branch }: Destination): string =>
  `Run \`git pull --no-rebase --no-edit ${shellQuote(remote)} ${shellQuote(branch)}\` and resolve any conflict, ` +
  "with `git add` on each file. Then call `next`: the result is proven afresh.";

/** One commit to one branch, never by force. */
export async function pushCommit(chain: Chain, setting: Advancing, commit: string, to: Destination): Promise<void> {
  const { remote, branch } = to, { root, branch: local } = chain.place;
  const args = ["push", "--porcelain", "--no-follow-tags", "--", remote, `${commit}:refs/heads/${branch}`];
  const { exitCode, tail: log } = await runGit(chain, setting, args);
  if (exitCode !== 0 && /^!\t.*\t\[rejected\]/m.test(log)) {
    throw new Blocked(`${remote} ${branch} has commits that this branch lacks.`, { fix: mergeAdvice(to) });
  }
  if (exitCode === 128 || exitCode !== 0 && /^!\t/m.test(log)) {
    throw new Blocked(`${remote} could not be reached, or refused the push.`, { log });
  }
  if (exitCode !== 0) throw new Blocked("A git hook refused the push.", { fix: `${AGAIN} Never skip the hook.`, log });
  if (!await gitLine(root, ["for-each-ref", "--format=%(upstream)", `refs/heads/${local}`])) {
    // A single-branch clone has no ref to track.
    await git(root, ["branch", `--set-upstream-to=refs/remotes/${remote}/${branch}`, "--", local], {
      accept: [1, 128],
    });
  }
}
