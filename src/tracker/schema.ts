import { posix } from "node:path";
import * as z from "zod";
import { oneLine } from "../core/text.ts";
import { CLASSES, DATA_KINDS, JOURNEY_TYPES, OWASP_ANSWERS, OWASP_IDS, PRIORITIES, STRIDE } from "./vocabulary.ts";

export const plainWord = (word: string): string => word.trim().toLowerCase().replace(/[ _]+/g, "-");

const text = (limit: number) => z.string().trim().min(1, "must not be empty").max(limit);
const flag = z.union([z.boolean(), z.stringbool()], "must be true or false").default(false);
const oneOf = <const Words extends readonly string[]>(words: Words) =>
  z.preprocess((value) => typeof value === "string" ? plainWord(value) : value, z.enum(words));

/** A single item needs no dash. */
const listOf = <Item extends z.ZodType>(item: Item, limit = 100) =>
  z.preprocess((value) => [value].flat(), z.array(item).max(limit)).default(() => []);

export const linkSchema = text(500)
  .transform((path) => posix.normalize(path.replaceAll("\\", "/")).replace(/(?<=.)\/$/, "").normalize())
  .refine((path) => !/^(\/|[a-z]:\/|\.\.(\/|$)|!)/i.test(path), "must be a path from the top of the repository");

export const threatSchema = z.strictObject({
  stride: oneOf(STRIDE),
  threat: text(500),
  mitigation: text(500).optional(),
});

export const owaspSchema = z.partialRecord(z.enum(OWASP_IDS), oneOf(OWASP_ANSWERS));

export const featureSchema = z.strictObject({
  title: text(200),
  description: text(10_000).optional(),
  priority: oneOf(PRIORITIES).default("medium"),
  component: text(100).optional(),
  /** The lowest tier that has it. */
  tier: text(100).optional(),
  parent: text(200).optional(),
  criteria: listOf(text(500), 30),
  /** Each reopens the feature, and may add criteria. */
  revisions: listOf(z.strictObject({ summary: text(500), criteria: listOf(text(500), 30), breaking: flag })),
  sources: listOf(linkSchema, 500),
  tests: listOf(linkSchema, 500),
  docs: listOf(linkSchema, 500),
  /** Files that a chain changed, and that do not belong to it. */
  unlinked: listOf(linkSchema, 500),
  security: z.strictObject({
    classification: oneOf(CLASSES).optional(),
    data: listOf(oneOf(DATA_KINDS)),
    threats: listOf(threatSchema),
    owasp: owaspSchema.default({}),
  }).prefault({}),
  /** It was built before it was tracked. */
  discovered: flag,
  backlog: flag,
  deprecated: flag,
});

const journeySchema = z.strictObject({
  title: text(200),
  description: text(10_000).optional(),
  type: oneOf(JOURNEY_TYPES).default("happy-path"),
  persona: text(200).optional(),
  tier: text(100).optional(),
  steps: listOf(z.preprocess(
    (step) => typeof step === "string" ? { feature: step } : step,
    z.strictObject({ feature: text(200), action: text(500).optional(), expect: text(500).optional() }),
  )),
});

const named = z.preprocess(
  (item) => typeof item === "string" ? { name: item } : item,
  z.strictObject({ name: text(100), description: text(1000).optional() }),
);

export const productSchema = z.strictObject({
  name: text(200).optional(),
  description: text(10_000).optional(),
  vision: linkSchema.optional(),
  components: listOf(named),
  /** Lowest first. */
  tiers: listOf(named),
  release: z.strictObject({
    tags: text(100).default("*[0-9]*"),
    docs: oneOf(["optional", "required"]).default("optional"),
  }).prefault({}),
});

export const SCHEMAS = { feature: featureSchema, journey: journeySchema, product: productSchema };

export type Kind = keyof typeof SCHEMAS;
export type Product = z.output<typeof productSchema>;
export type Feature = z.output<typeof featureSchema> & { key: string; file: string };
export type Journey = z.output<typeof journeySchema> & { key: string; file: string };
export type Threat = z.output<typeof threatSchema>;
export type Owasp = z.output<typeof owaspSchema>;

export const criteriaOf = ({ criteria, revisions }: Feature): string[] => [
  ...criteria,
  ...revisions.flatMap((revision) => revision.criteria),
];

/** Data that needs care, and has not been classed, is treated as confidential. */
export function needsSecurityReview({ security: { classification, data } }: Feature): boolean {
  return classification ? CLASSES.indexOf(classification) >= CLASSES.indexOf("confidential") : data.length > 0;
}

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function explainIssue(issue: z.core.$ZodIssue): string {
  const field = issue.path.filter((step) => typeof step === "string").join(".");
  if (issue.code === "unrecognized_keys") {
    return `there is no field "${oneLine([field, issue.keys[0]].filter(Boolean).join("."), 60)}"`;
  }
  if (issue.code === "invalid_value") return `${field} must be one of: ${issue.values.join(", ")}`;
  if (issue.code !== "invalid_type") return `${field}: ${issue.message}`;
  if (!field) return 'it must hold fields, such as "title: Export"';
  if (issue.message.endsWith("undefined")) return `${field} is missing`;
  return issue.expected === "string"
    ? `${field} must be text. Put it in quotes if it holds ": " or starts with a bracket`
    : `${field} must hold fields, each on an indented line`;
}
