import type { ParameterExpansionPart } from "unbash";
import { literal, type Word } from "../effects.ts";
import { escapeWildcards, hasWildcards, wildcardMatches } from "../wildcard.ts";

const LONGEST_TRIMMED = 512;

function trim(text: string, operator: string, pattern: string): string {
  const lengths = Array.from({ length: text.length + 1 }, (_, length) => length);
  const fromStart = operator[0] === "#",
    piece = (length: number) => fromStart ? text.slice(0, length) : text.slice(text.length - length);
  const cut = (operator.length === 2 ? lengths.reverse() : lengths)
    .find((length) => wildcardMatches(pattern, piece(length))) ?? 0;
  return fromStart ? text.slice(cut) : text.slice(0, text.length - cut);
}

/**
 * The value of `${name…}`, or undefined if it cannot be known.
 * `values` is undefined for a variable that the command does not set. `operand` is the word after the operator.
 */
export function applyOperation(
  { operation, prefix }: ParameterExpansionPart,
  values: readonly Word[] | undefined,
  [operand, replacement]: readonly Word[],
): readonly Word[] | undefined {
  if (prefix) return undefined;
  if (!operation) return values;
  if (operation.type === "Default") {
    const kind = operation.operator.at(-1);
    const set = !!values?.length && (values[0].text !== "" || operation.operator[0] !== ":");
    if (kind === "+") return values && (set ? [operand] : []);
    // The environment is not known, and the default is what the author expects.
    return set ? values : kind === "?" ? undefined : [operand];
  }
  const plain = (word: Word) => word.known && word.pattern === undefined && word.text.length <= LONGEST_TRIMMED;
  if (!values?.every(plain) || !operand?.known) return undefined;
  const pattern = operand.pattern ?? escapeWildcards(operand.text);
  if (operation.type === "Remove") return values.map(({ text }) => literal(trim(text, operation.operator, pattern)));
  if (operation.type !== "Replace" || hasWildcards(pattern) || !replacement.known) return undefined;
  const method = ({ "/": "replace", "//": "replaceAll" } as const)[operation.operator as string];
  return method && values.map(({ text }) => literal(text[method](operand.text, () => replacement.text)));
}
