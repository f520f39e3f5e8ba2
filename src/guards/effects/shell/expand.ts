import { forEachChild, type HereDoc, parse, type SyntaxNode, type Word as SourceWord, type WordPart } from "unbash";
import { literal, type Selection, unknown, type Word } from "../effects.ts";
import { Unreadable } from "../recorder.ts";
import { escapeWildcards, hasWildcards } from "../wildcard.ts";
import { expandBraces } from "./braces.ts";
import { applyOperation } from "./parameters.ts";
import type { Shell } from "./shell.ts";
import { MAX_EXPANDED } from "./size.ts";
import { joinWords, type Stream } from "./stream.ts";

const LONGEST_PATTERN = 4096;

/** A run of a word. It has a `pattern` if it is a wildcard, and `null` ends the word. */
type Piece = Word | null;

function wordOf(pieces: readonly Word[], written: string): Word {
  const filled = pieces.filter(({ text }) => text !== "");
  const { text, known, source } = joinWords(filled, "");
  const selection: Selection | undefined = filled[0]?.selection;
  if (selection && filled.slice(1).every((piece) => piece.text === "/")) return filled[0];
  const wild = filled.some((piece) => !piece.known || piece.pattern !== undefined);
  // A word that starts with an unknown part could be anywhere.
  const placed = wild && text.length < LONGEST_PATTERN && (filled[0].known || filled[0].pattern !== undefined);
  const pattern = placed
    ? filled.map((piece) => piece.pattern ?? (piece.known ? escapeWildcards(piece.text) : "*")).join("")
    : undefined;
  return { text, known, pattern, source, written: text === written ? undefined : written };
}

/** An unquoted value is split at blanks, and its wildcards come alive. */
function split(value: Word): Piece[] {
  if (!value.known || value.pattern !== undefined) return [value];
  return value.text.split(/[ \t\n]+/).flatMap((text, index) => [
    ...index > 0 ? [null] : [],
    ...text ? [{ text, known: true, pattern: hasWildcards(text) ? text : undefined }] : [],
  ]);
}

function captured({ content, names, source }: Stream, written: string): readonly Word[] {
  if (names || !content) return names ?? [{ ...unknown(written), source }];
  let end = content.text.length;
  while (content.text[end - 1] === "\n") end--;
  return [{ text: content.text.slice(0, end), known: content.known }];
}

/** Runs the command substitutions inside a node whose value is not needed. */
export function runSubstitutions(shell: Shell, node: SyntaxNode): void {
  if (node.type === "Script") shell.fork().script(node);
  else forEachChild(node, (child) => runSubstitutions(shell, child));
}

function valuesOf(shell: Shell, part: WordPart): readonly Word[] | undefined {
  switch (part.type) {
    case "SimpleExpansion": {
      const values = shell.variable(part.text.slice(1));
      return part.text === "$@" || part.text === "$*" ? values : values?.slice(0, 1);
    }
    case "ParameterExpansion": {
      const { operation, parameter } = part, all = shell.variable(parameter);
      const index = /^[@*]$/.test(parameter) ? "@" : part.index ? expandOne(shell, part.index).text : "0";
      const values = /^[@*]$/.test(index) ? all : /^\d+$/.test(index) ? all?.slice(+index, +index + 1) : undefined;
      const operands = operation?.type === "Replace"
        ? [operation.pattern, operation.replacement]
        : operation && "operand" in operation && operation.operand
        ? [operation.operand]
        : [];
      const result = applyOperation(part, values, operands.map((operand) => expandOne(shell, operand)));
      if (result && operation?.type === "Default" && operation.operator.endsWith("=")) shell.assign(parameter, result);
      return result;
    }
    case "CommandExpansion":
      return part.script && captured(shell.fork().script(part.script), part.text);
    case "ProcessSubstitution":
      if (part.script) shell.recorder.substituted.set(part.text, shell.fork().script(part.script).content?.text);
      return undefined;
    default:
      runSubstitutions(shell, part);
  }
}

function piecesOf(shell: Shell, parts: readonly WordPart[], splitting: boolean): Piece[] {
  return parts.flatMap((part): Piece[] => {
    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
      case "AnsiCQuoted":
        return [literal(part.value)];
      case "BraceExpansion":
        return [literal(part.text)];
      case "Glob":
      case "ExtendedGlob":
        return [{ text: part.text, known: true, pattern: part.text }];
      case "DoubleQuoted":
      case "LocaleString":
        return part.parts.length === 0 ? [literal("")] : piecesOf(shell, part.parts, false);
      default: {
        const values = valuesOf(shell, part) ?? [unknown(part.text)];
        shell.recorder.spend(values.length, values[0]?.text.length);
        return values.flatMap((value, index) => [...index > 0 ? [null] : [], ...splitting ? split(value) : [value]]);
      }
    }
  });
}

function fieldsOf(shell: Shell, word: SourceWord, splitting: boolean): Word[] {
  const tilde = word.text[0] === "~" && /^~(\/|$)/.test(word.text);
  if (!word.parts && word.text[0] !== "~") return [literal(word.value)];
  const pieces = word.parts ? piecesOf(shell, word.parts, splitting) : [literal(word.value)];
  if (tilde) pieces.splice(0, 1, shell.variable("HOME")?.[0] ?? unknown("~"), literal(pieces[0]!.text.slice(1)));
  else if (word.text[0] === "~") pieces[0] = otherHome(shell, pieces[0]!.text);
  const fields: Word[][] = [[]];
  for (const piece of pieces) piece ? fields.at(-1)!.push(piece) : fields.push([]);
  return fields.filter((field) => field.length > 0).map((field) => wordOf(field, word.text));
}

/** `~name` is known only for the user's own name. */
function otherHome({ recorder: { surroundings: { home } } }: Shell, text: string): Word {
  const name = text.slice(1).split("/")[0];
  return home.endsWith(`/${name}`) ? literal(home + text.slice(name.length + 1)) : unknown(text);
}

/** The arguments that one word of source becomes. */
export function expand(shell: Shell, word: SourceWord): Word[] {
  shell.recorder.spend(1);
  if (!word.parts?.some(({ type }) => type === "BraceExpansion")) return fieldsOf(shell, word, true);
  return expandBraces(word.text).flatMap((source) => {
    shell.recorder.spend(1);
    const command = parse(`: ${source}`).commands[0]?.command;
    const [only] = command?.type === "Command" ? command.suffix : [];
    return only?.type === "Word" ? fieldsOf(shell, only, true) : [];
  });
}

/** A word where nothing is split: an assignment's value, a redirect's target. */
export function expandOne(shell: Shell, word: SourceWord): Word {
  return joinWords(fieldsOf(shell, word, false), " ");
}

export function expandHereDoc(shell: Shell, { body, delimiter, operator }: HereDoc): Word {
  if (!delimiter?.quoted && body.text.length > MAX_EXPANDED) {
    if (/\$\(|`/.test(body.text)) throw new Unreadable("it runs commands inside a very long heredoc");
    return { text: body.text, known: !body.text.includes("$") };
  }
  const word = body.parts
    ? joinWords(piecesOf(shell, body.parts, false).map((piece) => piece ?? literal(" ")), "")
    : literal(delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])|\\\n/g, "$1"));
  return operator === "<<-" ? { ...word, text: word.text.replace(/^\t+/gm, "") } : word;
}
