// Code that steers a run from beside the tests: conftest hooks, `load_tests`, `TestMain` and Rust's test modules.
import { basename } from "node:path";
import { earlyReturns, marksIn } from "../cases/marks.ts";
import { compact, headerOf, readSource, scanTo, type Source } from "../source/source.ts";
import type { Setting } from "./settings.ts";

const PYTHON_HOOK =
  /\bdef (load_tests|pytest_(?:collection(?:_modifyitems)?|ignore_collect|collect_(?:file|directory)|pycollect_\w+|pyfunc_call|runtest(?:loop|_\w+)|make_collect_report|cmdline_\w+|load_initial_conftests|sessionfinish|configure))\(/;
/** These hooks mostly register markers or write reports; they count when they touch the selection or the result. */
const MOSTLY_HARMLESS = /configure|sessionfinish|runtest_(setup|teardown|makereport|logreport)/;
const STEERS = /skip|xfail|exitstatus\s*=[^=]|outcome\s*=[^=]|force_result|option\.\w+\s*=[^=]|\bexit\(|\.args\b/i;

function pythonHooks(source: Source, isConftest: boolean): Setting[] {
  const hooks = source.blocks.flatMap((block) => {
    const header = headerOf(source, block), code = source.code.slice(block.open + 1, block.end);
    const hook = header.match(PYTHON_HOOK)?.[1],
      autouse = isConftest ? header.match(/autouse\s*=\s*True[^]*\bdef (\w+)/)?.[1] : undefined;
    const steers = hook
      ? !MOSTLY_HARMLESS.test(hook) || STEERS.test(source.bare.slice(block.open, block.end))
      : autouse && /pytest\.(skip|xfail|exit)\(/.test(code);
    return steers ? [{ key: hook ?? `fixture ${autouse}`, items: [compact(code.replace(/^\s*"""[^]*?"""/, ""))] }] : [];
  });
  if (!isConftest) return hooks;
  const ignores = [...source.bare.matchAll(/^\s*(collect_ignore(?:_glob)?)\b/gm)].map(({ 0: head, 1: key, index }) => {
    return { key, items: [compact(source.code.slice(index + head.length, scanTo(source, index + head.length, "\n")))] };
  }).filter(({ items }) => items[0] !== "=[]");
  const atTop = marksIn(source).filter(({ start }) => source.bare[start - 1] === "\n" || start === 0);
  return [...hooks, ...ignores, ...atTop.map(({ what }) => ({ key: "module", items: [what] }))];
}

/** Only a TestMain that does not run the tests, drops their result or filters them is a setting. */
function testMain(source: Source): Setting[] {
  const block = source.blocks.find((block) => /\bfunc TestMain\([^]*\)$/.test(headerOf(source, block)));
  if (!block) return [];
  const code = source.code.slice(block.open, block.end), name = headerOf(source, block).match(/TestMain\((\w+)/)?.[1];
  const uses = [...source.bare.slice(block.open, block.end).matchAll(new RegExp(`\\b${name}\\b`, "g"))]
    .map(({ index }) => ({ start: block.open + index, end: block.open + index }));
  const steers = uses.length === 0 ||
    /os\.Exit\(0\)|"-?test\.(run|skip|short)|\b(code|rc|ret|status|exitCode) = 0/.test(code) ||
    earlyReturns(source, block, uses).length > 0;
  return steers ? [{ key: "TestMain", items: [compact(code)] }] : [];
}

export function hooksOf(path: string, text: string | undefined): Setting[] {
  if (text === undefined) return [];
  if (path.endsWith("_test.go")) return text.includes("TestMain") ? testMain(readSource(text, "go")) : [];
  const isConftest = basename(path) === "conftest.py";
  return isConftest || path.endsWith(".py") && text.includes("load_tests")
    ? pythonHooks(readSource(text, "python"), isConftest)
    : [];
}

/** The modules in files of their own that a Rust file compiles into a test build. */
export function testModules(text: string | undefined, inTestFolder: boolean): string[] {
  const declarations = readSource(text ?? "", "rust").bare.matchAll(
    /((?:#\[[^\]\n]*\]\s*){0,5})(?:pub\S*\s+)?\bmod (\w+);/g,
  );
  return [...declarations].filter(([, attributes]) => {
    const conditions = compact(attributes).match(/cfg\([^\]]*/g) ?? [];
    return conditions.length === 0 ? inTestFolder : conditions.every((condition) => condition === "cfg(test)");
  }).map(([, , name]) => name);
}
