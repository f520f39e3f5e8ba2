import type { Language } from "../source/language.ts";
import {
  type Block,
  blocksAround,
  compact,
  headerOf,
  itemsIn,
  lastBefore,
  scanTo,
  type Source,
  type Span,
} from "../source/source.ts";
import { conditionAt } from "./marks.ts";

/** An assertion that can fail, or a row in a table of cases. */
export interface Assertion extends Span {
  /** "exact" compares with a value; "vague" asks only that there is one. */
  readonly strength: "exact" | "vague" | "other" | "row";
  readonly code: string;
}

const NODE_ASSERTS = "(?:not)?(?:[dD]eep)?(?:[sS]trict)?[eE]quals?|ok|throws|rejects|doesNot[A-Z]\\w+";
const STARTS: Record<Language, RegExp> = {
  javascript: new RegExp(
    `(?<![\\w$.])(?:(?:(?:t|chai|sinon)\\.)?(?:assert(?!ion)|expect(?!ed|ation))\\w*(?=\\s*[.(<])|` +
      `s?t{1,2}\\.(?:${NODE_ASSERTS}|is|not\\w*|true|false|truthy|falsy|like|same|match\\w*|regex|snapshot|throwsAsync|fail|error)(?=\\()|` +
      `(?<=(?:^|[;{]|\\bawait|=>)[ \\t]*)(?:${NODE_ASSERTS}|is|same|fail)(?=\\())|\\.(?:should\\b|expect(?=\\())|(?<=\\bif\\b.*\\s+)throw\\b`,
    "gm",
  ),
  python:
    /(?<![\w.])assert\b(?!\.)|(?<!def )\b_?assert\w+(?=\()|\b(?:pytest\.(?:raises|warns|fail)|self\.fail\w*|expect)(?=\()|(?<=with )raises\b|\braise AssertionError/g,
  go:
    /\b(?:t|tb|tt)\.(?:Error|Fatal|Fail)\w*(?=\()|\b(?:assert|require|is)\.(?!New\()[A-Z]\w*(?=\()|\b(?:s|suite)\.(?:Require|Assert|Equal|Not?[A-Z]|True|False|Nil|Len|Error|Contains)\w*(?=\()|\b(?:assert|check|verify|validate|compare|expect|require)\w*(?=\(t[,)])|\bExpect(?=\()/g,
  rust: /\b(?:\w*assert\w*!|panic!|(?<!fn )assert\w*(?=\())/g,
  jvm:
    /(?<!void |fun )\b(?:assert\w*|verify(?:No\w+)?|fail|andExpect|expectThrows|should[A-Z]\w+)\b(?!\s*;)|(?<=@Test\s*\(\s*)expected\w*/g,
  shell:
    /(?<=(?:^|&&|;|\bif|\{)[ \t]*(?:! )?)(?:\[\[? |(?:test|grep|diff|cmp|(?:assert|refute|expect|check)\w*) (?!\())|(?<=\| *)(?:grep|diff|cmp) /gm,
};
const VAGUE =
  /\.(toBeDefined|toBeTruthy|toBeInstanceOf|isNotNull|is_ok|is_some)\(|\.not\.toBe(Null|Undefined)|expect\.any|\.(exist|ok|truthy)\b|NotN(one|ull|il)\(|isnotNone|!==?(null|undefined|None)|typeof|isinstance\(|>=0\)?$|OrEqual\(0\)/;
const ASKS_FOR_TRUTH = /^assert(True|!)?[\s(]+[\w.]+(\([^=<>]*\))?\)?\s*$/;
const EXACT = /equal|_eq!|toBe\(|\.is\(|==|toMatch|toHaveLength|CalledWith|called_(once_)?with|shouldBe|\.eql?\(/i;
const AGAINST_CONSTANT = /[(,=](true|false|null|none|nil|undefined)([,)]|$)/i;
const NEVER = /(^|if|&&|and)(false|False|0)($|&&|and|if)|(?<![=!])false&&/;
const FAILS = /\b(throw|raise|assert\w*|expect|fail\w*|reject)\b|\bdone\(\w/;

/** The end of `name(…).next(…).last`, whose calls are collected by their opening bracket. */
function chainOf({ bare, closers }: Source, at: number, opens: number[]): number {
  const link = /\s*\??\.\s*\w+|<[^()\n]{0,99}>(?=\s*[({])|[ \t]*([([{])/y;
  for (let step; (link.lastIndex = at, step = link.exec(bare));) {
    at = link.lastIndex;
    if (!step[1]) continue;
    opens.push(at - 1);
    at = (closers.get(at - 1) ?? at - 1) + 1;
  }
  return at;
}

function swallowsFailures(source: Source, block: Block): boolean {
  const header = headerOf(source, block);
  if (/\bsuppress\(.*\b(AssertionError|(Base)?Exception)\b/.test(header)) return true;
  if (!/\btry$/.test(header)) return false;
  const after = source.bare.slice(block.end, block.end + 300);
  const handler = after.match(/^\s*(?:catch|except)\b([^{:]*(?::\s*\w+\s*\)\s*)?)[{:]/);
  if (!handler) return false;
  const catchesAll = source.language === "jvm"
    ? /\b(Throwable|Error|Assertion\w+)\b/
    : source.language === "python"
    ? /^\s*$|\b(AssertionError|(Base)?Exception)\b/
    : /^/;
  const [body] = blocksAround(source, block.end + handler[0].length);
  return catchesAll.test(handler[1]) && body !== undefined && !FAILS.test(source.bare.slice(body.open, body.end));
}

function cannotFail(code: string, operands: string[]): boolean {
  if (/(\|\||\bor\b)\s*(true|1|:)(?![\w.])|\btrue\s*(\|\||or\b)/i.test(code)) return true;
  if (/fail|panic|Error|Fatal|throw|raise|assertions/i.test(code.split("(", 1)[0])) return false;
  const sides = operands.filter((operand) => operand !== "t").flatMap((operand) => operand.split(/===?/));
  const isConstant = (side: string) => /^(true|null|none|!false|notfalse|[\d.+*<>!=-]+|"[^"$]*")$/i.test(side);
  return sides.length > 0 && (sides.every(isConstant) && sides[0] !== "0" || sides[0] === sides[1]);
}

/** The code of an assertion, less the message in `equal(a, b, "why")`. */
function withoutMessage(source: Source, { start, end }: Span, opens: number[]): string {
  const items = opens.length === 1 && source.language !== "go" ? itemsIn(source, opens[0]) : [];
  const hasMessage = items.length > 2 && source.bare[items[2].start] === '"' &&
    EXACT.test(source.bare.slice(start, opens[0]));
  return hasMessage ? `${source.code.slice(start, items[1].end)})` : source.code.slice(start, end);
}

function readAssertion(source: Source, start: number, head: string): Assertion | undefined {
  const { language, bare } = source, opens: number[] = [];
  const isStatement = language === "shell" || /^(assert|throw|should[A-Z]\w*)$/.test(head) &&
      (language === "python" || !/^\s*[.(<{]/.test(bare.slice(start + head.length, start + head.length + 40)));
  const end = isStatement
    ? scanTo(source, start, language === "shell" ? "\n" : ",;\n}")
    : chainOf(source, start + head.length, opens);
  const condition = conditionAt(source, start), blocks = blocksAround(source, start);
  if (NEVER.test(condition) || blocks.some((block) => swallowsFailures(source, block))) return undefined;
  let code = withoutMessage(source, { start, end }, opens);
  const operands = isStatement
    ? [compact(code.slice(head.length)).replace(/^\((.*)\)$/, "$1")]
    : opens.flatMap((open) => itemsIn(source, open)).map((item) => compact(source.code.slice(item.start, item.end)));
  const lacksMatcher = /^(expect|assertThat)$/.test(head) && operands.length === 1 && opens.length === 1 &&
    /^\)(\.not)?(\.to[A-Z]\w+)?$/.test(compact(bare.slice(source.closers.get(opens[0]), end)));
  if (lacksMatcher || cannotFail(code, operands)) return undefined;
  // What `if got != want { t.Error(…) }` asserts is its condition.
  if (/^(t\w?\.(Error|Fatal|Fail)|throw|raise|panic)/.test(head) && blocks[0] && condition) {
    code = source.code.slice(blocks[0].start, blocks[0].open).match(/\bif\b(?![^]*\bif\b)[^]*/)?.[0] ?? code;
  }
  const text = compact(code), isExact = EXACT.test(text) && !AGAINST_CONSTANT.test(text);
  const isVague = (VAGUE.test(text) || ASKS_FOR_TRUTH.test(code)) &&
    !(text.includes("==") && !/!==|typeof/.test(text));
  return { start, end, code, strength: isVague ? "vague" : isExact ? "exact" : "other" };
}

const TABLE = new RegExp(
  [
    /\.(?:each|for)(?:<[^()]{0,200}>)?\(\s*\[|\bparametrize\(\s*(?:"\s*"|[[(][\s",]*[\])])\s*,\s*[[(]/,
    /\bfor\b[^\n;]{1,200}?\b(?:of|in)\s*&?\[|@(?:Csv|Value)Source\(\s*(?:\w+\s*=\s*)?[{[]/,
    /\b(?:\w*(?:[cC]ases|CASES|[tT]ests|TESTS)|table|tcs|tt)\b[^=\n(]{0,99}=\s*(?:(?:\[\]|map\[\w+\])\w+\s*\{|(?:vec!|&)?\[)/,
    /\]struct\s*\{/,
    // In Go a table may have no name: it is looped over at once, or its type says what it is.
    /\brange \[\]\w+\{|(?<![\w.])(?:test|case|\w*(?:Test|Case))\w*\{(?=\s*\{)/,
  ].map(({ source }) => source).join("|"),
  "g",
);

function rowsIn(source: Source): Assertion[] {
  const tables = [...source.bare.matchAll(TABLE)].flatMap(({ 0: text, index }) => {
    const open = index + text.length - 1, next = (source.closers.get(open) ?? open) + 1;
    // A loop that asserts nothing only prepares the test.
    const loop = text.startsWith("for") ? lastBefore(source.blocks, next + 8, ({ open }) => open) : undefined;
    if (
      loop && loop.open > open && !/assert|expect|should|\b(it|test|t\.\w+)\(/.test(source.bare.slice(next, loop.end))
    ) return [];
    return !/\]struct\s*\{$/.test(text)
      ? itemsIn(source, open)
      : source.bare[next] === "{"
      ? itemsIn(source, next)
      : [];
  });
  const attributes = [...source.bare.matchAll(/#\[(?:test_)?case\b/g)]
    .map(({ 0: text, index }) => ({ start: index + text.length, end: source.closers.get(index + 1) ?? index }));
  return [...tables, ...attributes].map((row) => ({
    ...row,
    strength: "row",
    code: source.code.slice(row.start, row.end),
  }));
}

/** The assertions of a file that can fail, and the rows of its tables, in order. */
export function assertionsIn(source: Source): Assertion[] {
  const assertions = [...source.bare.matchAll(STARTS[source.language])]
    .flatMap(({ 0: head, index }) => readAssertion(source, index, head) ?? []);
  return [...assertions, ...rowsIn(source)].sort((a, b) => a.start - b.start);
}
