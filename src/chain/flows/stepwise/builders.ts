import * as z from "zod";
import { bullets, oneLine } from "../../../core/text.ts";
import type { Chain } from "../../chain.ts";
import { describeStray, editsBetween } from "../../crew/confinement.ts";
import type { Assignment, Persona } from "../../crew/persona.ts";
import type { ChainRecord } from "../../record.ts";
import { approvedOf, type Builder, currentStep, drafts, reworks, tasks, underWay } from "./facts.ts";
import { researchText } from "./research.ts";
import type { PlannedStep } from "./schema.ts";
import { mayWrite, planStrays, roleStrays, type Turn } from "./scope.ts";
import { cautionsText, listed, paragraphs, stepText } from "./words.ts";

/** A step that is under way. `run` tells it from an earlier start of the same step. */
export interface Underway {
  step: PlannedStep;
  number: number;
  run: string;
  from: string;
}

const outcomeSchema = z.object({
  outcome: z.enum(["done", "blocked"]),
  summary: z.string().trim().min(1).max(2000),
});

export type Outcome = z.infer<typeof outcomeSchema>;

const DUTIES: Record<Builder, string> = {
  implementer:
    "Make the smallest change that carries out this one step, in the project's own style. Stay within each " +
    "file's region: from its anchor to the end given, or else to the end of the block that the anchor opens. You may " +
    "add lines next to a region, and adjust the file's imports. Improve nothing else. Someone else writes the tests.",
  "test writer": "Write the tests of this one step, in the project's own style. Test what the step is meant to do, " +
    "edge cases included, not what the code happens to do. Each check must fail without the step: Assay tries that " +
    "on a copy, so undo and stash nothing. If a right test fails, leave it failing, report `done` and say so: you " +
    "change no other code, and weaken no test.",
};

const runOf = ({ key, after }: { key: string; after: number }): string => `${key}.${after}`;

export const rolesOf = ({ step }: Underway): Builder[] =>
  (["implementer", "test writer"] as const).filter((role) => mayWrite(role, step).length > 0);

/** The approved step that has begun and not ended. */
export function stepUnderWay(record: ChainRecord): (Underway & { faults: string[] }) | undefined {
  const step = currentStep(record), begun = underWay(record).find(({ key }) => key === step?.key);
  if (!step || !begun) return undefined;
  const { from, faults } = begun;
  return { step, number: approvedOf(record)!.steps.indexOf(step) + 1, run: runOf(begun), from, faults };
}

export const reworksOf = (record: ChainRecord, { run }: Underway) =>
  reworks.all(record).filter((rework) => rework.run === run);

export function builderSeat(record: ChainRecord, underway: Underway, role: Builder): Assignment<Underway> {
  const again = reworksOf(record, underway).filter((rework) => rework.role === role).length;
  return { key: `${role} ${underway.run} ${again}`, name: `${role} ${underway.number}`, role, about: underway };
}

/** All that happened to the tree since the step began, revised or not, up to `tree`: each agent's turn, and the gaps. */
export function turnsAt(record: ChainRecord, { from }: Underway, tree: string): Turn[] {
  const { crew } = record, runs = underWay(record).map(runOf);
  const shifts = crew.spawns.filter(({ kind, seat, from }) =>
    kind === "builder" && from && runs.includes((seat.about as Underway | undefined)?.run ?? "")
  );
  // An agent that was cut off left no tree. What is seen next counts as its work.
  const turns = shifts.map(({ seat, from, sealed }, index) => ({
    role: seat.role as Builder,
    from: from!,
    to: sealed ? crew.work(seat.key)!.to : shifts[index + 1]?.from ?? tree,
  }));
  const gapBefore = (index: number): Turn => ({ from: turns[index - 1]?.to ?? from, to: turns[index]?.from ?? tree });
  return [...turns.flatMap((turn, index) => [gapBefore(index), turn]), gapBefore(turns.length)];
}

/** What the agent itself has done out of bounds, or left undone. It is never asked to undo what it found. */
async function ownStrays(chain: Chain, role: Builder, seat: Assignment<Underway>, tree: string): Promise<string[]> {
  const underway = seat.about!, { step } = underway;
  const from = chain.crew.attemptsAt(seat.key)[0].from ?? tree;
  const touched = new Set((await editsBetween(chain, from, tree)).map(({ path }) => path));
  return [
    ...await planStrays(chain, step, await editsBetween(chain, underway.from, tree), mayWrite(role, step)),
    ...await roleStrays(chain, step, turnsAt(chain, underway, tree)),
  ].filter(({ path, id }) => !id || touched.has(path)).map(describeStray);
}

export const builder = (role: Builder): Persona<Outcome, Underway> => ({
  agent: "builder",
  result: outcomeSchema,

  brief({ about, key }, chain) {
    const { step, number, from } = about!, task = tasks.last(chain)?.task;
    const draft = drafts.all(chain).findLast(({ key }) => key === approvedOf(chain)?.draft)?.draft;
    const sentBack = reworksOf(chain, about!).filter((rework) => rework.role === role).at(-1);
    return [
      [
        "Your task",
        `${DUTIES[role]}\nThe project is in ${chain.place.root}. Commands run in ${
          chain.folder ? `${chain.folder}/` : "its root"
        }. Format the files that you change as the project does, and commit nothing.`,
      ],
      ["You may change only", bullets(mayWrite(role, step).map((path) => oneLine(path)), 40)],
      [
        "Work under way",
        chain.crew.attemptsAt(key).length + underWay(chain).length > 2 &&
        `Another agent may have begun this. \`git diff ${
          from.slice(0, 12)
        }\` shows how far it got, apart from new files.`,
      ],
      [
        "This step was sent back to you",
        sentBack && paragraphs(
          sentBack.why,
          sentBack.hint && `The lead adds: ${sentBack.hint}`,
          `\`git show ${from.slice(0, 12)}:PATH\` gives a file as it was before the step.`,
        ),
      ],
      [`Step ${number} of "${oneLine(chain.plan.title)}": ${oneLine(step.title)}`, stepText(step, chain.plan.criteria)],
      [
        "Bear in mind",
        paragraphs(
          listed("Constraints", task?.constraints ?? []),
          listed("Not goals", task?.nonGoals ?? []),
          draft && cautionsText(draft),
        ),
      ],
      [
        "How to report",
        'Call `report` with `result`: {"outcome":"done"|"blocked","summary"}. If the step cannot be done as planned, ' +
        "do not work around it: report `blocked`, and say what it needs.",
      ],
      ["Research", researchText(chain)],
    ];
  },

  async remark({ tree, result }, seat, chain) {
    const strays = result.outcome === "done" ? await ownStrays(chain, role, seat, tree) : [];
    return strays.length > 0
      ? `Assay will not accept the step like this:\n${bullets(strays)}\nPut that right, or report \`blocked\`.`
      : undefined;
  },
});
