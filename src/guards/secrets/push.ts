import { existsSync } from "node:fs";
import { gitLine } from "../../git/run.ts";
import { findWorktree } from "../../git/worktree.ts";
import type { Leak } from "../../secrets/leak.ts";
import { type Effects, type GitCall, textsOf } from "../effects/effects.ts";
import { parseOptions } from "../effects/options.ts";
import { historyLeaks } from "./changes.ts";
import { commitOptions } from "./commit.ts";

const PUSH = {
  valued: "-o --push-option --repo --receive-pack --exec",
  flags: "--all --branches --mirror --tags --delete --dry-run",
};

const commitAt = (cwd: string, name: string): Promise<string> =>
  gitLine(cwd, ["rev-parse", "--quiet", "--verify", "--end-of-options", `${name}^{commit}`], { accept: [1] });

/** The credentials in the commits that `call` would send and that no remote is known to have. */
export async function pushLeaks(call: GitCall, effects: Effects): Promise<Leak[]> {
  const { cwd } = call, options = parseOptions(call.args, PUSH);
  if (!cwd || !existsSync(cwd) || !findWorktree(cwd) || options.has("-n", "--dry-run", "-d", "--delete")) return [];
  const revisions = [
    ...options.has("--all", "--branches") ? ["--branches"] : [],
    ...options.has("--tags") ? ["--tags"] : [],
    ...options.has("--mirror") ? ["--all"] : [],
  ];
  const sources = textsOf(options.operands.slice(1)).filter((word) => word !== "tag")
    .map((refspec) => refspec.replace(/^\+|:.*/g, ""));
  if (sources.length + revisions.length === 0) sources.push("HEAD");

  const head = await commitAt(cwd, "HEAD");
  const amended = effects.git.slice(0, effects.git.indexOf(call))
    .some((earlier) => earlier.subcommand === "commit" && commitOptions(earlier).has("--amend"));
  for (const source of sources.filter(Boolean)) {
    // A name that does not exist yet is a branch or tag that the same command makes from HEAD.
    const tip = source.includes("*") ? `--glob=${source}` : await commitAt(cwd, source) || head;
    // An amended HEAD is not sent, and what replaces it has been checked as a commit.
    if (tip) revisions.push(amended && tip === head ? `${head}^@` : tip);
  }
  return revisions.length > 0 ? await historyLeaks({ cwd }, [...revisions, "--not", "--remotes"]) : [];
}
