import { count, oneLine, someOf } from "../../core/text.ts";
import { gitFields } from "../../git/run.ts";
import type { KeptBranch } from "../../git/snapshots.ts";
import { textsOf, type Word } from "../effects/effects.ts";
import { parseOptions } from "../effects/options.ts";
import type { Checkout } from "./checkout.ts";
import type { GitRule, Loss } from "./review.ts";
import { lossOfStashes } from "./stashes.ts";

const MAX_BRANCHES = 50;

/** The branches that a word names: itself, or those that a `git branch` before it prints. */
async function namesOf({ text, known, selection }: Word, checkout: Checkout): Promise<string[]> {
  if (selection?.listing?.subcommand !== "branch") return known ? [text] : [];
  const options = parseOptions(selection.listing.args, { valued: "--format --sort" });
  if (selection.vague || options.has("--merged", "-r", "-v")) return [];
  const patterns = options.has("--list", "-l") ? textsOf(options.operands) : [];
  const names = await checkout.lines("branch", "--format=%(refname:lstrip=2)", "--list", "--", ...patterns);
  const indent = options.has("--format") ? "" : "  ";
  return names.filter((name) => selection.keeps?.(indent + name) !== false);
}

/** A squashed or rebased branch has commits of its own, but its changes live on. */
async function livesOn({ name, id }: KeptBranch, checkout: Checkout): Promise<boolean> {
  const [tracking] = await checkout.lines("for-each-ref", "--format=%(upstream:track)", `refs/heads/${name}`);
  if (tracking === "[gone]") return true;
  const trunks = ["refs/heads/main", "refs/heads/master", "refs/remotes/origin/HEAD"];
  const found = await checkout.lines("for-each-ref", "--format=%(objectname)", ...trunks);
  const changed = (...range: string[]) =>
    gitFields(checkout.worktree.root, ["diff", "--name-only", "-z", "--no-renames", ...range, "--"]);
  for (const target of new Set([await checkout.commitOf("HEAD"), ...found])) {
    const [base] = target && target !== id ? await checkout.lines("merge-base", target, id) : [];
    if (!base || base === id) continue;
    const differing = new Set(await changed(target!, id)), own = await changed(base, id);
    if (own.length > 0 && !own.some((path) => differing.has(path))) return true;
    if ((await checkout.lines("cherry", target!, id)).every((line) => line[0] === "-")) return true;
  }
  return false;
}

/** What is lost when `names` are deleted, or moved to `movedTo`. */
async function lossOfBranches(names: string[], checkout: Checkout, movedTo?: string): Promise<Loss | undefined> {
  const branches: KeptBranch[] = [], described: string[] = [];
  const others = [...names.map((name) => `--exclude=${name}`), "--branches", "--remotes", "--tags", movedTo ?? []]
    .flat();
  for (const name of names.filter((name) => !checkout.securedBranches.has(name)).slice(0, MAX_BRANCHES)) {
    const id = await checkout.commitOf(`refs/heads/${name}`);
    const subjects = id ? await checkout.lines("log", "--format=%h %s", id, "--not", ...others, "--") : [];
    if (!id || subjects.length === 0) continue;
    branches.push({ name, id });
    if (await livesOn({ name, id }, checkout)) continue;
    described.push(`${name} (${count(subjects.length, "commit")}, last "${oneLine(subjects[0], 60)}")`);
  }
  if (branches.length === 0) return undefined;
  const stake = described.length > 0 ? `drop commits that exist only on ${someOf(described, 3)}` : undefined;
  return {
    stake,
    remedy: "Merge or push the branch first, or rename it.",
    worktree: checkout.worktree,
    branches,
    refsOnly: true,
  };
}

const moving = (name: Word | undefined, start: Word | undefined) => async (checkout: Checkout) => {
  const target = name?.known && await checkout.commitOf(start?.text ?? checkout.switchedTo ?? "HEAD");
  // Moving the current branch is a reset, and its reflog keeps the commits.
  return target && name.text !== await checkout.branch() ? lossOfBranches([name.text], checkout, target) : undefined;
};

const branch: GitRule = (call) => {
  const options = parseOptions(call.args, { valued: "-u --format --sort", flags: "--delete --force --remotes --move" });
  const forced = options.has("-f", "--force"), { operands } = options;
  if (options.has("-r", "--remotes")) return undefined;
  if (options.has("-D") || forced && options.has("-d", "--delete")) {
    return async (checkout) => {
      const names = (await Promise.all(operands.map((word) => namesOf(word, checkout)))).flat();
      const current = await checkout.branch();
      return lossOfBranches(names.filter((name) => name !== current), checkout);
    };
  }
  if (options.has("-M", "-C")) return moving(operands.at(-1), operands.at(-2));
  return forced && !options.has("-m", "--move") ? moving(operands[0], operands[1]) : undefined;
};

const recreate: GitRule = (call) => {
  const options = parseOptions(call.args, { valued: "-b -B -c -C --force-create" });
  const name = options.value("-B", "-C", "--force-create");
  return name && moving(name, options.operands[0]);
};

const updateRef: GitRule = (call, review) => {
  const options = parseOptions(call.args, { valued: "-m" }), ref = options.operands[0]?.text ?? "";
  if (!options.has("-d")) return undefined;
  if (ref === "refs/stash") return async (checkout) => lossOfStashes(await checkout.stashes(), checkout, review);
  return async (checkout) =>
    lossOfBranches([ref === "HEAD" ? await checkout.branch() : ref.replace("refs/heads/", "")], checkout);
};

const reflog: GitRule = (call, review) => {
  const options = parseOptions(call.args), [verb, ...refs] = textsOf(options.operands);
  const now = (name: string) => /^(now|all|0)/.test(options.value(name)?.text ?? "");
  if (verb !== "expire" || options.has("-n", "--dry-run") || !now("--expire") && !now("--expire-unreachable")) return;
  return async (checkout) => {
    // The stash list is a reflog.
    const wipesStashes = now("--expire") && (options.has("--all") || refs.some((ref) => ref.endsWith("stash")));
    const stashes = wipesStashes ? await lossOfStashes(await checkout.stashes(), checkout, review) : undefined;
    if (stashes?.stake) return stashes;
    const kept = ["--branches", "--remotes", "--tags", "--glob=refs/assay"];
    const orphans = await checkout.lines("log", "--reflog", "--format=%h %s", "--not", ...kept);
    const commits = orphans.filter((line) => !/^\w+ (WIP on|On|index on|untracked files on) /.test(line));
    if (commits.length === 0) return stashes;
    const stake = `cut the only link to ${count(commits.length, "commit")}, such as "${oneLine(commits[0], 60)}"`;
    return { stake, remedy: "Leave the reflog to expire by itself, or put a branch on what matters first." };
  };
};

/** Git commands that leave commits without a name. */
export const ORPHANING: Record<string, GitRule> = {
  branch,
  reflog,
  "checkout switch": recreate,
  "update-ref": updateRef,
};
