import { basename, dirname, relative, resolve } from "node:path";
import { isTestPath } from "../test-paths.ts";
import type { TreeView } from "../trees.ts";
import { compact, readSource } from "../source/source.ts";
import { languageOf } from "../source/language.ts";
import { deno, monorepoRunner, packageManager, scriptRunner } from "./packages.ts";
import { nox, tox } from "./python.ts";
import { just, make } from "./recipes.ts";
import { readArguments, scriptLines, simpleCommands } from "./shell.ts";
import type { Run, Step, Tool, Trace } from "./trace.ts";

const STEP_DEPTH = 40;
/** Programs that run the command which follows their own options. */
const WRAPPER =
  /^(env|cross-env(-shell)?|dotenvx?|npx|pnpx|bunx|corepack|c8|nyc|uvx?|poetry|pipenv|pipx|pdm|hatch|rye|conda|coverage|timeout|time|nice|exec|command|xvfb-run|xargs|rustup|mise)$/;
const RUNNERS: [RegExp, string][] = [
  [/^(jest|react-scripts|craco)$/, "jest"],
  [/^(vitest|ava|playwright|unittest)$/, ""],
  [/^(_|ts-)?mocha$/, "mocha"],
  [/^py\.?test$/, "pytest"],
  [/^(go|gotestsum|ginkgo)$/, "go"],
  [/^(cargo|cross)$/, "cargo"],
  [/^mvn[wd]?$/, "maven"],
  [/^gradlew?$/, "gradle"],
];
const OWN_FOLDER =
  /\$\(cd [^()]*\$\(dirname [^()]*\)"? *(?:&&|;) *pwd(?: -P)?\)|\$\(dirname [^()]*(?:\$0|BASH_SOURCE)[^()]*\)|\$\{(?:0|BASH_SOURCE(?:\[0\])?)%\/\*\}/g;
const STARTS_TESTS = /^(run[-_]?(all[-_]?)?(tests?|suite)|tests?[-_]?runner)\.|^(scripts?|tools|bin)\/tests?\./;
const NAMED_FOR_TESTS = /(^|[^a-z])((run)?tests?|suite|checks?|ci|verify|e2e|smoke)([^a-z]|$)/i;
const PRODUCT_FOLDER = /(^|\/)(src|lib|libexec|app)\/|(^|\/)bin\/(?!(ci|check|verify)(\.sh)?$|.*test)/;

/** Follows a shell script of the repository, unless it is the product that the tests exercise. */
function shellScript(trace: Trace, path: string, cwd: string): void {
  const text = trace.tree.read(path), name = relative(trace.tree.root, path);
  const isShell = languageOf(path) === "shell" || !basename(path).includes(".") && !/^#!(?!.*sh\b)/.test(text ?? "");
  if (!isShell) return programFile(trace, path);
  const lines = scriptLines(text ?? "");
  const startsTests = lines.some((line) =>
    /\b(py\.?test|jest|vitest|mocha|bats|unittest|(npm|pnpm|yarn|go|cargo|make|mvn|deno|bun)\b.* test|--test)\b/.test(
      line,
    )
  );
  const servesTests = NAMED_FOR_TESTS.test(name) && !PRODUCT_FOLDER.test(name) ||
    lines.some((line) => /\btests?\/|[._]test\.|\btest_/.test(line));
  if (!isTestPath(name) && !servesTests && !startsTests) return;
  const label = !startsTests && (isTestPath(name) || /check|verify|smoke/.test(name)) ? TEST_SCRIPT : "script";
  trace.step({ path, key: path, label, value: text === undefined ? undefined : lines.join("\n") }, () => {
    const script = text!.replaceAll("\r\n", "\n").replace(OWN_FOLDER, () => dirname(path));
    trace.follow(script.replaceAll("$(git rev-parse --show-toplevel)", () => trace.tree.root), cwd);
  });
}

/** The label of a script that is itself made of checks, and starts no runner. */
export const TEST_SCRIPT = "test script";

/** A home-made runner in another language. */
function programFile(trace: Trace, path: string): void {
  const language = languageOf(path), name = relative(dirname(dirname(path)), path);
  if (!language || !STARTS_TESTS.test(basename(path)) && !STARTS_TESTS.test(name)) return;
  const text = trace.tree.read(path);
  // One that holds its own assertions is a test file, and is compared as one.
  if (isTestPath(relative(trace.tree.root, path)) && /\b(assert|expect\()/.test(text ?? "")) return;
  trace.step({ path, key: path, label: "runner", value: text && compact(readSource(text, language).code) });
}

const shell: Tool = (trace, args, cwd) => {
  const { operands: [first] } = readArguments(args, ["-o", "-eo", "-euo", "-euxo"]);
  if (first === undefined) return;
  if (args.slice(0, args.indexOf(first)).some((arg) => /^-[a-z]*c$/.test(arg))) trace.follow(first, cwd);
  else shellScript(trace, resolve(cwd, first), cwd);
};

const node: Tool = (trace, args, cwd) => {
  const { operands: [file], has, values } = readArguments(args, [
    "--run",
    "-r",
    "--require",
    "--import",
    "--loader",
    "-e",
    "-p",
  ]);
  if (has("--run")) packageManager(trace, ["run", ...values("--run")], cwd, "npm");
  else if (has("--test")) trace.runs.push({ runner: "node", cwd, args });
  else if (file?.includes("node_modules/")) {
    dispatch(trace, [basename(file).replace(/\.[cm]?js$/, ""), ...args.slice(args.indexOf(file) + 1)], cwd);
  } else if (file) programFile(trace, resolve(cwd, file));
};

const python: Tool = (trace, args, cwd) => {
  const { operands: [file], has } = readArguments(args, ["-m", "-c", "-W", "-X"]);
  if (has("-m")) dispatch(trace, args.slice(args.indexOf("-m") + 1), cwd);
  else if (file) programFile(trace, resolve(cwd, file));
};

const TOOLS: [RegExp, Tool][] = [
  [/^(npm|pnpm|yarn|bun)$/, packageManager],
  [/^(npm-run-all2?|run-[sp]|concurrently)$/, scriptRunner],
  [/^(turbo|lerna|nx)$/, monorepoRunner],
  [/^deno$/, deno],
  [/^g?make$/, make],
  [/^just$/, just],
  [/^tox$/, tox],
  [/^nox$/, nox],
  [/^((ba|da|z|k)?sh|source|\.)$/, shell],
  [/^(node|tsx|ts-node)$/, node],
  [/^python[\d.]*$/, python],
];

function dispatch(trace: Trace, [word = "", ...args]: string[], cwd: string): void {
  const program = basename(word).replace(/@.*/, ""),
    named = <T>(table: [RegExp, T][], name = program) => table.find(([pattern]) => pattern.test(name));
  const runner = named(RUNNERS), tool = named(TOOLS)?.[1];
  if (runner) trace.runs.push({ runner: runner[1] || program, cwd, args });
  else if (tool) tool(trace, args, cwd, program);
  else if (word.includes("/") && !WRAPPER.test(program)) shellScript(trace, resolve(cwd, word), cwd);
  else if (WRAPPER.test(program)) {
    const at = args.findIndex((arg) =>
      arg !== "." && !arg.includes("=") &&
      (named(RUNNERS, basename(arg)) || named(TOOLS, basename(arg)) || /^\.\/|\.sh$/.test(arg))
    );
    const folder = readArguments(args.slice(0, at), ["--directory", "-C", "--chdir"]).values(
      "--directory",
      "-C",
      "--chdir",
    );
    if (at >= 0) dispatch(trace, args.slice(at), resolve(cwd, ...folder));
  }
}

export interface Followed {
  /** By key, parents before the steps that they lead to. */
  readonly steps: Map<string, Step & { parent?: string }>;
  readonly runs: Run[];
}

/** All that a command leads to in one tree. Nothing is run. */
export function followCommand(tree: TreeView, command: string, cwd: string): Followed {
  const steps: Followed["steps"] = new Map(), runs: Run[] = [], parents: string[] = [];
  let depth = 0;
  const trace: Trace = {
    tree,
    runs,
    step(step, inside) {
      if (steps.has(step.key)) return;
      steps.set(step.key, { ...step, parent: parents.at(-1) });
      parents.push(step.key);
      if (step.value !== undefined) inside?.();
      parents.pop();
    },
    follow(script, cwd) {
      if (++depth < STEP_DEPTH) {
        for (const command of simpleCommands(script, cwd)) dispatch(trace, command.words, command.cwd);
      }
      depth--;
    },
  };
  trace.follow(command, cwd);
  return { steps, runs };
}
