import { oneLine, someOf } from "../../core/text.ts";
import { gitFields } from "../../git/run.ts";
import type { KeptStash } from "../../git/snapshots.ts";
import type { GitCall, Word } from "../effects/effects.ts";
import { parseOptions } from "../effects/options.ts";
import type { Checkout, Stash } from "./checkout.ts";
import { pathspecTest } from "./pathspecs.ts";
import type { GitRule, Loss, Review } from "./review.ts";

const REMEDY = "Look at it with `git stash show -p`, and keep it with `git stash branch <name>` if it matters.";
const MAX_COMPARED = 200;

function read({ args }: GitCall) {
  const options = parseOptions(args, {
    valued: "-m --message",
    flags: "--all --include-untracked --keep-index --staged",
  });
  const named = options.operands.length > 0 && options.separator !== 0;
  return { options, verb: named ? options.operands[0].text : "push", rest: options.operands.slice(named ? 1 : 0) };
}

/** Undefined if it cannot be known which stash is meant. */
function positionOf(word: Word | undefined): number | undefined {
  const digits = word ? word.text.match(/^(?:(?:refs\/)?stash@\{)?(\d+)\}?$/)?.[1] : "0";
  return digits === undefined ? undefined : Number(digits);
}

/** The files that a stash holds; none if the worktree has the same content already. */
async function filesOnlyIn({ id }: KeptStash, checkout: Checkout): Promise<string[]> {
  const { root } = checkout.worktree, names = ["--name-only", "-z", "--no-renames"];
  const changed = await gitFields(root, ["diff", ...names, `${id}^`, id]);
  const untracked = await checkout.commitOf(`${id}^3`)
    ? await gitFields(root, ["ls-tree", "-r", "--name-only", "-z", `${id}^3`])
    : [];
  if (changed.length + untracked.length > MAX_COMPARED) return [...changed, ...untracked];
  const differing = new Set(await gitFields(root, ["diff", ...names, id]));

  const missing = [];
  for (const name of untracked) if (!await checkout.holds(name, `${id}^3:${name}`)) missing.push(name);
  return [...changed.filter((name) => differing.has(name)), ...missing];
}

/** A stash that is `singledOut` may go once it has been applied. A sweep of them all was not looked at so closely. */
export async function lossOfStashes(
  dropped: Stash[],
  checkout: Checkout,
  review: Review,
  singledOut = false,
): Promise<Loss | undefined> {
  const { worktree } = checkout, stashes = dropped.filter((stash) => "id" in stash), described = [];
  for (const [index, stash] of stashes.entries()) {
    const files = index < 3 ? await filesOnlyIn(stash, checkout) : [];
    const label = `"${oneLine(stash.label, 60)}"`;
    if (files.length > 0) described.push(`${label} (${someOf(files, 3)})`);
    else if (!singledOut) described.push(label);
  }

  const changes = dropped.flatMap((stash) => "changes" in stash ? stash.changes : []);
  const fresh = review.lossOf(changes, "drop the stash that holds", worktree, "Keep the stash until the work is back.");
  if (stashes.length === 0) return fresh;
  const stakes = [described.length > 0 && `drop the stash ${someOf(described, 3)}`, fresh?.stake].filter(Boolean);
  return { stake: stakes.join(", and ") || undefined, remedy: REMEDY, worktree, stashes, refsOnly: !fresh };
}

export const dropStashes: GitRule = (call, review) => {
  const { verb, rest: [which] } = read(call), at = positionOf(which);
  if (verb !== "clear" && verb !== "drop") return undefined;
  return async (checkout) => {
    const stashes = await checkout.stashes(), all = verb === "clear" || at === undefined;
    return lossOfStashes(all ? stashes.splice(0) : stashes.splice(at, 1), checkout, review, !all);
  };
};

/** Follows work into the stash and out again. */
export const moveStashes: GitRule = (call) => async (checkout) => {
  const { options, verb, rest } = read(call), stashes = await checkout.stashes();
  if (verb === "push" || verb === "save") {
    if (options.has("-p", "--patch")) return;
    const named = pathspecTest(call, verb === "save" ? [] : rest, checkout.worktree.root);
    const all = options.has("-a", "--all"), untracked = all || options.has("-u", "--include-untracked");
    const changes = await checkout.take((change) =>
      named(change) && !change.isRepository && (change.staged || !options.has("-S", "--staged")) &&
      (change.state === "tracked" || (change.state === "ignored" ? all : untracked))
    );
    if (changes.length > 0) stashes.unshift({ changes });
  } else if (verb === "pop" || verb === "apply" || verb === "branch") {
    const at = positionOf(rest.length > (verb === "branch" ? 1 : 0) ? rest.at(-1) : undefined) ?? 0;
    const [stash] = verb === "apply" ? stashes.splice(at, 1, { changes: [] }) : stashes.splice(at, 1);
    // An applied stash is still a copy of the work.
    if (verb === "apply" || !stash || !("changes" in stash)) return;
    for (const change of stash.changes) (await checkout.changes()).add(change);
  }
};
