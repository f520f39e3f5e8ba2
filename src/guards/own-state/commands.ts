import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { entryAt } from "../../core/files.ts";
import { type Invocation, textsOf, type Word } from "../effects/effects.ts";
import { locate } from "../effects/paths.ts";
import type { GuardContext } from "../guard.ts";

const EXECUTABLE = /^assay(\.js|-bin)?$/;
const SCRIPT = /(^|\/)(assay|dist\/assay\.js)$|^npm:(@[\w-]+\/)?assay(@|$)/;
const RUNTIMES = /^(deno|node|bun|sh|bash|dash|zsh)$/;
/** Assay's bundle is far larger, and a project's own script of that name is not. */
const SMALLEST_BUILD = 200_000;

/** What the model may run: each command, with a test of the words after it. All else is a person's. */
const HARMLESS = new Map<string, (operands: string[], flags: string[]) => boolean>([
  ...["status", "receipt", "scan", "explain", "log", "ledger", "journal", "help", "version", "doctor", "completion"]
    .map((name) => [name, () => true] as const),
  [
    "work",
    // Any other word orders work, and after another option "list" could be that option's value.
    ([subcommand = "help"], flags) =>
      /^(list|show|help)$/.test(subcommand) && flags.every((flag) => /^--(json|follow)$/.test(flag)),
  ],
  ["verify", (_, flags) => !flags.some((flag) => /^--(run|command)/.test(flag))],
  ["config", ([subcommand = "propose"], flags) => subcommand === "propose" && !flags.includes("--write")],
  ...["feature", "journey", "product", "goal"].map((name) =>
    [name, ([subcommand = "help"]: string[]) => /^(list|show|help)$/.test(subcommand)] as const
  ),
  [
    "release",
    ([subcommand = "help"], flags) =>
      /^(check|help)$/.test(subcommand) && !flags.some((flag) => flag.startsWith("--remote")),
  ],
  ["pulse", (operands) => !operands.some((word) => /^(on|off)$|[$`]/.test(word))],
  ["stepwise", ([subcommand = "help"]) => /^(status|summary|help)$/.test(subcommand)],
  ["undo", ([snapshot = "list"]) => snapshot === "list"],
  ["trail", ([subcommand = "list"]) => /^(list|show|search|lineage|handoff|file|help)$/.test(subcommand)],
]);

function isSomeoneElses({ text }: Word, cwd: string | undefined): boolean {
  const path = locate(text, cwd), size = path && !path.includes("/node_modules/") && entryAt(path)?.size;
  // The repository's plugin has a small script of that name, which runs the installed build.
  return typeof size === "number" && size < SMALLEST_BUILD && !existsSync(`${dirname(path!)}/hooks/shim.sh`);
}

/** The arguments given to Assay, if that is what this runs. */
export function assayArguments(invocation: Invocation, { worktree }: GuardContext): readonly Word[] | undefined {
  const { program, command, args, cwd } = invocation;
  if (EXECUTABLE.test(program)) return command.text.includes("/") && isSomeoneElses(command, cwd) ? undefined : args;
  if (/^(yarn|pnpm)$/.test(program) && args[0]?.text === "assay") {
    return existsSync(`${worktree?.root ?? cwd}/node_modules/.bin/assay`) ? args.slice(1) : undefined;
  }
  if (!RUNTIMES.test(program)) return undefined;
  const at = args.findIndex(({ text }) => text[0] !== "-" && text !== "run" && text !== "x"), script = args[at];
  if (!script || !SCRIPT.test(script.text)) return undefined;
  return isSomeoneElses(script, cwd) ? undefined : args.slice(at + 1);
}

function isHarmless(args: readonly Word[]): boolean {
  const words = textsOf(args), help = words.findIndex((word) => word === "--help" || word === "-h");
  // After another option, --help could be that option's value. The daemon's entry points read no options at all.
  const asksForHelp = help >= 0 && !words.slice(0, help).some((word) => /^(-|(daemon|hook|mcp)$)/.test(word));
  const flags = words.filter((word) => word[0] === "-"), [name, ...operands] = words.filter((word) => word[0] !== "-");
  return asksForHelp || name === undefined || (HARMLESS.get(name)?.(operands, flags) ?? false);
}

/** The command as a person would type it, if it is theirs to run. `args` are those given to Assay. */
export function personsCommand(invocation: Invocation, args: readonly Word[] | undefined): string | undefined {
  const { program } = invocation;
  if (program === "pkill" || program === "killall") {
    const aimed = invocation.args.some(({ text }) => /^(.*\/)?assay$|assay\W{1,3}(daemon|mcp)/.test(text));
    return aimed ? "assay stop" : undefined;
  }
  if (/^(npm|pnpm|yarn|bun|deno)$/.test(program)) {
    const words = textsOf(invocation.args), has = (word: RegExp) => words.some((text) => word.test(text));
    if (has(/^assay$/) && has(/^(uninstall|remove|rm|un)$/) && has(/^(-g|(--)?global)$/)) return "assay uninstall";
  }
  return args && !isHarmless(args) ? ["assay", ...textsOf(args)].join(" ") : undefined;
}
