// Tests that are declared by a call: Jest, Vitest, Mocha, AVA, Playwright, node:test, Deno, Bun and Ginkgo.
import { compact, itemsIn, type Source, type Span } from "../source/source.ts";
import type { Declaration, Mark } from "./declaration.ts";

const CALLEE = {
  javascript: new RegExp(
    /(?<![\w$.])(?:(?:Deno|QUnit|tap|t)\.)?/.source +
      /(?:[xf]?(?:it|test|describe|context|specify|suite)|(?<=t\.)step|(?:before|after)(?:Each|All)?)/.source +
      /(?:\s*\.\s*\w+)*(?:<[^()]{0,200}>)?\s*(?=[("])/.source,
    "g",
  ),
  go: /(?<![\w.])(?:[XPF]?(?:It|Describe|Context|When|Specify|Entry|DescribeTable)|BeforeEach)(?=\()/g,
};
const NOT_A_DECLARATION = /\.\s*(use|extend|configure|setTimeout|slow|info|expect)\b|^test\.step/;
const TAKES_ARGUMENTS_FIRST = /\.\s*(each|for|skipIf|runIf|todoIf|if)\b/;

export function declaredByCalls(source: Source): Declaration[] {
  if (source.language !== "javascript" && source.language !== "go") return [];
  return [...source.bare.matchAll(CALLEE[source.language])].flatMap(({ 0: callee, index: start }): Declaration[] => {
    const lead = source.language === "go" ? "" : source.bare.slice(Math.max(0, start - 12), start);
    if (NOT_A_DECLARATION.test(callee) || /(function|[(,=+])\s*$/.test(lead)) return [];
    const open = argumentsOf(source, callee, start + callee.length), close = source.closers.get(open);
    if (close === undefined) return [];
    const items = itemsIn(source, open), span = { start, end: close + 1 };
    if (/\b(before|after)/i.test(callee)) return [{ ...span, role: "hook", name: callee, body: open }];
    const name = items[0] && nameOf(source, items[0]),
      isTitled = name !== undefined && source.bare[items[0].start] === '"';
    // `test.skip(condition, "why")` and `test.skip()` mark the test around them.
    if (
      name === undefined ||
      (!isTitled && /\.(skip|fixme|fail)\s*$/.test(callee) && !hasFunction(source, items.slice(1)))
    ) {
      return [];
    }
    const marks = items.filter(({ start }) => source.bare[start] === "{").flatMap((item) => optionMarks(source, item));
    const role = /describe|context|suite|When/i.test(callee) ? "suite" : "test";
    if (isTitled && items.length === 1 && !callee.includes(".")) {
      marks.push({ kind: "skipped", what: "no body", condition: "" });
    }
    return [{ ...span, role, name, body: isTitled ? items[0].end : open, marks }];
  });
}

/** Steps over the table or condition in `it.each(table)(…)`. */
function argumentsOf({ bare, closers }: Source, callee: string, at: number): number {
  if (!TAKES_ARGUMENTS_FIRST.test(callee)) return at;
  const end = bare[at] === '"' ? bare.indexOf('"', at + 1) : closers.get(at) ?? at;
  return end + 1 + (bare.slice(end + 1, end + 100).match(/^\s*(\.\w+)*(?=\()/)?.[0].length ?? 0);
}

function hasFunction({ bare }: Source, items: Span[]): boolean {
  return items.some(({ start, end }) => /=>|\bfunction\b/.test(bare.slice(start, end)));
}

function nameOf({ code }: Source, { start, end }: Span): string {
  const text = code.slice(start, end).trim();
  const named = text.match(/^\{[^]*?\bname:\s*(["'`])(.*?)\1|^(?:async\s+)?function\s+(\w+)/);
  return (named?.[2] ?? named?.[3] ?? text.replace(/^["'`]|["'`]$|\\/g, "")).slice(0, 300);
}

function optionMarks(source: Source, options: Span): Mark[] {
  return itemsIn(source, options.start).flatMap(({ start, end }) => {
    const option = compact(source.code.slice(start, end))
      .match(/^"?(skip|todo|ignore|only|fails|expectFailure)"?(?::(.*))?$/);
    if (!option || /^(false|undefined|null|0)$/.test(option[2])) return [];
    const [, name, value = name] = option;
    const condition = /^(true|1|"[^"]*")$/.test(value) ? "" : value.replace(/(&&|\?)"[^"]*"/, "");
    return [{ kind: name === "only" ? "only" : "skipped", what: `${name} option`, condition }];
  });
}
