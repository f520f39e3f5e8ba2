import * as z from "zod";
import { bullets, fenced, oneLine } from "../../../../core/text.ts";
import type { Section } from "../../../crew/persona.ts";
import { commandSchema } from "../../../plan.ts";
import type { ChainRecord } from "../../../record.ts";
import { entryKind } from "../../entries.ts";
import { charterOf } from "../charter.ts";
import { describeOutcome, type Outcome, outcomeSchema, passes, prose, refuseReport } from "../outcome.ts";
import { seatFor } from "../posts.ts";
import { faultIn, type Track, tracksSchema } from "../tracks/track.ts";
import { teamPersona } from "./persona.ts";

export interface Requirements extends Outcome {
  criteria: string[];
  nonGoals: string[];
}

const checkSchema = z.object({
  criterion: z.int().positive(),
  check: commandSchema.nullish(),
  keepsBehaviour: z.boolean().optional(),
});

export interface Design extends Outcome {
  suite?: string | null;
  checks: z.infer<typeof checkSchema>[];
  tracks: Track[];
}

interface Planned {
  requirements: Requirements;
  design: Design;
}

/** What the user wants different before they approve. Each sends both planners back to work. */
export const revisions = entryKind<{ text: string }>("revision");

export const revisionOf = (record: ChainRecord): string => `revision ${revisions.all(record).length}`;

/** What a discovery handed on, unless it has been revised since. */
export function inheritedPart<Role extends keyof Planned>(record: ChainRecord, role: Role): Planned[Role] | undefined {
  const inherited: Partial<Planned> | undefined = charterOf(record).inherited;
  return revisions.last(record) ? undefined : inherited?.[role];
}

/** A planner's standing result. */
export function planned<Role extends keyof Planned>(record: ChainRecord, role: Role): Planned[Role] | undefined {
  const { key } = seatFor(record, { key: `${role} ${revisionOf(record)}`, name: role, role });
  return inheritedPart(record, role) ?? record.crew.work<Planned[Role]>(key)?.result;
}

export function describeRequirements(found: Requirements): string {
  const criteria = found.criteria.map((text, index) => `${index + 1}. ${oneLine(text)}`).join("\n");
  const nonGoals = found.nonGoals.length > 0 && `Not wanted:\n${bullets(found.nonGoals.map((text) => oneLine(text)))}`;
  return [describeOutcome(found), `Criteria:\n${criteria}`, nonGoals].filter(Boolean).join("\n");
}

export function describeDesign(design: Design): string {
  const tracks = design.tracks.map(({ name, task, paths }) => oneLine(`${name} (${paths.join(", ")}): ${task}`));
  return `${describeOutcome(design)}\nTracks:\n${bullets(tracks)}`;
}

export function plannedSections(record: ChainRecord): Section[] {
  const requirements = planned(record, "requirements"), design = planned(record, "design");
  return [
    ["Requirements", requirements && describeRequirements(requirements)],
    ["Design", design && describeDesign(design)],
  ];
}

function revisionSections(record: ChainRecord): Section[] {
  const asked = revisions.all(record).map(({ text }) => fenced(text)).join("\n");
  const before = record.crew.workOf<Requirements>("requirements").findLast(({ result }) => passes(result))?.result ??
    charterOf(record).inherited?.requirements;
  const draft = asked && !planned(record, "requirements") && before && describeRequirements(before);
  return [["The draft that the user sent back", draft], ["What the user wants different", asked]];
}

const requirements = teamPersona<Requirements>({
  agent: "reviewer",
  needs: ["Repository discovery", "Text search", "Knowledge retrieval", "Context economy"],
  task: "You are the analyst. Find out how the project behaves today, and turn the request into a few criteria " +
    "that someone could observe from outside. Say what is wanted, not how to build it. If the request names nothing " +
    "concrete, or could mean more than one thing, report `blocked` and name the readings.",
  adds: {
    schema: outcomeSchema.extend({
      criteria: z.array(prose(500)).max(30).default([]),
      nonGoals: z.array(prose(500)).max(20).default([]),
    }),
    text: 'Add "criteria" and "nonGoals", each a list of sentences. Your evidence shows how things are today.',
  },
  material: revisionSections,
  check: (outcome) => passes(outcome) && outcome.criteria.length === 0 && refuseReport("Give the `criteria`."),
});

const design = teamPersona<Design>({
  agent: "reviewer",
  needs: ["Repository discovery", "Text search", "Structural search", "Semantic search", "Knowledge retrieval"],
  task: "You are the architect. Design the smallest change that meets the criteria and fits the code that is there. " +
    "Your summary is the design: what changes where, the interfaces, and what is reused. Use one track, unless parts " +
    "share no file and need none of each other's code. Then each gets a builder and a worktree of its own.",
  adds: {
    schema: outcomeSchema.extend({
      suite: commandSchema.nullish(),
      checks: z.array(checkSchema).max(30).default([]),
      tracks: tracksSchema.default([]),
    }),
    text: `Add these. Your evidence is the code that the design builds on.

- "suite": the shell command for the project's whole test suite, if it has one.
- "checks": one {"criterion":1,"check"} for each criterion. \`check\` is a shell command that fails today and passes \
once the criterion holds; usually it runs a test that a builder will write. Leave it out if only a person can tell. \
Add "keepsBehaviour":true if the criterion holds already.
- "tracks": [{"name","task","paths"}], where \`paths\` are the files and folders that it changes, tests included.`,
  },
  material: (chain) => [...plannedSections(chain), ...revisionSections(chain)],
  check(outcome, { chain }) {
    if (!passes(outcome)) return;
    const numbers = planned(chain, "requirements")?.criteria.map((_, index) => index + 1) ?? [];
    const open = numbers.filter((number) => !outcome.checks.some(({ criterion }) => criterion === number));
    if (open.length > 0) refuseReport(`\`checks\` has no entry for criterion ${open.join(", ")}.`);
    const fault = faultIn(outcome.tracks);
    if (fault) refuseReport(fault);
  },
});

export const PLANNERS = { requirements, design };
