import * as z from "zod";
import { claimSchema } from "../../crew/citations.ts";
import { commandSchema, planSchema } from "../../plan.ts";

export const sentence = z.string().trim().min(1).max(500);
export const sentences = z.array(sentence).max(30).default([]);
const path = z.string().trim().min(1).max(500);
const commands = z.array(commandSchema.min(1)).max(5).default([]);

export const paceSchema = z.enum(["step", "through"]);
export type Pace = z.infer<typeof paceSchema>;

const areaSchema = z.strictObject({
  name: z.string().trim().min(1).max(60),
  paths: z.array(path).min(1).max(30),
  question: sentence,
});

export const taskSchema = z.strictObject({
  goal: sentence,
  criteria: z.array(sentence).min(1).max(30),
  nonGoals: sentences,
  constraints: sentences,
  assumptions: sentences,
  interview: z.array(z.strictObject({ question: sentence, answer: sentence })).max(30).default([]),
  sensitive: z.array(path).max(30).default([]),
  areas: z.array(areaSchema).min(1).max(20),
});

export const TASK_SHAPE = '{"goal","criteria":["Given…, when…, then…"],"nonGoals":[],"constraints":[],' +
  '"assumptions":[],"interview":[{"question","answer"}],"sensitive":[globs whose steps a person must see],' +
  '"areas":[{"name","paths":[],"question"}]}';

const fileSchema = z.strictObject({
  path,
  action: z.enum(["create", "modify", "rewrite", "delete"]),
  anchor: z.string().min(1).max(1000).optional(),
  until: z.string().min(1).max(1000).optional(),
  change: sentence,
});

const stepSchema = z.strictObject({
  title: z.string().trim().min(1).max(120),
  covers: z.array(z.number().int().positive()).max(30).default([]),
  files: z.array(fileSchema).max(40).default([]),
  tests: z.array(path).max(20).default([]),
  untested: sentence.optional(),
  checks: commands,
  keepsPassing: commands,
  nonGoals: sentences,
  sensitive: z.boolean().optional(),
  expect: sentence.optional(),
  failure: z.strictObject({ sign: sentence, cause: sentence, counter: sentence }).optional(),
  forks: z.array(z.strictObject({ when: sentence, take: sentence })).max(10).optional(),
});

export const draftSchema = z.strictObject({
  ...planSchema.pick({ title: true, suite: true, criteria: true }).shape,
  steps: z.array(stepSchema).min(1).max(40),
  risks: sentences,
  deferred: sentences,
  abortIf: sentences,
  unknowns: z.array(z.strictObject({ assumption: sentence, check: sentence })).max(30).default([]),
});

export const PLAN_SHAPE = '{"title","suite","criteria":[{"text","check"}],"risks":[],"deferred":[],' +
  '"steps":[{"title","covers":[criterion numbers],"files":[{"path","action","anchor","until","change"}],' +
  '"tests":[test files],"checks":[],"keepsPassing":[],"nonGoals":[],"sensitive":false}]}';

export const PLAN_RULES =
  `- \`suite\` and \`criteria\` are as for the \`plan\` tool, with each of the task's criteria word for word.
- Steps run in order. Each is small, and leaves the suite passing. Together they cover every criterion.
- Paths start at the repository's root. \`action\` is create, modify, rewrite (anywhere in the file) or delete. A rename \
is a delete and a create. Leave out lock files and snapshots.
- To modify, give an \`anchor\`: text that occurs once in the file. The step may change only its lines and the block that \
they open, or up to the next \`until\` if you give one. It may also add lines next to those, and adjust imports. Repeat a \
path for a second region. An anchor that an earlier step writes must stand in that step's \`change\`.
- \`tests\` are the files that the step's test writer adds or changes; a Rust file with its tests inside goes in both \
lists. A step that needs none says why in "untested".
- \`checks\` are shell commands that fail before the step and pass after it. \`keepsPassing\` only have to pass, such as \
a linter. Both must still pass after the last step.
- Mark a step \`sensitive\` if it breaks an interface, or a person should see it for another reason.`;

export const HOW_TO_REVISE = 'call `next` with "submit":{"plan":{the fields that change}}. `steps` replaces the ' +
  'whole list: in it, {"step":2} keeps the present step 2, and further fields replace its own';

export const notesSchema = z.strictObject({
  area: z.string().trim().min(1).max(60),
  file: path.optional(),
  text: z.string().max(100_000).optional(),
  claims: z.array(claimSchema).max(200).optional(),
}).refine(({ file, text, claims }) => file || text || claims, "needs a `file`, a `text` or `claims`");

export type Task = z.infer<typeof taskSchema>;
export type Area = z.infer<typeof areaSchema>;
export type PlannedFile = z.infer<typeof fileSchema>;
export type StepInput = z.infer<typeof stepSchema>;
export type Draft = z.infer<typeof draftSchema>;

export interface PlannedStep extends StepInput {
  /** Digest of the step, by which its progress outlasts a revision of the others. */
  key: string;
  /** Why a person has to see its diff. */
  needsPerson?: string;
}
