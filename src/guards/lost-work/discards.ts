import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { realPath } from "../../core/files.ts";
import { isWithin } from "../../core/paths.ts";
import { gitFields } from "../../git/run.ts";
import { findWorktree } from "../../git/worktree.ts";
import { type GitCall, literal, textsOf, type Word } from "../effects/effects.ts";
import { parseOptions } from "../effects/options.ts";
import { below, locate } from "../effects/paths.ts";
import { excludeMatches, hasWildcards } from "../effects/wildcard.ts";
import type { Change, Checkout } from "./checkout.ts";
import { type ChangeTest, pathspecTest } from "./pathspecs.ts";
import type { GitRule, Loss, Review } from "./review.ts";

const STASH_FIRST = "Commit or stash it first (`git stash -u`), or name only the files that are yours to discard.";

const tracked: ChangeTest = ({ state, isRepository }) => state === "tracked" && !isRepository;
const unstaged: ChangeTest = (change) => tracked(change) && change.unstaged && !change.conflicted;

/** The step that discards the changes which pass `test`, within `specs`. */
const discarding =
  (call: GitCall, review: Review, test: ChangeTest, specs: readonly Word[] = []) =>
  async (checkout: Checkout): Promise<Loss | undefined> => {
    const named = pathspecTest(call, specs, checkout.worktree.root);
    const lost = await checkout.take((change) => test(change) && named(change));
    return review.lossOf(lost, "discard", checkout.worktree, STASH_FIRST);
  };

const reset: GitRule = (call, review) => {
  const options = parseOptions(call.args, { flags: "--hard --merge --mixed --soft --keep --help" });
  if (options.has("--hard")) return discarding(call, review, tracked);
};

const checkout: GitRule = (call, review) => {
  const options = parseOptions(call.args, { valued: "-b -B --orphan --conflict", flags: "--force --patch" });
  const { operands, separator } = options, forced = options.has("-f", "--force");
  if (options.has("-p", "--patch")) return undefined;
  const mayBePath = ({ text, known }: Word) =>
    !known || text[0] === ":" || hasWildcards(text) || existsSync(resolve(call.cwd ?? "/", text));
  const wholeTree = forced ? discarding(call, review, tracked) : undefined;
  if (options.has("-b", "-B", "--orphan") || operands.length === (separator ?? 0)) return wholeTree;
  if (separator === undefined && operands.length === 1 && !mayBePath(operands[0])) return wholeTree;
  return async (checkout) => {
    const [first] = operands,
      namesCommit = async () =>
        first.known ? !mayBePath(first) || !!await checkout.commitOf(first.text) : !first.selection;
    const revisions = separator ?? (await namesCommit() ? 1 : 0), specs = operands.slice(revisions);
    if (specs.length === 0) return wholeTree?.(checkout);
    const test: ChangeTest = revisions ? (change) => tracked(change) && !change.conflicted && !change.isNew : unstaged;
    return discarding(call, review, test, specs)(checkout);
  };
};

const restore: GitRule = (call, review) => {
  const options = parseOptions(call.args, { valued: "-s --source --conflict", flags: "--staged --worktree --patch" });
  const index = options.has("-S", "--staged");
  if (options.has("-p", "--patch") || options.operands.length === 0) return undefined;
  if (index && !options.has("-W", "--worktree")) return undefined;
  const both = index || options.has("-s", "--source");
  return discarding(
    call,
    review,
    both ? (change) => tracked(change) && !change.conflicted : unstaged,
    options.operands,
  );
};

const clean: GitRule = (call, review) => {
  const options = parseOptions(call.args, { valued: "-e --exclude", flags: "--force --dry-run --interactive" });
  const force = options.given.filter(({ name }) => name === "-f" || name === "--force").length;
  if (options.has("-n", "--dry-run", "-i", "--interactive")) return undefined;
  if (force === 0 && call.config["clean.requireforce"] !== "false") return undefined;
  const onlyIgnored = options.has("-X"), excludes = textsOf(options.values("-e", "--exclude"));
  const kept = onlyIgnored ? excludes.flatMap((pattern) => pattern[0] === "!" ? pattern.slice(1) : []) : excludes;
  return async (checkout) => {
    const { root } = checkout.worktree, specs = options.operands.length > 0 ? options.operands : [literal(".")];
    const listing = ["ls-files", "-z", "--others", "--directory"];
    const spared = options.has("-d") || options.operands.length > 0 ? [] : await gitFields(root, listing);
    const folders = spared.filter((name) => name.endsWith("/")).map((name) => resolve(root, name))
      .filter((folder) => !isWithin(realPath(call.cwd!), folder));
    const test = ({ path, state, isRepository }: Change) =>
      (state === "ignored" ? onlyIgnored || options.has("-x") : state === "untracked" && !onlyIgnored) &&
      (!isRepository || force > 1) && !excludeMatches(kept, below(root, path)) &&
      !folders.some((folder) => isWithin(path, folder));
    return discarding(call, review, test, specs)(checkout);
  };
};

const remove: GitRule = (call, review) => {
  const options = parseOptions(call.args, { flags: "--force --cached --dry-run" });
  const deletes = options.has("-f", "--force") && !options.has("--cached", "-n", "--dry-run");
  if (deletes && options.operands.length > 0) return discarding(call, review, tracked, options.operands);
};

const worktree: GitRule = (call, review) => {
  const options = parseOptions(call.args, { flags: "--force" }), [verb, target] = options.operands;
  if (verb?.text !== "remove" || !target?.known || !options.has("-f", "--force")) return undefined;
  return async (checkout) => {
    const roots = await checkout.linkedRoots(), named = locate(target.text, call.cwd);
    // Git also takes the last parts of a worktree's path.
    const root = roots.find((root) => root === named) ?? roots.find((root) => root.endsWith(`/${target.text}`));
    const found = root && findWorktree(root);
    if (!found || review.places.isThrowaway(found)) return undefined;
    const lost = await review.checkout(found).take(({ state }) => state !== "ignored");
    return review.lossOf(lost, "delete", found, "Commit or stash it in that worktree, then remove it without --force.");
  };
};

const submodule: GitRule = (call, review) => {
  const options = parseOptions(call.args, { flags: "--force" }), [verb, ...specs] = options.operands;
  if (!/^(deinit|update)$/.test(verb?.text) || !options.has("-f", "--force")) return undefined;
  return async (checkout) => {
    const named = pathspecTest(call, specs, checkout.worktree.root);
    for (const { path } of await checkout.take((change) => change.isRepository && named(change))) {
      const inner = review.checkout(findWorktree(path)!);
      const loss = await discarding(call, review, verb.text === "update" ? tracked : () => true)(inner);
      if (loss) return loss;
    }
  };
};

const whenGiven = (test: ChangeTest, ...names: string[]): GitRule => (call, review) =>
  parseOptions(call.args, { valued: "-c -C", flags: "--force --force-create --discard-changes" }).has(...names)
    ? discarding(call, review, test)
    : undefined;

/** Git commands that throw away uncommitted changes. */
export const DISCARDS: Record<string, GitRule> = {
  reset,
  checkout,
  restore,
  clean,
  worktree,
  submodule,
  "rm": remove,
  "switch": whenGiven(tracked, "-f", "--force", "--discard-changes"),
  "filter-repo": whenGiven(tracked, "-f", "--force"),
  "read-tree": (call, review) =>
    textsOf(call.args).includes("-u") ? whenGiven(tracked, "--reset")(call, review) : undefined,
  "checkout-index": (call, review) => {
    const options = parseOptions(call.args);
    const overwrites = options.has("-f", "--force") && !options.has("--prefix");
    return overwrites ? discarding(call, review, unstaged, options.operands) : undefined;
  },
  "apply": (call, review) => {
    const reverses = parseOptions(call.args).has("-R", "--reverse") &&
      !parseOptions(call.args).has("--cached", "--check");
    const before = review.effects.git[review.effects.git.indexOf(call) - 1];
    const piped = before?.subcommand === "diff" && before.args.length === 0 && call.args.length === 1;
    return reverses && piped ? discarding(call, review, unstaged) : undefined;
  },
};
