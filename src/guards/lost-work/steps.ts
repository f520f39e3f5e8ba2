import { shellQuote } from "../../core/text.ts";
import type { FileEffect, GitCall, Invocation } from "../effects/effects.ts";
import { byName } from "../effects/programs/run.ts";
import { ORPHANING } from "./branches.ts";
import { databaseLoss } from "./databases.ts";
import { deletion, deletionsOfMoved } from "./deletions.ts";
import { DISCARDS } from "./discards.ts";
import { overwrite } from "./overwrites.ts";
import { push } from "./pushes.ts";
import type { GitRule, Review, Step } from "./review.ts";
import { SAVES } from "./saves.ts";
import { dropStashes, moveStashes } from "./stashes.ts";

const RISKY = [byName(DISCARDS, { stash: dropStashes, push }), byName(ORPHANING)];
const SAVING = [byName(SAVES, { stash: moveStashes })];

export interface PlannedStep {
  readonly step: Step;
  /** Absent for a file tool. */
  readonly invocation?: Invocation;
  /** The step in a few words, for the message. */
  readonly label: string;
}

function gitSteps(tables: ReadonlyMap<string, GitRule>[], call: GitCall, review: Review): PlannedStep[] {
  return tables.flatMap((table) => {
    const play = table.get(call.subcommand)?.(call, review);
    if (!play || call.args.some(({ text }) => text === "--help" || text === "-h")) return [];
    const step = () => {
      const checkout = review.checkoutOf(call);
      // A push from a throwaway clone reaches the real remote all the same.
      const matters = checkout && (call.subcommand === "push" || !review.places.isThrowaway(checkout.worktree));
      return matters ? play(checkout) : undefined;
    };
    const words = call.args.slice(0, 6).map(({ text, known }) => known ? shellQuote(text) : text);
    return [{ step, invocation: call.invocation, label: ["git", call.subcommand, ...words].join(" ") }];
  });
}

function fileSteps(effect: FileEffect, review: Review): PlannedStep[] {
  if (effect.action !== "write" && effect.action !== "delete") return [];
  const steps = effect.action === "write"
    ? [overwrite(effect, review)]
    : [effect, ...deletionsOfMoved(effect, review)].map((deleted) => deletion(deleted, review));
  const { invocation, redirect, operand } = effect,
    label = `${redirect ? ">" : invocation?.program ?? "Write"} ${operand}`;
  return steps.flatMap((step) => step ? [{ step, invocation, label }] : []);
}

/** The steps that could lose something. For nearly every call there are none, and git is never asked. */
export function riskySteps(review: Review): PlannedStep[] {
  const { files, git, invocations } = review.effects, steps: PlannedStep[] = [];
  for (const effect of files) steps.push(...fileSteps(effect, review));
  for (const call of git) steps.push(...gitSteps(RISKY, call, review));
  for (const invocation of invocations) {
    const loss = databaseLoss(invocation);
    if (loss) steps.push({ step: () => loss, invocation, label: invocation.program });
  }
  return steps;
}

/** `risky`, among the earlier steps that save or move work, in the order that they would run. */
export function inOrder(risky: PlannedStep[], review: Review): PlannedStep[] {
  const { files, git, invocations } = review.effects;
  const positions = new Map<Invocation | undefined, number>(invocations.map((invocation, at) => [invocation, at]));
  const position = ({ invocation }: { invocation?: Invocation }) => positions.get(invocation) ?? 0;
  const last = Math.max(...risky.map(position)), isEarlier = (item: GitCall | FileEffect) => position(item) < last;
  const copies = files.filter(isEarlier).flatMap(({ action, source, invocation }) => {
    const copied = action === "write" && source && /^(cp|rsync|cat)$/.test(invocation?.program ?? "");
    return copied ? [{ step: () => void review.copied.push(source), invocation, label: "" }] : [];
  });
  const saves = git.filter(isEarlier).flatMap((call) => gitSteps(SAVING, call, review));
  return [...risky, ...saves, ...copies].sort((first, second) => position(first) - position(second));
}
