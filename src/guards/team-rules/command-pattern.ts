import { basename } from "node:path";
import { type Effects, type Invocation, textsOf } from "../effects/effects.ts";
import { hasWildcards, wildcardMatches } from "../effects/wildcard.ts";

const MAX_WORD = 4096;
/** Commands are matched with these taken off, so patterns are too. */
const LAUNCHER = /^((npx|pnpx|bunx|uvx|(npm|pnpm|yarn) (exec|dlx)|(uv|poetry|pipenv) run|bundle exec) )+(?![*-])/;

const INTERPRETER = /^((ba|da|z)?sh|source|\.|python[\d.]*|node|tsx|ruby|perl|php)$/;

const fits = (pattern: string, word: string): boolean =>
  pattern === word || hasWildcards(pattern) && wildcardMatches(pattern, word.slice(0, MAX_WORD));

function hasOption(option: string, args: readonly string[]): boolean {
  if (args.some((word) => fits(option, word) || word.startsWith(`${option}=`))) return true;
  const clusters = args.filter((word) => /^-[a-zA-Z]{1,4}$/.test(word)).join("");
  return /^-[a-zA-Z]{1,4}$/.test(option) && [...option].every((letter) => clusters.includes(letter));
}

/** A plain first word is a subcommand: only options, and words that could be their values, may come before it. */
function hasOperands(patterns: readonly string[], args: readonly string[]): boolean {
  let next = 0, anchored = /^[\w:-]+$/.test(patterns[0]);
  for (const [index, word] of args.entries()) {
    while (patterns[next] === "*") next++;
    if (next === patterns.length) break;
    if (fits(patterns[next], word.replace(/^--[\w-]+=/, ""))) [next, anchored] = [next + 1, false];
    else if (anchored && word[0] !== "-" && !/^-[^=]+$/.test(args[index - 1] ?? "")) return false;
  }
  return patterns.slice(next).every((pattern) => pattern === "*");
}

/** `bash deploy.sh prod` runs deploy.sh as well as bash. */
function withScript(invocation: Invocation): Invocation[] {
  const [script, ...args] = invocation.args;
  const runsScript = INTERPRETER.test(invocation.program) && script && script.text[0] !== "-";
  return runsScript ? [invocation, { ...invocation, program: basename(script.text), args }] : [invocation];
}

/** The first program of a call that `pattern` describes: its name, then operands in order and options anywhere. */
export function matchCommand(pattern: string, { invocations, git }: Effects): Invocation | undefined {
  const words = pattern.trim().replace(LAUNCHER, "").match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
  const [name = "", ...rest] = words.map((word) => word.replace(/^(["'])(.*)\1$/s, "$2"));
  const { options = [], operands = [] } = Object.groupBy(rest, (word) => word[0] === "-" ? "options" : "operands");
  return invocations.flatMap(withScript).find((invocation) => {
    if (!fits(basename(name), invocation.program)) return false;
    const call = git.find((call) => call.invocation === invocation);
    const args = call ? [call.subcommand, ...textsOf(call.args)] : textsOf(invocation.args);
    return options.every((option) => hasOption(option, args)) && hasOperands(operands, args);
  });
}
