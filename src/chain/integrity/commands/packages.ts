// Package scripts and Deno tasks.
import { basename, dirname, join, relative, resolve } from "node:path";
import { parse } from "jsonc-parser";
import picomatch from "picomatch";
import { shellQuote } from "../../../core/text.ts";
import { readArguments, scriptLines } from "./shell.ts";
import type { Tool, Trace } from "./trace.ts";

interface Manifest {
  name?: string;
  workspaces?: unknown;
  scripts?: Record<string, unknown>;
  tasks?: Record<string, string | { command?: string; dependencies?: string[] }>;
}

const FOLDER = ["--prefix", "-C", "--dir", "--cwd"], FILTER = ["--workspace", "--filter", "-F", "--scope"];
const PLACEHOLDER = /^echo "?Error: no test specified"? && exit 1$/;
const BUILT_IN =
  /^(i|install|ci|add|remove|audit|pack|publish|link|ls|list|config|version|view|update|outdated|rebuild)$/;

function manifestAt({ tree }: Trace, path: string): Manifest {
  return parse(tree.read(path) ?? "") ?? {};
}

function runScript(trace: Trace, path: string, name: string, args: string[] = [], isImplicit = false): void {
  const script = manifestAt(trace, path).scripts?.[name];
  const value = typeof script === "string" && !PLACEHOLDER.test(script) ? scriptLines(script).join("\n") : undefined;
  trace.step({ path, key: `${path} ${name}`, label: `script "${name}"`, value, isImplicit }, () => {
    trace.follow([script, ...args.map(shellQuote)].join(" "), dirname(path));
    if (!isImplicit) { for (const hook of ["pre", "post"]) runScript(trace, path, hook + name, [], true); }
  });
}

/** Runs a script in workspaces. Only those that hold a changed file can have changed, so no others are looked for. */
function runInWorkspaces(trace: Trace, cwd: string, filters: string[], name: string): void {
  const top = trace.tree.nearest(cwd, ["pnpm-workspace.yaml"]) ?? trace.tree.nearest(cwd, ["package.json"]) ??
    join(cwd, "-");
  const folder = dirname(top), own = join(folder, "package.json");
  const patterns = filters.map((filter) => filter.replace(/^\.\/|\/$|[{}]/g, ""));
  const isChosen = patterns.some((pattern) => /^$|\.\.\.|^!|\[/.test(pattern)) || patterns.length === 0
    ? () => true
    : picomatch(patterns.flatMap((pattern) => [pattern, `${pattern}/*`, `@*/${pattern}`]));
  for (const path of trace.tree.besideChanges("package.json")) {
    const place = relative(folder, dirname(path)), manifest = manifestAt(trace, path);
    if (path === own || place.startsWith("..") || /(^|\/)(node_modules|(__)?fixtures(__)?)\//.test(place)) continue;
    if (isChosen(place) || isChosen(String(manifest.name))) runScript(trace, path, name);
  }
  trace.runs.push({ runner: "workspaces", cwd: folder, args: [] });
}

export const packageManager: Tool = (trace, args, from, program) => {
  const workspaceFlag = program === "npm" ? ["-w"] : [];
  const { operands, values, has } = readArguments(args, [
    ...FOLDER,
    ...FILTER,
    ...workspaceFlag,
    "--include",
    "--from",
    "--loglevel",
  ]);
  const cwd = resolve(from, values(...FOLDER).at(-1) ?? "."), filters = values(...FILTER, ...workspaceFlag);
  let isRecursive = filters.length > 0 || has("--workspaces", "--ws", "-ws", "-r", "--recursive");
  if (operands[0] === "workspace") filters.push(operands.splice(0, 2)[1]), isRecursive = true;
  if (/^(workspaces|recursive)$/.test(operands[0])) {
    operands.splice(0, operands[1] === "foreach" ? 2 : 1), isRecursive = true;
  }
  const after = (word: string) => args.slice(args.indexOf(word) + 1).filter((arg) => arg !== "--");
  if (/^(exec|dlx|x)$/.test(operands[0])) {
    return trace.follow(["npx", ...after(operands[0])].map(shellQuote).join(" "), cwd);
  }
  if (program === "bun" && operands[0] === "test") {
    return void trace.runs.push({ runner: "bun", cwd, args: after("test") });
  }
  if (operands.length === 0 || BUILT_IN.test(operands[0])) return;
  if (/^run(-script)?$/.test(operands[0])) operands.shift();
  const name = /^(t|tst|cit|it)$/.test(operands[0]) ? "test" : operands[0] ?? "";
  trace.runs.push({ runner: "npm", cwd, args: [] });
  if (isRecursive) runInWorkspaces(trace, cwd, filters, name);
  const path = trace.tree.nearest(cwd, ["package.json"]) ?? join(cwd, "package.json");
  if (isRecursive && !has("--include-workspace-root")) return;
  runScript(trace, path, name, after(operands[0]));
  // Yarn, pnpm and Bun run a program when no script has the name.
  if (program !== "npm" && manifestAt(trace, path).scripts?.[name] === undefined) {
    trace.follow([name, ...after(name)].map(shellQuote).join(" "), cwd);
  }
};

/** npm-run-all and its kin, whose operands are patterns of script names. */
export const scriptRunner: Tool = (trace, args, cwd, program) => {
  const path = trace.tree.nearest(cwd, ["package.json"]) ?? join(cwd, "package.json");
  for (const operand of readArguments(args, ["-n", "--names", "-c", "--prefix-colors"]).operands) {
    const pattern = program === "concurrently"
      ? operand.match(/^(?:npm|pnpm|yarn|bun):(\S+)/)?.[1]
      : operand.split(" ")[0];
    if (!pattern) trace.follow(operand, cwd);
    else if (!pattern.includes("*")) runScript(trace, path, pattern);
    else {
      const names = Object.keys(manifestAt(trace, path).scripts ?? {}).filter((name) =>
        picomatch.isMatch(name, pattern)
      );
      trace.step(
        { path, key: `${path} ${pattern}`, label: `scripts "${pattern}"`, value: names.sort().join(" ") },
        () => {
          for (const name of names) runScript(trace, path, name);
        },
      );
    }
  }
};

/** Turborepo, Lerna and Nx. */
export const monorepoRunner: Tool = (trace, args, cwd) => {
  const { operands, values } = readArguments(args, [...FILTER, "-t", "--target", "--targets"]);
  const names = [...operands, ...values("-t", "--target", "--targets")].flatMap((name) => name.split(","));
  for (const name of names) runInWorkspaces(trace, cwd, values(...FILTER), name);
};

function runTask(trace: Trace, path: string, name: string): void {
  const task = manifestAt(trace, path).tasks?.[name];
  const { command = "", dependencies = [] } = typeof task === "string" ? { command: task } : task ?? {};
  const value = task && [...dependencies, ...scriptLines(command)].join("\n");
  trace.step({ path, key: `${dirname(path)} task ${name}`, label: `task "${name}"`, value }, () => {
    for (const dependency of dependencies) runTask(trace, path, dependency);
    trace.follow(command, dirname(path));
  });
}

export const deno: Tool = (trace, args, cwd) => {
  const { operands: [action, name = ""], values } = readArguments(args, ["-c", "--config", "--cwd"]);
  if (action === "test") trace.runs.push({ runner: "deno", cwd, args: args.slice(args.indexOf("test") + 1) });
  if (action === "run") trace.follow(`node ${shellQuote(name)}`, cwd);
  if (action !== "task") return;
  const [chosen] = values("-c", "--config");
  const path = chosen ? resolve(cwd, chosen) : trace.tree.nearest(cwd, ["deno.json", "deno.jsonc", "package.json"]);
  if (!path) return;
  if (basename(path) !== "package.json") runTask(trace, path, name);
  if (manifestAt(trace, path).tasks?.[name] === undefined) runScript(trace, join(dirname(path), "package.json"), name);
};
