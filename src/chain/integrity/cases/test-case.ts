import { basename } from "node:path";
import type { Language } from "../source/language.ts";
import { lastBefore, readSource, type Source } from "../source/source.ts";
import { isTestPath } from "../test-paths.ts";
import { type Assertion, assertionsIn } from "./assertions.ts";
import { declaredByAssignment, declaredByBlocks } from "./block-style.ts";
import { declaredByCalls } from "./call-style.ts";
import { type Declaration, type Mark, skip } from "./declaration.ts";
import { buildConstraints, conditionAt, earlyReturns, marksIn } from "./marks.ts";

/** A test, with all that its suites, hooks and helpers add to it. */
export interface TestCase {
  readonly path: string;
  readonly language: Language;
  readonly name: string;
  /** The name after those of its suites. */
  readonly title: string;
  /** Without comments, and without the test's name. */
  readonly code: string;
  readonly marks: readonly Mark[];
  readonly assertions: readonly Assertion[];
  /** Shared code that tests in other files may call. */
  readonly isHelper: boolean;
}

/** A declaration, with what lies in it and in none of the declarations inside it. */
interface Part extends Declaration {
  readonly parent?: Part;
  readonly children: Part[];
  readonly marks: Mark[];
  readonly assertions: Assertion[];
}

export interface TestFile {
  readonly path: string;
  readonly source: Source;
  /** The first is the file itself. */
  readonly parts: readonly Part[];
}

const HELPER_DEPTH = 3, HELPER_CALLS = 200;

export function readTestFile(path: string, text: string, language: Language): TestFile {
  const source = readSource(text, language), end = source.text.length + 1;
  const file: Part = {
    role: "suite",
    name: basename(path),
    start: 0,
    body: 0,
    end,
    children: [],
    marks: buildConstraints(source),
    assertions: [],
  };
  const parts = [file],
    declarations = [declaredByCalls, declaredByBlocks, declaredByAssignment].flatMap((read) => read(source));
  for (const declaration of declarations.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const parent = partAt(parts.at(-1)!, declaration.start);
    // What a test or helper declares for itself is simply part of it.
    const canNest = language !== "python" && (declaration.role === "test" || declaration.role === "suite");
    if (parent.role !== "suite" && !canNest) continue;
    parts.push({ ...declaration, parent, children: [], marks: [...declaration.marks ?? []], assertions: [] });
    parent.children.push(parts.at(-1)!);
  }
  const owner = (at: number) => partAt(lastBefore(parts, at + 1, ({ start }) => start)!, at);
  for (const mark of marksIn(source)) {
    const part = owner(mark.start), lead = source.bare.slice(Math.max(0, mark.start - 2), mark.start);
    // Neither a Rust attribute on an import nor `ready ? it : it.skip` says anything about the suite around it.
    if (!(/^(#\[|[?:] )$/.test(lead) && part.role === "suite" && mark.start > part.body)) part.marks.push(mark);
  }
  for (const assertion of assertionsIn(source)) owner(assertion.start).assertions.push(assertion);
  // A suite's body is code too, which can return before it has declared its tests.
  for (const suite of language === "javascript" ? parts.filter(({ role }) => role === "suite") : []) {
    suite.marks.push(
      ...earlyReturns(source, suite, suite.children.filter(({ role }) => role === "test" || role === "suite")),
    );
  }
  return { path, source, parts };
}

function partAt(latest: Part, at: number): Part {
  while (at >= latest.end && latest.parent) latest = latest.parent;
  return latest;
}

function ancestorsOf(part: Part): Part[] {
  return part.parent ? [...ancestorsOf(part.parent), part.parent] : [];
}

/** The tests of the files on one side of a change. Helpers are looked up in the same file first, then in the others. */
export function casesReader(files: readonly TestFile[]): (file: TestFile) => TestCase[] {
  const named = (file: TestFile, roles: string[]) =>
    file.parts.filter(({ role }) => roles.includes(role)).map((part) => {
      const isMethod = file.source.language === "python" && part.parent?.parent;
      return [isMethod ? `self.${part.name}` : part.name, { file, part }] as const;
    });
  // Only in Go do files that hold tests share their helpers unasked.
  const isLibrary = ({ source, parts }: TestFile) =>
    source.language === "go" || parts.every(({ role }) => role !== "test");
  const shared = new Map(
    files.filter((file) => isLibrary(file) && isTestPath(file.path)).flatMap((file) => named(file, ["helper"])),
  );

  return (file) => {
    const { path, source, parts } = file, local = new Map(named(file, ["helper", "value"])), used = new Set<Part>();

    function reached(from: TestFile, part: Part, trail: Part[], found: Part[]): Part[] {
      found.push(part);
      if (trail.length === HELPER_DEPTH) return found;
      // A word after a dot is a method of something else, unless that is the test's own object.
      const words = from.source.bare.slice(part.start, part.end).matchAll(
        /(?<![\w$.])(?:this\.|s\.)?((?:self\.)?[\w$]+)(\()?/g,
      );
      for (const [, word, call] of words) {
        const target = (from === file ? local.get(word) : undefined) ?? (call ? shared.get(word) : undefined);
        if (!target || target.part === part || trail.includes(target.part) || found.length > HELPER_CALLS) continue;
        if (target.file.source.language !== source.language) continue;
        if (target.part.role === "value" && found.includes(target.part)) continue;
        used.add(target.part);
        reached(target.file, target.part, [...trail, part], found);
      }
      return found;
    }

    const hooks = Map.groupBy(parts.filter(({ role }) => role === "hook"), ({ parent }) => parent);
    function caseOf(part: Part, isHelper = false): TestCase {
      const suites = isHelper ? [] : ancestorsOf(part), own = reached(file, part, [], []);
      const around = suites.flatMap((suite) => [suite, ...hooks.get(suite) ?? []]);
      const condition = part.role === "test" ? conditionAt(source, part.start) : "";
      const text = source.code.slice(part.start, part.end), bodyAt = part.body - part.start;
      return {
        path,
        language: source.language,
        name: part.name,
        title: [...suites.slice(1), part].map(({ name }) => name).join(" › "),
        code: text.slice(0, bodyAt).replace(part.name, "") + text.slice(bodyAt),
        marks: [
          ...[...around, ...own].flatMap(({ marks }) => marks),
          ...earlyReturns(source, part, part.assertions.filter(({ strength }) => strength !== "row")),
          ...condition
            ? [skip("put under a condition", /^(if)?(false|0)(&&)?$/i.test(condition) ? "" : condition)]
            : [],
        ],
        assertions: [...own, ...around.filter(({ role }) => role === "hook")].flatMap(({ assertions }) => assertions),
        isHelper,
      };
    }

    const tests = parts.filter(({ role, children, assertions }) =>
      role === "test" && (children.length === 0 || assertions.length > 0)
    );
    // In Python a later definition replaces an earlier one of the same name.
    const visible = source.language !== "python"
      ? tests
      : new Map(tests.map((test) => [`${test.parent!.start} ${test.name}`, test])).values();
    const cases = [...visible].filter((test) => !isNeverCalled(test, source)).map((test) => caseOf(test));
    if (source.language === "rust") return cases;
    // A plain script of assertions is one test.
    if (
      tests.length === 0 &&
      (parts[0].assertions.some(({ strength }) => strength !== "row") || source.language === "shell")
    ) {
      const script = caseOf(parts[0]);
      if (script.assertions.length > 0) cases.push(script);
    }
    const others = parts.filter((part) =>
      part.role === "hook" && tests.length === 0 || part.role === "helper" && !used.has(part)
    );
    return [...cases, ...others.map((part) => caseOf(part, true))];
  };
}

function isNeverCalled({ parent }: Part, { bare }: Source): boolean {
  if (
    parent?.role !== "helper" || /\bexport\s+(default\s+)?(async\s+)?$/.test(bare.slice(0, parent.start).slice(-30))
  ) {
    return false;
  }
  return bare.indexOf(parent.name) === bare.lastIndexOf(parent.name);
}
