// The gates before any code: a confirmed task, research, a plan, its critic and the approval.
import { Refusal } from "../../../core/errors.ts";
import { count, oneLine } from "../../../core/text.ts";
import { met, type Obligation, type Situation, unmet } from "../../obligations/obligation.ts";
import { byPerson } from "../../obligations/person.ts";
import type { Plan } from "../../plan.ts";
import type { ChainRecord } from "../../record.ts";
import type { Opening, Prepared } from "../definition.ts";
import { criticism, critiqueOf } from "./critic.ts";
import { type Approved, approvedOf, type Drafted, drafts, keyOf, paceOf, pathsOf, stepsOf, tasks } from "./facts.ts";
import { research, researchText } from "./research.ts";
import { HOW_TO_REVISE, PLAN_RULES, PLAN_SHAPE, TASK_SHAPE } from "./schema.ts";
import { stepCommands } from "./submissions.ts";
import { listed, paragraphs, taskText } from "./words.ts";

/** The latest draft, unless the task has changed since. */
export function currentDraft(record: ChainRecord): Drafted | undefined {
  const drafted = drafts.last(record);
  return drafted?.task === tasks.last(record)?.key ? drafted : undefined;
}

/** The task has been written down. */
export function intake({ record }: Situation): Obligation | undefined {
  if (tasks.last(record)) return undefined;
  const text = paragraphs(
    "Interview the user about their request. Look at the project first, and ask only what it cannot tell you: the " +
      "scope, what is out of it, constraints, failure cases, and how each result can be seen. End your turn with " +
      "the questions, if you have any. Then call `next` with " +
      `"submit":{"task":${TASK_SHAPE}}. \`areas\` are the parts of the code to research, each small enough for one agent.`,
    record.started?.request && `The request: ${record.started.request}`,
  );
  return { id: "task", basis: "none", ...unmet("the task is not written down", { by: "model", text }) };
}

function confirmedTask(situation: Situation): Obligation {
  const { key, task } = tasks.last(situation.record)!;
  return byPerson(situation, {
    id: "task",
    basis: key,
    question: `Is this the task?\n${taskText(task).replaceAll("\n\n", "\n")}`,
    detail: `a person has to confirm: ${oneLine(task.goal, 200)}`,
    before:
      'If the user corrects the task, call `next` with "submit":{"task":{the fields that change}}. Show it to them',
  });
}

/** There is a sound plan for the task. `more` adds to what is asked of it. */
export function drafting({ record }: Situation, more?: string): Obligation {
  const id = "plan", drafted = currentDraft(record), task = tasks.last(record);
  if (drafted) {
    return { id, ...met(`the plan has ${count(drafted.draft.steps.length, "step")} and covers every criterion`) };
  }
  const text = paragraphs(
    `Plan the work, and call \`next\` with "submit":{"plan":${PLAN_SHAPE}}.\n${PLAN_RULES}${more ? `\n${more}` : ""}`,
    drafts.last(record) && "The task has changed since your last plan. Give only the fields that change, if any.",
    task && taskText(task.task),
    researchText(record),
  );
  return { id, basis: task?.key ?? "none", ...unmet("there is no plan for this task", { by: "model", text }) };
}

function approval({ record }: Situation): Obligation {
  const id = "approval", drafted = currentDraft(record), approved = approvedOf(record);
  if (approved && approved.draft === drafted?.key) return { id, ...met("a person approved the plan") };
  const { title, suite, criteria } = drafted?.draft ?? {};
  const text = paragraphs(
    drafted
      ? `Show the user the steps, with their files and checks. Then call \`plan\` with ${
        JSON.stringify({ flow: "stepwise", title, suite, criteria })
      }. If they want changes, ${HOW_TO_REVISE}.`
      : "The user has waived the steps. Call `plan` with a title, the suite and criteria.",
    drafted && listed("The critic's advice, to pass on", critiqueOf(record, drafted)?.advice ?? []),
  );
  return { id, basis: drafted?.key ?? "none", ...unmet("the plan is not approved", { by: "person", text }) };
}

export function planning(situation: Situation): Obligation[][] {
  const drafted = currentDraft(situation.record);
  return [
    [intake(situation) ?? confirmedTask(situation)],
    ...research(situation),
    [drafting(situation)],
    drafted ? [criticism(situation, drafted)] : [],
    [approval(situation)],
  ];
}

const essenceOf = ({ suite, criteria }: Pick<Plan, "suite" | "criteria">): string =>
  keyOf([suite || null, criteria.map(({ text, check, keepsBehaviour }) => [text, check || null, !!keepsBehaviour])]);

/** Only the draft that came through every gate can be put to the person. */
export async function prepareApproval(plan: Plan, { live, assess }: Opening): Promise<Prepared> {
  if (live?.plan.flow !== "stepwise") {
    throw new Refusal(
      'Stepwise begins with a task. Call `do` with the operation `start` and {"flow":"stepwise","request"}.',
    );
  }
  const { next, obligations } = await assess!(), drafted = currentDraft(live);
  const waitsAt = obligations.findIndex(({ id }) => id === next?.id);
  if (next && waitsAt < obligations.findIndex(({ id }) => id === "approval")) {
    throw new Refusal(`The plan is not ready for approval: ${next.id} is unmet (${next.detail}). Call \`next\`.`);
  }
  if (!drafted) return { details: { steps: [] } satisfies Approved };
  if (essenceOf(plan) !== essenceOf(drafted.draft)) {
    throw new Refusal(
      "That is not the plan that the critic saw. Call `next` for the exact call, or revise the plan there with " +
        '"submit":{"plan":{the fields that change}}.',
    );
  }
  const steps = stepsOf(drafted);
  return {
    details: { draft: drafted.key, steps } satisfies Approved,
    commands: stepCommands(drafted.draft),
    notes: [
      paceOf(live) === "through" ? "Runs straight through." : "Stops after each step.",
      ...steps.map((step, index) =>
        `Step ${index + 1}: ${oneLine(step.title, 60)} (${oneLine(pathsOf(step).join(", "))})${
          step.tests.length > 0 ? "" : ", without tests"
        }${step.needsPerson ? ", for you to see" : ""}.`
      ),
    ],
  };
}
