import { digest } from "../../../core/digest.ts";
import type { Claim, Graded } from "../../crew/citations.ts";
import type { ChainRecord } from "../../record.ts";
import { entryKind } from "../entries.ts";
import type { Draft, Pace, PlannedStep, StepInput, Task } from "./schema.ts";

export const keyOf = (data: unknown): string => digest(JSON.stringify(data)).slice(0, 16);

export type Builder = "implementer" | "test writer";

export interface Drafted {
  key: string;
  /** The key of the task that it was made for. */
  task?: string;
  draft: Draft;
  /** For each step, why a person has to see it. */
  needsPerson: (string | null)[];
}

/** The `details` of an approved stepwise plan. */
export interface Approved {
  draft?: string;
  steps: PlannedStep[];
}

export const tasks = entryKind<{ key: string; task: Task }>("the task");
export const drafts = entryKind<Drafted>("a draft of the plan");
export const imports = entryKind<{ area: string; source: string; claims: Graded<Claim>[] }>("imported notes");
export const paces = entryKind<{ pace: Pace }>("the pace");
/** `after` counts the steps that had ended by then. */
export const beginnings = entryKind<{ key: string; after: number; from: string; faults: string[] }>("a step's start");
export const reworks = entryKind<{ run: string; role: Builder; why: string; hint?: string }>("a step's rework");
export const endings = entryKind<{
  key: string;
  title: string;
  tree: string;
  files: string[];
  /** Absent for a step that a person waived whole. */
  verdict?: string;
  /** The plan had no step after it then. */
  wasLast: boolean;
  waived: { id: string; detail: string }[];
}>("a step's end");

/** Criteria may be added and renumbered around a step, and it stays the same step. */
export const stepKey = (step: StepInput): string => keyOf({ ...step, covers: [] });

export const stepsOf = ({ draft, needsPerson }: Drafted): PlannedStep[] =>
  draft.steps.map((step, index) => ({ ...step, key: stepKey(step), needsPerson: needsPerson[index] ?? undefined }));

export const approvedOf = ({ approved }: ChainRecord): Approved | undefined => approved?.plan.details as Approved;

export const endingOf = (record: ChainRecord, { key }: Pick<PlannedStep, "key">) =>
  endings.all(record).find((ending) => ending.key === key);

/** The first approved step that has not ended. */
export const currentStep = (record: ChainRecord): PlannedStep | undefined =>
  approvedOf(record)?.steps.find((step) => !endingOf(record, step));

/** The starts since the last step ended. There are several if the step under way was revised. */
export const underWay = (record: ChainRecord) =>
  beginnings.all(record).filter(({ after }) => after === endings.all(record).length);

export const paceOf = (record: ChainRecord): Pace =>
  paces.last(record)?.pace ?? (record.started?.plan.details as { pace?: Pace } | undefined)?.pace ?? "step";

export const pathsOf = ({ files, tests }: Pick<PlannedStep, "files" | "tests">): string[] => [
  ...new Set([...files.map(({ path }) => path), ...tests]),
];

export const isWaived = (record: ChainRecord, id: string, basis?: string): boolean =>
  record.decided("waive").some((waiver) => waiver.target === id && (basis === undefined || waiver.basis === basis));
