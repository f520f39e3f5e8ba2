import { oneLine } from "../../core/text.ts";
import { gitLine } from "../../git/run.ts";
import { currentBranch, findWorktree, type Worktree } from "../../git/worktree.ts";
import type { GitCall } from "../effects/effects.ts";
import type { ChainStanding, Guard, GuardContext, Verdict } from "../guard.ts";
import { type ForgeCall, forgeCallOf, forgeToolCall } from "./forge-calls.ts";
import { asksForMerge, defaultDestination, type Destination, destinationsOf, pushedSince } from "./pushes.ts";

/** Asks before unproven work leaves the machine, and before the model merges, or posts what a chain is to post. */
export const deliveryGuard: Guard = {
  name: "delivery",
  switch: "guards.delivery",
  check(call, { git, invocations }, context) {
    const steps = [
      ...git.filter(({ subcommand }) => subcommand === "push"),
      ...[forgeToolCall(call), ...invocations.map(forgeCallOf)].filter((step) => step !== undefined),
    ];
    return steps.length > 0 ? questionsOn(steps, context) : undefined;
  },
};

const LEFT_TO_ASSAY = "Assay's `next` does that itself, after its checks and your yes. Approve only to bypass it.";

async function questionsOn(steps: (GitCall | ForgeCall)[], context: GuardContext): Promise<Verdict | undefined> {
  const chains = new Map<string, ChainStanding | undefined>(), questions = new Set<string>();
  for (const step of steps) {
    if ("action" in step && step.action === "post") {
      const flow = context.postingFlow?.();
      if (flow) questions.add(`${step.what} posts on a pull request while ${flow} is open. ${LEFT_TO_ASSAY}`);
      continue;
    }
    const worktree = findWorktree(step.cwd ?? context.cwd);
    if (!worktree) continue;
    if (!chains.has(worktree.root)) chains.set(worktree.root, await context.chainAt(worktree));
    const chain = chains.get(worktree.root), question = chain && await questionOn(step, worktree, chain);
    if (question) questions.add(question);
  }
  return questions.size > 0 ? { verdict: "ask", reason: [...questions].join(" ") } : undefined;
}

async function questionOn(step: GitCall | ForgeCall, worktree: Worktree, chain: ChainStanding) {
  const isPush = "subcommand" in step, what = isPush ? "`git push`" : step.what, title = oneLine(chain.title, 80);
  if (isPush ? asksForMerge(step) : step.action === "merge") {
    return `${what} merges a pull request, which is a person's decision. The chain "${title}" is ${chain.state}.`;
  }
  // A person has already decided about a chain that is waived or abandoned.
  if (chain.state !== "open" && chain.state !== "unproven") return undefined;
  const branch = await currentBranch(worktree), { delivery, endedAt } = chain;
  const destinations = isPush
    ? await destinationsOf(step, worktree, branch)
    : await headOf(step, worktree, branch, chain);
  for (const destination of destinations) {
    if (destination.remote === delivery?.remote && destination.branch === delivery.branch) continue;
    // Once an ended chain's work is out, later pushes of the branch are no longer about it.
    if (endedAt && await pushedSince(worktree, destination, endedAt)) continue;
    return `${what} would publish "${title}" (${destination.remote}, ${destination.branch}), which is not proven. ` +
      (endedAt
        ? "`assay status` shows what is missing."
        : "Call Assay's `next` until it is, or approve to publish it as it is.");
  }
}

/** The branch that a new pull request would show, unless it is another one's. */
async function headOf({ head, repo }: ForgeCall, worktree: Worktree, branch: string, { delivery }: ChainStanding) {
  const usual = await defaultDestination(worktree, branch), named = head?.replace(/^.*:/, "") ?? usual.branch;
  if (![branch, usual.branch, delivery?.branch].includes(named) && !named.includes("$")) return [];
  const remote = delivery?.remote ?? usual.remote;
  const url = repo && await gitLine(worktree.root, ["remote", "get-url", "--", remote], { accept: [2, 128] });
  const elsewhere = repo && !url?.replace(/\.git$/, "").endsWith(repo.split("/").slice(-2).join("/"));
  return [{ remote: elsewhere ? repo : remote, branch: named }] satisfies Destination[];
}
