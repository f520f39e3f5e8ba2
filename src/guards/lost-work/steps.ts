import { shellQuote } from "../../core/text.ts";
import { type FileEffect, type GitCall, type Invocation, textsOf } from "../effects/effects.ts";
import { byName } from "../effects/programs/run.ts";
import { reaches } from "../effects/selection.ts";
import { ORPHANING } from "./branches.ts";
import { databaseLoss } from "./databases.ts";
import { deletion } from "./deletions.ts";
import { DISCARDS } from "./discards.ts";
import { overwrite } from "./overwrites.ts";
import { forgeLoss, push } from "./pushes.ts";
import type { GitRule, Review, Step } from "./review.ts";
import { SAVES } from "./saves.ts";
import { dropStashes, moveStashes } from "./stashes.ts";

const DISCARDING = byName(DISCARDS);
const LOSING_COMMITS = byName(ORPHANING, { stash: dropStashes, push });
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

/** A delete of what an earlier step moved is a delete of the original. */
function deletionsOfMoved(effect: FileEffect, review: Review): (Step | undefined)[] {
  return [...effect.movedTo ? [] : review.moves].filter(([place]) => reaches(effect, place)).map(([, move]) => {
    const step = deletion({ ...move, movedTo: undefined }, review);
    return step && (() => (review.copied.delete(move.path), step()));
  });
}

function fileSteps(effect: FileEffect, tool: string, review: Review): PlannedStep[] {
  const { action, invocation, redirect, operand } = effect;
  if (action !== "write" && action !== "delete") return [];
  const steps = action === "write"
    ? [overwrite(effect, review)]
    : [deletion(effect, review), ...deletionsOfMoved(effect, review)];
  const label = `${redirect ? ">" : invocation?.program ?? tool}${
    invocation?.code || effect.bulk ? " …" : ""
  } ${operand}`;
  return steps.flatMap((step) => step ? [{ step, invocation, label }] : []);
}

/** Whether the command itself makes sure that the tree is clean: `git diff --quiet && …`. */
function needsCleanTree({ invocation }: GitCall): boolean {
  return !!invocation.conditions?.some(({ on, succeeds }) => {
    const line = textsOf(on.args.slice(0, 5)).join(" ");
    if (on.program === "git") return succeeds && /^diff(-index)?( HEAD)? --(quiet|exit-code)( HEAD)?( --)?$/.test(line);
    return /^(test|\[)$/.test(on.program) && line.startsWith(`${succeeds ? "-z" : "-n"} $(git status`);
  });
}

/** The steps that could lose something. For nearly every call there are none, and git is never asked. */
export function riskySteps(tool: string, review: Review): PlannedStep[] {
  const { files, git, invocations } = review.effects, steps: PlannedStep[] = [];
  for (const effect of files) {
    steps.push(...fileSteps(effect, tool, review));
    if (files.length > 1) review.follow(effect);
  }
  for (const call of git) {
    steps.push(...gitSteps(needsCleanTree(call) ? [LOSING_COMMITS] : [DISCARDING, LOSING_COMMITS], call, review));
  }
  for (const invocation of invocations) {
    const loss = databaseLoss(invocation, review.effects) ?? forgeLoss(invocation);
    if (loss) steps.push({ step: () => loss, invocation, label: invocation.program });
  }
  return steps;
}

/** `risky`, among the earlier steps that save or move work, in the order that they would run. */
export function inOrder(risky: PlannedStep[], review: Review): PlannedStep[] {
  const { files, git, invocations } = review.effects;
  const positions = new Map<Invocation | undefined, number>(invocations.map((invocation, at) => [invocation, at]));
  const position = ({ invocation }: { invocation?: Invocation }) => positions.get(invocation) ?? 0;
  const last = Math.max(...risky.map(position));
  // In `git commit || git reset --hard`, the reset runs only if nothing was saved.
  const failed = new Set(
    risky.flatMap(({ invocation }) => invocation?.conditions ?? []).flatMap(({ on, succeeds }) => succeeds ? [] : on),
  );
  const isEarlier = (item: GitCall | FileEffect) => position(item) < last && !failed.has(item.invocation!);
  const copies = files.filter(isEarlier).flatMap(({ action, path, source, invocation }) => {
    const program = invocation?.program ?? "";
    const keeps = /^(cp|rsync|cat)$/.test(program) || program === "mv" && !review.places.rootOf(path);
    return action === "write" && source && source !== path && keeps
      ? [{ step: () => void review.copied.add(source), invocation, label: "" }]
      : [];
  });
  const saves = git.filter(isEarlier).flatMap((call) => gitSteps(SAVING, call, review));
  return [...risky, ...saves, ...copies].sort((first, second) => position(first) - position(second));
}
