import { count, someOf } from "../../core/text.ts";
import { type Invocation, textsOf } from "../effects/effects.ts";
import { parseOptions } from "../effects/options.ts";
import type { Checkout } from "./checkout.ts";
import type { GitRule, Loss } from "./review.ts";

const SHARED =
  /^(main|master|trunk|dev|develop|development|next|stable|staging|prod|production|releases?([/-]v?\d.*)?|\*)$/;
const REMEDY = "Push to a branch of your own, or add a commit that reverts instead.";

const shortName = (ref: string): string => ref.replace(/^refs\/heads\//, "");

/** Why others depend on a remote branch, if they do. `source` is what would replace it. */
async function sharing(checkout: Checkout, remote: string, name: string, source: string): Promise<string | undefined> {
  if (SHARED.test(name)) return "a shared branch";
  const tracking = `refs/remotes/${remote}`;
  const [head] = await checkout.lines("for-each-ref", "--format=%(symref)", `${tracking}/HEAD`);
  if (head === `${tracking}/${name}`) return "the default branch";
  const tip = await checkout.commitOf(`${tracking}/${name}`), replacement = source && await checkout.commitOf(source);
  if (!tip) return undefined;
  const [own] = await checkout.lines("config", "user.email");
  const elsewhere = ["--not", `--exclude=${remote}/${name}`, "--remotes"];
  // A commit that was only rebased is still there.
  const range = replacement ? ["--cherry-pick", "--right-only", `${replacement}...${tip}`] : [tip];
  const authors = await checkout.lines("log", "--no-merges", "--format=%ae", ...range, ...elsewhere, "--");
  const known = [own, ...replacement ? await checkout.lines("log", "-1", "--format=%ce", replacement, "--") : []];
  const others = authors.filter((author) => !known.some((email) => email?.toLowerCase() === author.toLowerCase()));
  return others.length > 0
    ? `which has ${count(others.length, "commit")} by ${someOf([...new Set(others)], 2)}`
    : undefined;
}

/** Where a bare `git push` sends the current branch. */
async function defaultRefspec(checkout: Checkout): Promise<string> {
  const branch = await checkout.branch(), [mode] = await checkout.lines("config", "push.default");
  const [upstream] = mode === "upstream" ? await checkout.lines("config", `branch.${branch}.merge`) : [];
  return `${branch}:${upstream ?? branch}`;
}

/** The same losses by way of the forge's own command. */
export function forgeLoss({ program, args }: Invocation): Loss | undefined {
  if (program !== "gh" && program !== "glab") return undefined;
  const options = parseOptions(args, { valued: "-X --method -f -F -H -R" }),
    [area, target = "", name] = textsOf(options.operands);
  const remedy = "Nothing can undo that. Let the user do it.";
  if (area === "repo" && target === "delete" && !options.has("--help")) {
    return { stake: `delete the hosted repository ${name ?? "of this project"}`, remedy };
  }
  const deletes = options.value("-X", "--method")?.text.toUpperCase() === "DELETE";
  const forces = textsOf(options.values("-f", "-F")).includes("force=true");
  const branch = area === "api" && (deletes || forces) &&
    target.match(/\/(?:refs\/heads|repository\/branches)\/(.+)/)?.[1];
  return branch && SHARED.test(branch)
    ? { stake: `${deletes ? "delete" : "rewrite"} ${branch}, a shared branch`, remedy }
    : undefined;
}

export const push: GitRule = (call, review) => {
  const options = parseOptions(call.args, {
    valued: "-o --push-option --repo --receive-pack --exec",
    flags: "--force --force-with-lease --force-if-includes --delete --mirror --prune --all --dry-run --tags",
  });
  const [remote = "origin", ...given] = textsOf(options.operands);
  const forced = options.has("-f", "--force", "--force-with-lease"), deletes = options.has("-d", "--delete");
  const sweeps = options.has("--mirror", "--prune") || forced && options.has("--all", "--branches");
  if (options.has("-n", "--dry-run")) return undefined;
  if (!forced && !deletes && !sweeps && !given.some((refspec) => /^[+:]./.test(refspec))) return undefined;
  return async (checkout): Promise<Loss | undefined> => {
    const [url = remote] = await checkout.lines("config", `remote.${remote}.url`);
    const onDisk = /^[./]/.test(url), { places } = review;
    if (onDisk && (places.isThrowaway(checkout.worktree) || url === remote && places.isTemporary(url))) {
      return undefined;
    }
    if (sweeps) {
      return { stake: `overwrite or delete branches across ${remote}`, remedy: "Push the one branch by name." };
    }
    const refspecs = given.length > 0 || options.has("--tags") ? given : [await defaultRefspec(checkout)];
    for (const refspec of refspecs) {
      const [from, to = from] = refspec.replace(/^\+/, "").split(":"), source = deletes ? "" : from;
      if (!forced && source && refspec[0] !== "+") continue;
      const current = /^(HEAD|@|\$\(git (branch --show-current|rev-parse --abbrev-ref HEAD)\))$/.test(to);
      const name = current ? await checkout.branch() : shortName(to);
      const why = await sharing(checkout, remote, name, current && source ? "HEAD" : source);
      if (why) return { stake: `${source ? "rewrite" : "delete"} ${name} on ${remote}, ${why}`, remedy: REMEDY };
    }
  };
};
