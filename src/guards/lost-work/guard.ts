import { messageOf } from "../../core/errors.ts";
import { oneLine, someOf } from "../../core/text.ts";
import { takeSnapshot } from "../../git/snapshots.ts";
import { redact } from "../../secrets/redact.ts";
import { askOrDeny, type Guard, type GuardContext, type Verdict } from "../guard.ts";
import { type Loss, Review } from "./review.ts";
import { inOrder, type PlannedStep, riskySteps } from "./steps.ts";

const MAX_SENTENCES = 4;

type LabelledLoss = Loss & { label: string };

/** Takes one snapshot for each worktree at risk, and says how to get it back. */
async function keep(losses: LabelledLoss[], { config }: GuardContext): Promise<string[]> {
  const notes = [];
  for (const group of Map.groupBy(losses.filter((loss) => loss.worktree), (loss) => loss.worktree!.root).values()) {
    const [{ worktree, label }] = group;
    const stashes = group.flatMap((loss) => loss.stashes ?? []),
      branches = group.flatMap((loss) => loss.branches ?? []);
    const refsOnly = group.every((loss) => loss.refsOnly);
    const occasion = { before: label, stashes, branches, refsOnly };
    try {
      const { id, leftOut } = await takeSnapshot(worktree!, occasion, config["undo.keepDays"]);
      const except = leftOut.length > 0 ? `, except ${someOf(leftOut)} (too large, or holding a credential)` : "";
      notes.push(`If it runs, \`assay undo ${id}\` brings the work back${except}.`);
    } catch (error) {
      notes.push(`No undo snapshot could be taken: ${oneLine(messageOf(error), 200)}`);
    }
  }
  return notes;
}

async function decide(risky: PlannedStep[], review: Review): Promise<Verdict | undefined> {
  const { context } = review, losses: LabelledLoss[] = [];
  for (const { step, label } of inOrder(risky, review)) {
    const loss = await step();
    if (loss) losses.push({ ...loss, label: oneLine(redact(label), 100) });
  }
  const stated = losses.filter(({ stake }) => stake),
    denied = stated.length > 0 && askOrDeny(context, "").verdict === "deny";
  const notes = context.dryRun || denied ? [] : await keep(losses, context);
  if (stated.length === 0) return undefined;
  const sentences = [...new Set(stated.map(({ label, stake }) => `\`${label}\` would ${stake}.`))];
  const more = sentences.length > MAX_SENTENCES
    ? [`${sentences.length - MAX_SENTENCES} more steps lose work too.`]
    : [];
  if (denied) notes.push("Nobody can be asked here: if it is really needed, say so in your answer.");
  const reason = [...sentences.slice(0, MAX_SENTENCES), ...more, stated[0].remedy, ...notes].join(" ");
  return askOrDeny(context, reason);
}

export const lostWorkGuard: Guard = {
  name: "lost-work",
  switch: "guards.lostWork",
  check({ tool }, effects, context) {
    const review = new Review(effects, context), risky = riskySteps(tool, review);
    return risky.length > 0 ? decide(risky, review) : undefined;
  },
};
