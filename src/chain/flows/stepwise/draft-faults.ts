import { oneLine } from "../../../core/text.ts";
import { isTestPath } from "../../integrity/test-paths.ts";
import { regionOf } from "./anchors.ts";
import type { Draft, PlannedFile, StepInput, Task } from "./schema.ts";

function fileFault(file: PlannedFile, text: string | undefined): string | undefined {
  if (file.action === "create") return text === undefined ? undefined : "it exists already, so modify or rewrite it";
  if (text === undefined) return "there is no such file in the tree (`git add` one that is untracked)";
  const region = file.action === "modify" && regionOf(text, file);
  return typeof region === "string" ? region : undefined;
}

/** Why a step cannot be carried out on `texts`. Files that earlier steps will change first are judged only as far as known. */
export function anchorFaults(
  { files }: StepInput,
  texts: ReadonlyMap<string, string>,
  pending: ReadonlyMap<string, PlannedFile["action"]> = new Map(),
): string[] {
  return files.flatMap((file) => {
    const earlier = pending.get(file.path);
    if (earlier && earlier !== "delete" && file.action !== "create") return [];
    const fault = fileFault(file, earlier === "delete" ? undefined : earlier ?? texts.get(file.path));
    return fault ? [`${oneLine(file.path)}: ${fault}`] : [];
  });
}

function shapeFaults({ files, tests, covers, checks, keepsPassing }: StepInput, criteria: number): (string | false)[] {
  return [
    files.length + tests.length === 0 && "it names no file",
    checks.length + keepsPassing.length === 0 && "it has no check",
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
  const pending = new Map<string, PlannedFile["action"]>();
  for (const [index, step] of steps.entries()) {
    const twin = steps.findIndex(({ title }) => title === step.title) < index && "an earlier step has its title";
    const own = [twin, ...shapeFaults(step, criteria.length)].filter(Boolean);
    if (!hasEnded(step)) {
      if (own.length === 0) own.push(...anchorFaults(step, texts, pending));
      for (const { path, action } of step.files) pending.set(path, action);
      for (const path of step.tests) pending.set(path, "rewrite");
    }
    faults.push(...own.map((fault) => `Step ${index + 1}: ${fault}.`));
  }
  return faults;
}
