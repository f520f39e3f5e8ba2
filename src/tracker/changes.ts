// Turns requested changes into the files to write. Nothing is written unless all of them hold together.
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { Refusal, UsageError } from "../core/errors.ts";
import { oneLine } from "../core/text.ts";
import { FEATURES, JOURNEYS } from "../git/tracker-files.ts";
import { redactAll } from "../secrets/redact.ts";
import { type Definitions, describeProblem, keyOfFile } from "./definitions.ts";
import { KEY, newKey, pick, plainText } from "./keys.ts";
import { brokenReferences } from "./references.ts";
import { explainIssue, type Fields, isFields, type Kind, SCHEMAS } from "./schema.ts";

/** Lists by their dotted names, such as "security.data". */
const lists = z.record(z.string(), z.array(z.unknown()).max(500));

/** `edit` names what to change; without it, something is added. Any other field is set, and null clears it. */
const changeSchema = z.looseObject({
  edit: z.string().optional(),
  key: z.string().toLowerCase().regex(KEY, "takes up to 60 of a-z, 0-9, - and _").optional(),
  add: lists.optional(),
  remove: lists.optional(),
});

export const changesSchema = z.strictObject({
  product: changeSchema.optional(),
  features: z.array(changeSchema).max(200).default([]),
  journeys: z.array(changeSchema).max(100).default([]),
});

export type Changes = z.infer<typeof changesSchema>;
type Change = z.infer<typeof changeSchema>;

export interface Rewrite {
  kind: Kind;
  key: string;
  file: string;
  /** Absent for a new file. */
  before?: Fields;
  after: Fields;
}

function merged(base: Fields, fields: Fields): Fields {
  const entries = Object.entries({ ...base, ...fields }).filter(([, value]) => value !== null && value !== "");
  return Object.fromEntries(entries.map(([name, value]) => {
    const old = base[name];
    return [name, isFields(value) && name in fields ? merged(isFields(old) ? old : {}, value) : value];
  }));
}

function listAt(fields: Fields, name: string): unknown[] {
  const list = name.split(".").reduce<unknown>((value, step) => isFields(value) ? value[step] : undefined, fields);
  if (Array.isArray(list)) return list;
  throw new UsageError(`There is no list "${oneLine(name, 60)}".`);
}

const labelOf = (item: unknown): string =>
  plainText(String(isFields(item) ? item.name ?? item.feature ?? item.threat ?? item.summary : item));

/** `wanted` is an item's text or name, or its number. */
function removeFrom(list: unknown[], name: string, wanted: unknown[]): void {
  const doomed = wanted.map((one) => {
    const at = list.findIndex((item) => labelOf(item) === labelOf(one)), index = at >= 0 ? at : Number(one) - 1;
    if (index in list) return index;
    throw new UsageError(`"${oneLine(labelOf(one), 80)}" is not among its ${name}.`);
  });
  list.splice(0, list.length, ...list.filter((_, index) => !doomed.includes(index)));
}

function applied(kind: Kind, before: Fields | undefined, { edit, key: _, add, remove, ...fields }: Change): Fields {
  const check = (value: Fields): Fields => {
    const { data, error } = SCHEMAS[kind].safeParse(value);
    if (data) return structuredClone(data);
    const which = edit ?? fields.title;
    throw new UsageError(
      `The ${kind}${which ? ` "${oneLine(String(which), 60)}"` : ""}: ${explainIssue(error.issues[0])}.`,
    );
  };
  const after = check(merged(before ?? {}, redactAll(fields)));
  for (const [name, items] of Object.entries(remove ?? {})) removeFrom(listAt(after, name), name, items);
  for (const [name, items] of Object.entries(redactAll(add ?? {}))) {
    const list = listAt(after, name);
    // A journey may well come back to a feature.
    for (const item of items) {
      if (name === "steps" || !list.some((old) => labelOf(old) === labelOf(item))) list.push(item);
    }
  }
  return check(after);
}

function rewritesOf(kind: "feature" | "journey", changes: Change[], definitions: Definitions): Rewrite[] {
  const existing: (Fields & { key: string; file: string; title: string })[] = definitions[`${kind}s`];
  const folder = kind === "feature" ? FEATURES : JOURNEYS, rewrites = new Map<string, Rewrite>();
  const faulty = definitions.problems.filter(({ file }) => file.startsWith(folder));
  const taken = new Set([...existing, ...faulty].map(({ file }) => keyOfFile(file)));
  for (const change of changes) {
    if (change.edit === undefined) {
      const after = applied(kind, undefined, change);
      let key = change.key ?? newKey(String(after.title), kind);
      if (change.key && taken.has(key)) {
        throw new Refusal(`The key ${key} is taken. Edit that ${kind}, or choose another.`);
      }
      while (taken.has(key)) key = newKey(String(after.title), kind);
      taken.add(key);
      rewrites.set(key, { kind, key, file: `${folder}/${key}.yaml`, after });
      continue;
    }
    if (change.key) throw new UsageError("A key cannot change: proofs and acceptances are filed under it.");
    const { key, file, ...before } = findDefined(existing, change.edit, kind, definitions);
    rewrites.set(key, { kind, key, file, before, after: applied(kind, rewrites.get(key)?.after ?? before, change) });
  }
  return [...rewrites.values()];
}

/** Like `pick`, but says so if the one that was meant cannot be read. */
export function findDefined<Item extends { key: string; title: string }>(
  items: readonly Item[],
  given: string,
  kind: "feature" | "journey",
  { problems }: Pick<Definitions, "problems">,
): Item {
  const unread = problems.map((problem) => ({ key: keyOfFile(problem.file), title: "", problem }))
    .filter(({ key, problem }) => problem.file.includes(`/${kind}s/`) && !items.some((item) => item.key === key));
  const found = pick([...items, ...unread], given, kind);
  if ("problem" in found) throw new Refusal(`${describeProblem(found.problem)}. Correct that file first.`);
  return found;
}

function afterwards(definitions: Definitions, rewrites: Rewrite[]): Definitions {
  const files = new Set(rewrites.map(({ file }) => file));
  const all = <Item extends { file: string }>(kind: Kind, old: Item[]) =>
    [
      ...old.filter(({ file }) => !files.has(file)),
      ...rewrites.filter((one) => one.kind === kind).map(({ key, file, after }) => ({ key, file, ...after })),
    ] as Item[];
  const product = rewrites.find(({ kind }) => kind === "product")?.after as Definitions["product"] ??
    definitions.product;
  return {
    ...definitions,
    product,
    features: all("feature", definitions.features),
    journeys: all("journey", definitions.journeys),
  };
}

export function planChanges(definitions: Definitions, changes: Changes): Rewrite[] {
  const { product, productFile: file, problems } = definitions;
  const unreadable = changes.product && problems.find((problem) => problem.file === file);
  if (unreadable) throw new Refusal(`${describeProblem(unreadable)}. Correct that file first.`);
  const rewrites: Rewrite[] = [
    ...changes.product
      ? [{
        kind: "product" as const,
        key: "product",
        file,
        before: product,
        after: applied("product", product, changes.product),
      }]
      : [],
    ...rewritesOf("feature", changes.features, definitions),
    ...rewritesOf("journey", changes.journeys, definitions),
  ];
  // A feature may be named by its title, since one that is added in the same call has no key yet.
  const { features } = afterwards(definitions, rewrites);
  for (const { before, after } of rewrites) {
    const stepsOf = (fields?: Fields) => (fields?.steps ?? []) as { feature: string }[];
    const known = new Set([before?.parent, ...stepsOf(before).map(({ feature }) => feature)]);
    const keyOf = (name: string) => known.has(name) ? name : pick(features, name, "feature").key;
    if (after.parent) after.parent = keyOf(String(after.parent));
    for (const step of stepsOf(after)) step.feature = keyOf(step.feature);
  }
  const old = new Set(brokenReferences(definitions).map(({ file, message }) => file + message));
  const broken = brokenReferences(afterwards(definitions, rewrites)).find(({ file, message }) =>
    !old.has(file + message)
  );
  if (broken) throw new Refusal(`Nothing was changed, because of ${keyOfFile(broken.file)}: ${broken.message}.`);
  return rewrites.filter(({ before, after }) => !isDeepStrictEqual(before, after));
}
