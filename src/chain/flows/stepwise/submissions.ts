import * as z from "zod";
import { Refusal, UsageError } from "../../../core/errors.ts";
import { anyObject, parseInput } from "../../../core/input.ts";
import { bullets, count, oneLine } from "../../../core/text.ts";
import { readFiles } from "../../../git/blobs.ts";
import { gitFields } from "../../../git/run.ts";
import { redact, redactAll } from "../../../secrets/redact.ts";
import type { Advancing } from "../../advance.ts";
import type { Chain } from "../../chain.ts";
import { doubtsAbout, gradeClaims, isSupported } from "../../crew/citations.ts";
import { commandsOf } from "../../plan.ts";
import { sensitiveAmong } from "../../review/panel.ts";
import { draftFaults } from "./draft-faults.ts";
import { drafts, endingOf, endings, imports, keyOf, pathsOf, stepKey, tasks, underWay } from "./facts.ts";
import { pathIn, PROSE, readDocument } from "../../documents.ts";
import { claimsIn, NOTES_FORMAT } from "./notes.ts";
import { type Draft, draftSchema, notesSchema, type StepInput, taskSchema } from "./schema.ts";
import { planText } from "./words.ts";

const MOST_CLAIMS = 200;
/** The critic is shown all of it in one brief. */
const LONGEST_PLAN = 40_000;

export const stepCommands = ({ steps }: Pick<Draft, "steps">): string[] =>
  steps.flatMap(({ checks, keepsPassing }) => [...checks, ...keepsPassing]);

async function takeTask(chain: Chain, given: object): Promise<void> {
  const task = redactAll(parseInput(taskSchema, { ...tasks.last(chain)?.task, ...given }, "`submit.task`"));
  if (new Set(task.areas.map(({ name }) => name.toLowerCase())).size < task.areas.length) {
    throw new UsageError("Two areas have the same name. Give each its own.");
  }
  await chain.append(tasks.fact({ key: keyOf(task), task }));
}

async function takeNotes(chain: Chain, given: unknown): Promise<string> {
  const notes = parseInput(notesSchema, given, "`submit.notes`"), areas = tasks.last(chain)?.task.areas ?? [];
  const area = areas.find(({ name }) => name.toLowerCase() === notes.area.toLowerCase());
  if (!area) {
    const names = areas.map(({ name }) => name).join(", ") || "none yet, so submit the task first";
    throw new UsageError(`The task has no area "${oneLine(notes.area)}". Its areas: ${names}.`);
  }
  const text = notes.file ? readDocument(chain.place.root, chain.folder, notes.file, PROSE) : notes.text;
  const cited = [...notes.claims ?? [], ...claimsIn(text ?? "")];
  if (cited.length === 0) throw new Refusal(`The notes cite nothing. ${NOTES_FORMAT}`);
  if (cited.length > MOST_CLAIMS) throw new Refusal(`The notes make over ${MOST_CLAIMS} claims. Split them by area.`);
  const claims = await gradeClaims(chain, (await chain.snapshot()).tree, cited);
  await chain.append(imports.fact({ area: keyOf(area), source: notes.file ?? "the conversation", claims }));
  const found = `${claims.filter(isSupported).length} of ${count(claims.length, "quote")} are in the code.`;
  return [`Imported notes on ${area.name}: ${found}`, doubtsAbout(claims)].filter(Boolean).join("\n");
}

function whyAPerson(step: StepInput, globs: readonly string[]): string | null {
  const paths = step.files.map(({ path }) => path);
  const [path] = sensitiveAmong(paths, [...globs, "*.sql"]);
  return path ? `it changes ${path}` : step.sensitive ? "the plan marks it sensitive" : null;
}

/** A revision names a step of the last draft by its number, so that nobody has to type it again to the letter. */
function revised(last: Draft | undefined, given: { steps?: unknown }): object {
  if (!Array.isArray(given.steps)) return { ...last, ...given };
  const steps = given.steps.map((entry) => {
    if (entry?.step === undefined) return entry;
    const { step: number, ...changes } = entry, kept = last?.steps[number - 1];
    if (kept) return { ...kept, ...changes };
    throw new UsageError(`The last plan has no step ${oneLine(String(number), 20)}. Give a new step without "step".`);
  });
  return { ...last, ...given, steps };
}

/** Its work is in the tree, so an implementer would find nothing left to do. */
function rewordings(chain: Chain, { steps }: Draft): string[] {
  return steps.flatMap((step, index) =>
    !endingOf(chain, { key: stepKey(step) }) &&
      endings.all(chain).some(({ title, verdict }) => verdict && title === step.title)
      ? [`Step ${index + 1} has been carried out. Keep it as {"step":its number}, and give further work a new title.`]
      : []
  );
}

/** `demands` finds further faults, for a flow that asks more of a plan. */
async function takePlan(chain: Chain, { config }: Advancing, given: object, demands: Demands): Promise<void> {
  const { root } = chain.place, task = tasks.last(chain);
  const parsed = parseInput(draftSchema, revised(drafts.last(chain)?.draft, given), "`submit.plan`");
  if (commandsOf({ ...parsed, commands: stepCommands(parsed) }).some((command) => redact(command) !== command)) {
    throw new Refusal("A command holds a credential, and commands are stored. Read it from an environment variable.");
  }
  if (planText(parsed).length > LONGEST_PLAN) {
    throw new Refusal(`The plan is over ${LONGEST_PLAN} characters. Shorten it, or split the task and defer a part.`);
  }
  const draft = redactAll(parsed);
  for (const step of draft.steps) {
    for (const file of step.files) file.path = pathIn(root, file.path);
    step.tests = step.tests.map((path) => pathIn(root, path));
  }
  const paths = [...new Set(draft.steps.flatMap(pathsOf))], input = paths.map((path) => `${path || "."}\0`).join("");
  const { tree, bystanders } = await chain.snapshot(),
    texts = await readFiles(root, underWay(chain)[0]?.from ?? tree, paths);
  const created = draft.steps.flatMap(({ files }) => files).filter(({ action }) => action === "create");
  const ignored = await gitFields(root, ["check-ignore", "-z", "--stdin"], { input, accept: [1] });
  const faults = [
    ...draftFaults(draft, task?.task, texts, (step) => !!endingOf(chain, { key: stepKey(step) })),
    ...rewordings(chain, draft),
    ...created.filter(({ path }) => bystanders.includes(path)).map(({ path }) =>
      `${oneLine(path)} exists already, untracked. Choose another name, or \`git add\` it and modify it.`
    ),
    ...ignored.map((path) => `git ignores ${oneLine(path)}, so no step can be judged by it. Leave it out.`),
    ...demands(draft),
  ];
  if (faults.length > 0) {
    throw new Refusal(`The plan was not taken. Fix these and submit it again:\n${bullets(faults)}`);
  }
  const globs = [...config["review.sensitivePaths"], ...task?.task.sensitive ?? []];
  const needsPerson = draft.steps.map((step) => whyAPerson(step, globs));
  await chain.append(drafts.fact({ key: keyOf([task?.key, draft]), task: task?.key, draft, needsPerson }));
}

type Demands = (draft: Draft) => string[];

const submission = z.strictObject({
  task: anyObject.optional(),
  notes: z.union([anyObject, z.array(anyObject).max(20)]).optional(),
  plan: anyObject.optional(),
});

/** Takes a task, notes or a plan at any time. A revision replaces only the fields that it gives. */
export async function takeSubmission(
  chain: Chain,
  setting: Advancing,
  input: unknown,
  demands: Demands = () => [],
): Promise<string> {
  const { task, notes = [], plan } = parseInput(submission, input, "`submit`"), remarks: string[] = [];
  if (task) await takeTask(chain, task);
  for (const one of [notes].flat()) remarks.push(await takeNotes(chain, one));
  if (plan) await takePlan(chain, setting, plan, demands);
  return remarks.join("\n");
}
