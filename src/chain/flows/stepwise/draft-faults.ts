import { oneLine } from "../../../core/text.ts";
import { isTestPath } from "../../integrity/test-paths.ts";
import { regionOf } from "./anchors.ts";
import { plain } from "./held-lines.ts";
import type { Draft, PlannedFile, StepInput, Task } from "./schema.ts";

function fileFault(file: PlannedFile, text: string | undefined): string | undefined {
  if (file.action === "create") return text === undefined ? undefined : "it exists already, so modify or rewrite it";
  if (text === undefined) return "there is no such file in the tree (`git add` one that is untracked)";
  const region = file.action === "modify" && regionOf(text, file);
  return typeof region === "string" ? region : undefined;
}

/** What the steps before will have done to a file. */
type Earlier = readonly Pick<PlannedFile, "path" | "action" | "change">[];

function faultAfter(steps: Earlier, file: PlannedFile, texts: ReadonlyMap<string, string>): string | undefined {
  const earlier = steps.filter(({ path }) => path === file.path), last = earlier.at(-1), text = texts.get(file.path);
  if (!last || last.action === "delete") return fileFault(file, last ? undefined : text);
  // An anchor that is yet to be written is taken on trust until the step begins, if the plan says where it comes from:
  // an earlier step spells it out, or can move it into a new file from another.
  const sources = [
    ...earlier.map(({ change }) => change),
    ...earlier.some(({ action }) => action === "create") ? steps.map(({ path }) => texts.get(path) ?? "") : [],
  ];
  const promised = file.action === "modify" &&
    sources.some((source) => plain(source).includes(plain(file.anchor!).trim()));
  const fault = promised ? undefined : fileFault(file, text ?? "");
  return fault && file.action === "modify" ? `${fault}, and no earlier step's \`change\` spells it out` : fault;
}

/** Why a step cannot be carried out on `texts`, once the `earlier` changes have been made to them. */
export function anchorFaults(
  { files }: StepInput,
  texts: ReadonlyMap<string, string>,
  earlier: Earlier = [],
): string[] {
  return files.flatMap((file) => {
    const fault = faultAfter(earlier, file, texts);
    return fault ? [`${oneLine(file.path)}: ${fault}`] : [];
  });
}

function shapeFaults(step: StepInput, criteria: number): (string | false)[] {
  const { files, tests, untested, covers, checks, keepsPassing } = step;
  return [
    files.length + tests.length === 0 && "it names no file",
    checks.length + keepsPassing.length === 0 && "it has no check",
    tests.length === 0 && !untested && 'it has no `tests`, so name some or say why in "untested"',
    ...files.map(({ path, action }) =>
      action !== "delete" && isTestPath(path) && `${oneLine(path)} is the test writer's, so list it in \`tests\``
    ),
    ...covers.map((number) => number > criteria && `there is no criterion ${number}`),
    ...files.map(({ path, action, anchor }) =>
      action === "modify" && !anchor?.trim() && `${oneLine(path)}: to modify it, give an anchor`
    ),
    ...[...Map.groupBy(files, ({ path }) => path)].map(([path, entries]) =>
      entries.length > 1 && entries.some(({ action }) => action !== "modify") &&
      `${oneLine(path)}: only a file to modify can be listed twice`
    ),
    ...tests.map((path) =>
      !isTestPath(path) && !path.endsWith(".rs") && `${oneLine(path)} is not a test file, so list it in \`files\``
    ),
  ];
}

/** All that is wrong with a draft. `texts` has its files as they are now, and `hasEnded` steps are past judging. */
export function draftFaults(
  { criteria, steps }: Draft,
  task: Task | undefined,
  texts: ReadonlyMap<string, string>,
  hasEnded: (step: StepInput) => boolean,
): string[] {
  const worded = new Set(criteria.map(({ text }) => text)), covered = new Set(steps.flatMap(({ covers }) => covers));
  const faults = [
    ...task?.criteria.filter((text) => !worded.has(text)).map((text) => `The task's criterion is missing: ${text}`) ??
      [],
    ...criteria.flatMap((_, index) => covered.has(index + 1) ? [] : [`No step covers criterion ${index + 1}.`]),
  ];
  let pending: Earlier = [];
  for (const [index, step] of steps.entries()) {
    const twin = steps.findIndex(({ title }) => title === step.title) < index && "an earlier step has its title";
    const own = [twin, ...shapeFaults(step, criteria.length)].filter(Boolean);
    if (!hasEnded(step)) {
      if (own.length === 0) own.push(...anchorFaults(step, texts, pending));
      const tests = step.tests.map((path) => ({ path, action: "rewrite" as const, change: "" }));
      pending = [...pending, ...step.files, ...tests];
    }
    faults.push(...own.map((fault) => `Step ${index + 1}: ${fault}.`));
  }
  return faults;
}
