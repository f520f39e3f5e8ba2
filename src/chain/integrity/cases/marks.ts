import type { Language } from "../source/language.ts";
import { blocksAround, compact, headerOf, itemsIn, type Source, type Span } from "../source/source.ts";
import { type Mark, skip } from "./declaration.ts";

const RUNNER =
  /(?<![\w$.])(?:Deno\.|QUnit\.)?(?:it|test|describe|suite|context|specify)(?:\s*\.\s*\w+)*?\s*\.\s*/.source;

/** In the group `when`, a mark whose first argument is its condition. */
const SKIPS: Record<Language, RegExp[]> = {
  javascript: [
    new RegExp(`${RUNNER}(?:(?<when>skipIf|runIf|todoIf|if)|skip|todo|fixme|failing|fails?|ignore)\\b`),
    /(?<![\w$.])(?:x(?:it|test|describe|context|specify)\b|(?:this|t|ctx|testInfo)\.(?:skip|todo|fixme)(?=\())/,
    /(?<=^[ \t]*|\) )(?:pending|skip)(?=\(\s*[")])/,
    /\b(?:skip|todo) as (?:it|test|describe)\b|(?<=\b(?:it|test|describe) = [\w()". ]{1,60})\.(?:skip|todo)\b/,
    /\b(?:const|let|var) (?:assert|expect) = (?:[{(]|new Proxy)|^[ \t]*assert\.\w+ = /,
    /\b(?:process|Deno)\.exit(?:\(\s*0?\s*\)|Code\s*=\s*0)/,
  ],
  python: [
    /\b(?:mark|unittest)\.(?:(?<when>skipif|skipIf|skipUnless)|skip|xfail|expectedFailure)\b/,
    /(?<=@)(?:(?<when>skip[iI]f|skipUnless)|(?!unittest|pytest|mark)[\w.]*?(?:skip|xfail|expectedFailure)\w*)/,
    /\bpytest\.(?:(?<when>importorskip)|skip|xfail|exit)\b|\.skipTest\b|\braise\s+[\w.]*Skip\w*|(?<=^[ \t]*)(?:skip|xfail)(?=\()/,
    /\b__test__\s*=\s*False|\bdel \w+\.test\w+$|^[ \t]+test\w+ = None$(?=\s+(?:def|@|class|if __|(?![^])))|\b(?:sys\.|os\._)exit\(\s*0?\s*\)/,
  ],
  go: [
    /\b(?:t|tb|f|tt|T\(\))\.Skip(?:f|Now)?(?=\()|(?<![\w.])(?:[XP](?:It|Describe|Context|When|Entry)|Skip)(?=\()|\bos\.Exit\(0\)/,
  ],
  rust: [
    /(?<=#\[\s*)(?:ignore|should_panic)\b|(?<=#\[\s*)(?<when>cfg_attr)(?=\(.*\bignore\b)|\bprocess::exit\(0\)/,
    /(?<=#!?\[\s*)(?<when>cfg)(?=\s*\((?!\s*test\s*\)))/,
  ],
  jvm: [
    /@(?:[\w.]*\.)?(?:(?<when>(?:Disabled|Enabled)(?:On|If|For|In)\w*)|Disabled|Ignore|PendingFeature)\b/,
    /\b(?<when>assum(?:e[A-Z]\w*|ingThat))(?=\s*\()|(?<=@Test\s*\([^)]*)\benabled\s*=\s*false/,
    /\bAssumptions\.abort\b|\bnew (?:Skip|TestAborted|AssumptionViolated)Exception|\bSystem\.exit\(0\)/,
  ],
  shell: [/(?<=(?:^|&&|\|\||;|\bthen|\{)[ \t]*)(?:skip|startSkipping)(?=\s|;|$)(?!\s*\(\))/],
};
/** These weaken a test that did without them, and are an ordinary way to write a new one. */
const FINE_IF_NEW = /exit|should_panic|skip_|assert|expect\b/i;
const ONLY: Partial<Record<Language, RegExp>> = {
  javascript: new RegExp(`${RUNNER}only\\b|(?<![\\w$.])f(?:it|describe)(?=\\s*\\(\\s*"|\\.each)|\\bt\\.runOnly\\b`),
  go: /(?<![\w.])F(?:It|Describe|Context|When|Entry)(?=\()/,
};
const RETURN = new RegExp(
  /\b(?:return(?:@\w+)?(?:[ \t]+(?:0|None|null|undefined|true|True|Ok\(\(\)\)|done\(\)|Promise\.resolve\(\)))?|exit(?: 0)?)/
    .source + /(?=[ \t]*(?:[;}]|$))/.source,
  "gm",
);
const BRANCH = /(?:^|\n|\belse)\s*((?:if|elif|except|catch)\b[^]*)$|\b(else)$/;
const NOT_A_FUNCTION = /(?:^|\n)\s*(?:if|elif|else|try|except|catch|with|for|while)\b(?![^]*(?:=>|\bfunc|\bfunction))/;

/** The conditions under which the code at `at` runs, counting from the offset `from`. */
export function conditionAt(source: Source, at: number, from = 0): string {
  const conditions = blocksAround(source, at).filter(({ open }) => open > from).map((block) => {
    const header = source.bare.slice(block.start, block.open).trimEnd(), branch = header.match(BRANCH);
    const length = (branch?.[1] ?? branch?.[2])?.length;
    const isOwn = length && !/\b(function|func|def)\b/.test(header.slice(-length));
    return isOwn ? source.code.slice(block.start + header.length - length, block.open) : "";
  });
  const near = Math.max(0, at - 300),
    line = source.bare.slice(near, at).match(/(?:\bif \([^\n;{}]*\) *\n)?[^\n;{}]*$/)![0];
  if (source.language !== "python" && /\bif\b|&&|\|\|/.test(line)) {
    conditions.push(source.code.slice(at - line.length, at));
  }
  if (source.language === "shell") conditions.push(openShellIf(source, near, at));
  return compact(conditions.join("")).replace(/[()]/g, "");
}

function openShellIf({ bare, code }: Source, from: number, at: number): string {
  const last = [...bare.slice(from, at).matchAll(/\b(?:if|case)\b.*|\b(?:fi|esac)\b/g)].at(-1);
  return last && !/^(fi|esac)/.test(last[0]) ? code.slice(from + last.index, from + last.index + last[0].length) : "";
}

/** Every skip and `.only` in a file, in order. */
export function marksIn(source: Source): (Mark & Span)[] {
  const find = (pattern: RegExp, kind: Mark["kind"]) =>
    [...source.bare.matchAll(new RegExp(pattern, "gm"))].map(({ 0: text, index: start, groups }) => {
      const end = start + text.length, [first] = source.bare[end] === "(" ? itemsIn(source, end) : [];
      const argument = first ? compact(source.code.slice(first.start, first.end)) : "";
      // Playwright's `test.skip(condition)` and pytest's `xfail(condition)` take an optional one.
      const isCondition = groups?.when || /^(test\.|mark\.xfail)/.test(text) && !/^("|\w+=[^=])/.test(argument);
      const condition = isCondition && !/^(true|false|1|0|any\(\))$/i.test(argument)
        ? argument
        : FINE_IF_NEW.test(text)
        ? compact(text)
        : "";
      return { kind, what: text.replace(/\s+/g, " "), condition: conditionAt(source, start) + condition, start, end };
    });
  const only = ONLY[source.language];
  return [...SKIPS[source.language].flatMap((pattern) => find(pattern, "skipped")), ...only ? find(only, "only") : []]
    .sort((a, b) => a.start - b.start);
}

/** Returns that leave `test` before assertions. One that follows an assertion under a condition is a guard. */
export function earlyReturns(source: Source, test: Span, assertions: readonly Span[]): Mark[] {
  return [...source.bare.slice(test.start, test.end).matchAll(RETURN)].flatMap(({ 0: text, index }) => {
    if (text.startsWith("exit") && source.language !== "shell") return [];
    const at = test.start + index, condition = conditionAt(source, at, test.start);
    const scope = blocksAround(source, at).find((block) => !NOT_A_FUNCTION.test(headerOf(source, block))) ?? test;
    const inScope = assertions.filter(({ start }) => start >= scope.start && start < scope.end);
    const isGuard = condition !== "" && inScope.some(({ start }) => start < at);
    return inScope.some(({ start }) => start > at) && !isGuard
      ? [skip(`early ${text.match(/\w+/)![0]}`, condition)]
      : [];
  });
}

/** A Go file's build constraint. */
export function buildConstraints({ language, text }: Source): Mark[] {
  const head = language === "go" ? text.split(/^package /m, 1)[0] : "";
  const [, constraint] = head.match(/^\/\/go:build (.*)/m) ?? head.match(/^\/\/ \+build (.*)/m) ?? [];
  return constraint
    ? [skip(`//go:build ${constraint}`, constraint.trim() === "ignore" ? "" : compact(constraint))]
    : [];
}
