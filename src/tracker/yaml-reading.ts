import {
  type Document,
  type ErrorCode,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Pair,
  parseDocument,
  visit,
} from "yaml";
import type * as z from "zod";
import { messageOf } from "../core/errors.ts";
import { oneLine } from "../core/text.ts";
import { explainIssue, plainWord } from "./schema.ts";

const MAX_DEPTH = 20;

const PLAINER: Partial<Record<ErrorCode, string>> = {
  MULTIPLE_DOCS: "a file holds one definition",
  MULTILINE_IMPLICIT_KEY: 'write each field as "name: value", with a plain space after the colon',
  BLOCK_AS_IMPLICIT_KEY: 'check the indentation, and put a text in quotes if it holds ": "',
};

/** `lines` has the line of each field that names something elsewhere. */
export type Reading<Value> = { value: Value; lines: Record<string, number> } | { line: number; message: string };

/** Every scalar is text, so that `1.10` and `no` mean what they say. */
export function documentOf(text: string, lineCounter?: LineCounter): Document {
  const options = { schema: "failsafe", customTags: ["null" as const], prettyErrors: false, lineCounter };
  return parseDocument(text.replace(/\r\n?/g, "\n"), options);
}

export function pairAt(node: unknown, name: PropertyKey): Pair | undefined {
  return isMap(node) ? node.items.find(({ key }) => isScalar(key) && plainWord(String(key.value)) === name) : undefined;
}

function offsetOf(node: unknown, [step, ...rest]: PropertyKey[]): number | undefined {
  const pair = pairAt(node, step), child = pair ? pair.value : isSeq(node) ? node.items[step as number] : undefined;
  const own = pair ? pair.key : child;
  return (rest.length > 0 ? offsetOf(child, rest) : undefined) ?? (isNode(own) ? own.range?.[0] : undefined);
}

/** Field names in one spelling, and without the fields that were left empty. */
function tidy(value: unknown, depth = 0): unknown {
  if (depth > MAX_DEPTH) throw new Error("it is nested too deeply");
  if (Array.isArray(value)) return value.map((item) => tidy(item, depth + 1));
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).filter(([, field]) => field !== null && field !== "");
  return Object.fromEntries(entries.map(([name, field]) => [plainWord(name), tidy(field, depth + 1)]));
}

function repeatedField(document: Document): { offset: number; name: string } | undefined {
  let found;
  visit(document, {
    Map(_, map) {
      const seen = new Set<string>();
      for (const { key } of map.items) {
        if (!isScalar(key)) continue;
        const name = plainWord(String(key.value));
        if (seen.has(name)) return (found = { offset: key.range![0], name }, visit.BREAK);
        seen.add(name);
      }
    },
  });
  return found;
}

export function readYaml<Value>(text: string, schema: z.ZodType<Value>): Reading<Value> {
  const counter = new LineCounter(), lineAt = (offset = 0) => Math.max(counter.linePos(offset).line, 1);
  const conflict = text.split("\n").findIndex((line) => line.startsWith("<<<<<<< "));
  if (conflict >= 0) return { line: conflict + 1, message: "it holds a merge conflict; keep one side" };
  try {
    const document = documentOf(text, counter), repeated = repeatedField(document);
    if (repeated) return { line: lineAt(repeated.offset), message: `"${oneLine(repeated.name, 60)}" is given twice` };
    const [fault] = [...document.errors, ...document.warnings];
    if (fault) {
      const message = PLAINER[fault.code] ?? oneLine(fault.message, 200);
      return { line: lineAt(fault.pos[0]), message: `not valid YAML: ${message}` };
    }
    const lineOf = (path: PropertyKey[]) => lineAt(offsetOf(document.contents, path));
    const { data: value, error } = schema.safeParse(tidy(document.toJS() ?? {}));
    if (error) {
      const issue = error.issues.find(({ code }) => code === "unrecognized_keys") ?? error.issues[0];
      return { line: lineOf([...issue.path, ..."keys" in issue ? issue.keys : []]), message: explainIssue(issue) };
    }
    const steps = (value as { steps?: unknown[] }).steps?.map((_, index) => ["steps", index]) ?? [];
    const places = [["parent"], ["component"], ["tier"], ...steps];
    return { value, lines: Object.fromEntries(places.map((path) => [path.join("."), lineOf(path)])) };
  } catch (error) {
    return { line: 1, message: `not valid YAML: ${oneLine(messageOf(error), 200)}` };
  }
}
