import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { realPath } from "../../../core/files.ts";
import { findWorktree } from "../../../git/worktree.ts";
import { type GitCall, literal, textsOf, type Word } from "../effects.ts";
import { parseOptions } from "../options.ts";
import { folderAfter } from "../shell/builtins.ts";
import { joinWords, OPAQUE, type Stream } from "../shell/stream.ts";
import { move } from "./copiers.ts";
import { applyPatch } from "./patches.ts";
import { line } from "./printers.ts";
import type { Run } from "./run.ts";

const GLOBAL = { valued: "-C -c --git-dir --work-tree --namespace --config-env", stopAtOperand: true };
const MAKES_FOLDER = {
  valued: "-b -B -o -c -j --branch --origin --config --depth --reason --filter --reference --initial-branch --template",
};

function readCall(run: Run): GitCall | undefined {
  const options = parseOptions(run.args, GLOBAL), [subcommand, ...args] = options.operands;
  if (!subcommand) return undefined;
  const config = Object.fromEntries(
    textsOf(options.values("-c")).map((setting) => {
      const [key] = setting.split("=", 1);
      return [key.toLowerCase(), key === setting ? "true" : setting.slice(key.length + 1)];
    }),
  );
  let cwd = options.values("-C").reduce(folderAfter, run.cwd);
  const tree = options.value("--work-tree") ?? run.env.GIT_WORK_TREE;
  if (tree) cwd = folderAfter(cwd, tree);
  return { subcommand: subcommand.text, args, cwd, config, invocation: run.invocation };
}

function recordNewFolder(run: Run, { subcommand, args, cwd }: GitCall): void {
  const [first, second] = parseOptions(args, MAKES_FOLDER).operands;
  let folder: Word | undefined = first;
  if (subcommand === "clone") folder = second ?? (first && { ...first, text: basename(first.text, ".git") });
  if (subcommand === "worktree") folder = first?.text === "add" ? second : undefined;
  if (folder) run.file("create", folder, { cwd: cwd ?? null });
}

function printedPath({ args, cwd }: GitCall): string | undefined {
  const worktree = args.length === 1 && cwd ? findWorktree(cwd) : undefined;
  if (args[0]?.text === "--show-toplevel") return worktree?.root;
  if (args[0]?.text === "--git-common-dir") return worktree?.commonDir;
  if (/^--(absolute-)?git-dir$/.test(args[0]?.text)) return worktree?.gitDir;
  const hooks = textsOf(args).join(" ").match(/^--git-path (hooks.*)/)?.[1], common = hooks && cwd && findWorktree(cwd);
  return common ? `${common.commonDir}/${hooks}` : undefined;
}

function listing(call: GitCall): Stream {
  if (!call.cwd) return OPAQUE;
  const selection = { folder: realPath(call.cwd), shownAs: "", matches: () => true, listing: call };
  return { names: [{ text: `$(git ${call.subcommand})`, known: false, selection }] };
}

/** The commands that `rebase --exec`, `bisect run` and `submodule foreach` are given. */
function runInner(run: Run, { subcommand, args, cwd }: GitCall): void {
  const shell = (code: Word, cwd?: string) =>
    run.start([literal("sh"), literal("-c"), { ...code, known: false }], { cwd });
  if (subcommand === "rebase") {
    for (const code of parseOptions(args, { valued: "-x --exec" }).values("-x", "--exec")) shell(code, cwd);
    return;
  }
  const [verb, ...rest] = parseOptions(args, { stopAtOperand: true }).operands;
  const { operands } = parseOptions(rest, { stopAtOperand: true });
  if (verb?.text === "run") run.start(operands, { cwd });
  if (verb?.text !== "foreach") return;
  const root = cwd && findWorktree(cwd)?.root, list = `${root}/.gitmodules`;
  const paths = root && existsSync(list) ? [...readFileSync(list, "utf8").matchAll(/^\s*path *= *(.*\S)/gm)] : [];
  const folders = paths.map(([, path]) => join(root!, path)).filter((folder) => existsSync(`${folder}/.git`));
  for (const folder of folders.length > 0 ? folders : [undefined]) shell(joinWords(operands, " "), folder);
}

export function git(run: Run): Stream {
  let call = readCall(run);
  if (!call) return OPAQUE;
  const alias = call.config[`alias.${call.subcommand.toLowerCase()}`];
  if (typeof alias === "string") {
    const code = literal(`${alias.slice(1)} "$@"`), positional = [literal("git"), ...call.args];
    if (alias[0] === "!") return run.start([literal("sh"), literal("-c"), code, ...positional], { cwd: call.cwd });
    const [subcommand, ...args] = alias.trim().split(/\s+/);
    call = { ...call, subcommand, args: [...args.map(literal), ...call.args] };
  }
  run.shell.recorder.git.push(call);
  switch (call.subcommand) {
    case "rev-parse":
      return line(printedPath(call));
    case "clone":
    case "init":
    case "worktree":
      return (recordNewFolder(run, call), OPAQUE);
    case "rebase":
    case "bisect":
    case "submodule":
      return (runInner(run, call), OPAQUE);
    case "mv": {
      // Without --force, git refuses to replace a file.
      const options = parseOptions(call.args), keeps = options.has("-f", "--force") ? [] : [literal("-n")];
      const moves = call.cwd === run.cwd && !options.has("-n", "--dry-run");
      return moves ? move({ ...run, args: [...keeps, ...call.args] }) : OPAQUE;
    }
    case "update-index": {
      const options = parseOptions(call.args, { valued: "--chmod" }), mode = options.value("--chmod");
      return mode ? run.start([literal("chmod"), mode, ...options.operands], { cwd: call.cwd }) : OPAQUE;
    }
    case "apply":
      return (applyPatch(run, call.cwd), OPAQUE);
    case "diff":
      return call.args.some(({ text }) => text === "--name-only") ? listing(call) : OPAQUE;
    case "branch":
      return call.args.some(({ text }) => text === "--show-current") ? OPAQUE : listing(call);
    case "ls-files":
    case "status":
      return listing(call);
    default:
      return OPAQUE;
  }
}
