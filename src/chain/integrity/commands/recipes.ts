// Makefiles and justfiles: both are variables, and rules with prerequisites and a recipe.
import { dirname, join, resolve } from "node:path";
import { readArguments, scriptLines } from "./shell.ts";
import type { Tool, Trace } from "./trace.ts";

interface Definition {
  readonly path: string;
  /** Each line with the conditionals around it. */
  readonly lines: string[];
  readonly needs: string[];
  /** A rule's recipe, or a variable's values. */
  readonly body: string[];
}

interface Book {
  readonly rules: Map<string, Definition>;
  readonly variables: Map<string, Definition>;
  /** Variables that reach every recipe without being named in it. */
  readonly exported: Set<string>;
}

const VARIABLE = /^(?:(export|override|set|alias)\s+)*([\w.-]+)\s*(\+=|:{0,3}=|[?!]=)\s*(.*)/;
const RULE = /^@?([^:=#\s][^:#]*?)\s*::?(?!=)\s*([^;]*)(?:;(.*))?$/;
const REFERENCE = /\$[({]([\w.-]+)[:)}]|\$\(call\s+([\w-]+)|\{\{\s*([\w-]+)\s*\}\}/g;
const AFFECTS_TESTS =
  /^(SHELL|\.SHELLFLAGS|(GNU)?MAKEFLAGS|PATH|shell|working-directory)$|TEST|^(NODE_OPTIONS|GOFLAGS|CI)$|SKIP/;
const EXPANSION_LIMIT = 20_000;

function define(table: Map<string, Definition>, name: string, path: string): Definition {
  if (!table.has(name)) table.set(name, { path, lines: [], needs: [], body: [] });
  return table.get(name)!;
}

function readBook(trace: Trace, path: string, folder: string, isJust: boolean, book: Book, seen: Set<string>): Book {
  if (seen.has(path)) return book;
  seen.add(path);
  const conditions: string[] = [];
  let open: Definition[] = [], isDefine = false;
  const note = (definition: Definition, line: string) => definition.lines.push([...conditions, line].join(" "));
  for (const raw of (trace.tree.read(path) ?? "").replace(/\\\r?\n/g, " ").split(/\r?\n/)) {
    const [line] = scriptLines(raw);
    if (!line) continue;
    const assignment = line.match(VARIABLE), rule = line.match(RULE), [word, ...rest] = line.split(" ");
    if (word === "endef") open = [], isDefine = false;
    else if (isDefine || open.length > 0 && (isJust ? /^\s/ : /^\t/).test(raw)) {
      for (const definition of open) note(definition, line.replace(/^@/, "")), definition.body.push(line);
    } else if (/^ifn?(eq|def)\b/.test(word)) conditions.push(line);
    else if (word === "else") conditions.push(`${conditions.pop()} ${line}`);
    else if (word === "endif") conditions.pop();
    else if (word === "define") open = [define(book.variables, rest[0], path)], isDefine = true;
    else if (/^(-?include|sinclude|import\??)$/.test(word)) {
      for (const name of expand(book, rest.join(" ")).split(" ")) {
        readBook(trace, resolve(folder, name.replace(/["']/g, "")), folder, isJust, book, seen);
      }
    } else if (assignment) {
      const [, modifier, name, operator, value] = assignment;
      const variable = define(modifier === "alias" ? book.rules : book.variables, name, path);
      note(variable, operator === "+=" ? `+= ${value}` : value);
      if (operator !== "+=" && operator !== "?=") variable.body.length = 0;
      (modifier === "alias" ? variable.needs : variable.body).push(isJust ? value.replace(/^["']|["']$/g, "") : value);
      if (modifier === "export" || modifier === "set") book.exported.add(name);
      open = [];
    } else if (rule) {
      const [name, ...parameters] = rule[1].split(" "), names = isJust ? [name] : expand(book, rule[1]).split(" ");
      open = names.map((name) => define(book.rules, name, path));
      for (const definition of open) {
        const head = `${isJust ? parameters.join(" ") : ""} ${rule[2]} ${rule[3] ?? ""}`.trim();
        if (head) note(definition, `: ${head}`);
        if (!rule[2].includes("=")) definition.needs.push(rule[2]);
        if (rule[3]) definition.body.push(rule[3]);
      }
    }
  }
  return book;
}

function expand(book: Book, text: string, given = new Map<string, string>()): string {
  for (let depth = 0; depth < 5 && text.length < EXPANSION_LIMIT; depth++) {
    text = text.replace(/\$[({]([\w.-]+)[)}]|\{\{\s*([\w-]+)\s*\}\}/g, (whole, make, just) => {
      const value = given.get(make ?? just) ?? book.variables.get(make ?? just)?.body.join(" ") ?? whole;
      return value.slice(0, EXPANSION_LIMIT / 10);
    });
  }
  return text;
}

function runRules(trace: Trace, path: string, cwd: string, operands: string[], isJust: boolean): void {
  const book = readBook(
    trace,
    path,
    cwd,
    isJust,
    { rules: new Map(), variables: new Map(), exported: new Set() },
    new Set(),
  );
  const given = new Map([["MAKE", "make"], ["CURDIR", cwd], ["PWD", cwd]]);
  for (const [, name, value] of operands.flatMap((operand) => [...operand.matchAll(/^(\w+)=(.*)/g)])) {
    given.set(name, value);
  }
  const key = (label: string) => `${cwd} ${isJust} ${label}`;

  function useVariables(names: string[]): void {
    // A version number reaches recipes, and says nothing about which tests run.
    for (const name of names.filter((name) => !given.has(name) && !/version/i.test(name))) {
      const variable = book.variables.get(name), label = `variable ${name}`, value = variable?.lines.join("\n");
      trace.step(
        { path: variable?.path ?? path, key: key(label), label, value, isImplicit: true },
        () => useReferences(value!),
      );
    }
  }
  function useReferences(text: string): void {
    const tested = text.match(/(?<=\bifn?def )\w+/g) ?? [];
    useVariables([...[...text.matchAll(REFERENCE)].map((match) => match[1] ?? match[2] ?? match[3]), ...tested]);
  }
  function build(name: string): void {
    const rule = book.rules.get(name), label = `${isJust ? "recipe" : "target"} "${name}"`;
    const value = rule?.lines.join("\n");
    trace.step({ path: rule?.path ?? path, key: key(label), label, value }, () => {
      const needs = expand(book, rule!.needs.join(" "), given).split(/[\s|&()]+/).filter(Boolean);
      // A prerequisite that names a file is a product of the build: its recipe is production code.
      for (const need of needs) if (!/[./]/.test(need) || /test|check/.test(need) && isPhony(need)) build(need);
      useReferences(value!);
      useVariables(
        [...book.variables.keys(), "SHELL", ".SHELLFLAGS", "MAKEFLAGS"].filter((name) =>
          AFFECTS_TESTS.test(name) && (book.exported.has(name) || !/TEST|SKIP|CI/.test(name))
        ),
      );
      // Unless it is phony, a target does nothing once there is a folder of its name.
      trace.step({
        path,
        key: key(`phony ${name}`),
        label: `.PHONY for ${label}`,
        value: isPhony(name) ? name : undefined,
      });
      const ignored = book.rules.get(".IGNORE")?.needs.some((names) => names === "" || names.split(" ").includes(name));
      trace.step({
        path,
        key: key(`ignore ${name}`),
        label: `.IGNORE for ${label}`,
        value: ignored ? name : undefined,
        isImplicit: true,
      });
      for (const line of rule!.body) {
        trace.follow(
          expand(book, line, given).replace(/^[@+-]+/, "").replace(
            /\$\$|\$\(\w+\)/g,
            (text) => text === "$$" ? "$" : "",
          ),
          cwd,
        );
      }
    });
  }
  const isPhony = (name: string) => book.rules.get(".PHONY")?.needs.some((names) => names.split(" ").includes(name));

  const goals = operands.filter((operand) => !/=|^\d+$/.test(operand));
  if (goals.length > 0) return goals.forEach(build);
  const first = book.variables.get(".DEFAULT_GOAL")?.body[0] ??
    [...book.rules.keys()].find((name) => !/^\.|%/.test(name));
  trace.step({ path, key: key("default"), label: "the default target", value: first }, () => build(first!));
}

export const make: Tool = (trace, args, from) => {
  const spaced = args.flatMap((arg) => /^-[Cf]./.test(arg) ? [arg.slice(0, 2), arg.slice(2)] : arg);
  const { operands, values } = readArguments(spaced, ["-C", "--directory", "-f", "--file", "--makefile"]);
  const cwd = resolve(from, ...values("-C", "--directory")), [chosen] = values("-f", "--file", "--makefile");
  const found = ["GNUmakefile", "makefile", "Makefile"].filter((name) =>
    trace.tree.read(join(cwd, name)) !== undefined
  );
  runRules(trace, resolve(cwd, chosen ?? found[0] ?? "Makefile"), cwd, operands, false);
};

export const just: Tool = (trace, args, cwd) => {
  const { operands, values } = readArguments(args, ["-f", "--justfile"]), [chosen] = values("-f", "--justfile");
  const path = chosen
    ? resolve(cwd, chosen)
    : trace.tree.nearest(cwd, ["justfile", "Justfile", ".justfile"]) ?? join(cwd, "justfile");
  runRules(trace, path, dirname(path), operands, true);
};
