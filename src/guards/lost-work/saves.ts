import { type GitCall, textsOf, type Word } from "../effects/effects.ts";
import { parseOptions } from "../effects/options.ts";
import type { Change, Checkout } from "./checkout.ts";
import { pathspecTest } from "./pathspecs.ts";
import type { GitRule } from "./review.ts";

async function named(call: GitCall, checkout: Checkout, specs: readonly Word[]): Promise<Change[]> {
  return [...await checkout.changes()].filter(pathspecTest(call, specs, checkout.worktree.root));
}

const add: GitRule = (call) => async (checkout) => {
  const options = parseOptions(call.args, { flags: "--all --update --force --dry-run --patch --intent-to-add" });
  const onlyTracked = options.has("-u", "--update");
  if (options.has("-n", "--dry-run", "-p", "--patch", "-N", "--intent-to-add")) return;
  if (options.operands.length === 0 && !onlyTracked && !options.has("-A", "--all")) return;
  for (const change of await named(call, checkout, options.operands)) {
    const added = change.state === "tracked" ||
      !onlyTracked && (change.state !== "ignored" || options.has("-f", "--force"));
    if (added) Object.assign(change, { state: "tracked", staged: true, unstaged: false });
  }
};

const commit: GitRule = (call, { effects }) => async (checkout) => {
  const options = parseOptions(call.args, {
    valued: "-m -F -C -c -t --message --file --author --date --fixup --squash --trailer --cleanup --reuse-message",
    attached: "-u -S",
    flags: "--all --amend --dry-run --include",
  });
  if (options.has("--dry-run")) return;
  const whole = options.has("-a", "--all") || options.operands.length > 0;
  for (const change of await named(call, checkout, options.operands)) {
    if (change.state !== "tracked") continue;
    change.staged = false;
    if (whole || !change.unstaged) (await checkout.changes()).delete(change);
  }
  // A hook may refuse the commit. Where the command would then go on regardless, a snapshot stands in for it.
  const checked = effects.invocations.at(-1)!.conditions?.some(({ on, succeeds }) =>
    succeeds && on === call.invocation
  );
  return checked ? undefined : { worktree: checkout.worktree };
};

async function unstage(call: GitCall, checkout: Checkout, specs: readonly Word[]): Promise<void> {
  for (const change of await named(call, checkout, specs)) {
    if (change.staged) {
      Object.assign(change, { state: change.isNew ? "untracked" : "tracked", staged: false, unstaged: true });
    }
  }
}

const reset: GitRule = (call) => async (checkout) => {
  const options = parseOptions(call.args), [first] = options.operands;
  if (options.has("--hard", "--soft", "--keep", "--merge")) return;
  const revisions = options.separator ?? (first && await checkout.commitOf(first.text) ? 1 : 0);
  await unstage(call, checkout, options.operands.slice(revisions));
};

/** A patch written to a file keeps the tracked changes. */
const diff: GitRule = (call, { effects }) => async (checkout) => {
  const options = parseOptions(call.args), staged = options.has("--cached", "--staged");
  const written = effects.files.some(({ invocation, redirect }) => redirect && invocation === call.invocation);
  const summary = options.given.some(({ name }) => /stat|name|quiet|check/.test(name));
  if (!written && !options.has("--output") || summary) return;
  const specs = options.operands.filter(({ text }) => text !== "HEAD"), both = specs.length < options.operands.length;
  for (const change of await named(call, checkout, specs)) {
    if (change.state !== "tracked") continue;
    if (both || staged) change.staged = false;
    if (!staged) change.unstaged = false;
    if (!change.staged && !change.unstaged) (await checkout.changes()).delete(change);
  }
};

const switchBranch: GitRule = (call) => (checkout) => {
  const options = parseOptions(call.args, { valued: "-b -B -c -C --create --orphan" });
  const created = options.value("-b", "-B", "-c", "-C", "--create", "--orphan");
  const [first, second] = options.operands, plain = !second && options.separator === undefined && first?.text !== ".";
  checkout.switchedTo = (created ?? (plain ? first : undefined))?.text ?? checkout.switchedTo;
  return Promise.resolve();
};

const secure: GitRule = (call) => async (checkout) => {
  const options = parseOptions(call.args, { valued: "-m -s -X -o" });
  if (options.has("-d", "-D", "--delete", "-f", "--dry-run")) return;
  const names = textsOf(options.operands).map((text) => text.split(":")[0]);
  const current = call.subcommand === "push" && (names.length < 2 || names.includes("HEAD"));
  for (const name of current ? [await checkout.branch()] : names) checkout.securedBranches.add(name);
};

/** Git commands that change what a later step can lose. They are played only if such a step follows. */
export const SAVES: Record<string, GitRule> = {
  "add stage": add,
  commit,
  reset,
  diff,
  "restore": (call) => async (checkout) => {
    const options = parseOptions(call.args, { valued: "-s --source" });
    if (options.has("-S", "--staged") && !options.has("-W", "--worktree")) {
      await unstage(call, checkout, options.operands);
    }
  },
  "checkout switch": switchBranch,
  "merge rebase push tag branch": secure,
};
