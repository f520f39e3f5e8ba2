import { basename } from "node:path";
import { type Effects, textsOf } from "../effects/effects.ts";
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

/** A program and its words, as a pattern sees them. */
export type Command = readonly [program: string, ...args: string[]];

/** `bash deploy.sh prod` runs deploy.sh as well as bash, and git's own options come before its subcommand. */
export function commandsOf({ invocations, git, wrappers = [] }: Effects): Command[] {
  return [
    ...[...wrappers, ...invocations.filter(({ program }) => program !== "git")].flatMap(
      ({ program, args }): Command[] => {
        const words = textsOf(args), runsScript = INTERPRETER.test(program) && /^[^-]/.test(words[0] ?? "");
        return runsScript ? [[program, ...words], [basename(words[0]), ...words.slice(1)]] : [[program, ...words]];
      },
    ),
    ...git.map(({ subcommand, args }): Command => ["git", subcommand, ...textsOf(args)]),
  ];
}

/** A test for the commands that `pattern` describes: a program, then operands in order and options anywhere. */
export function commandMatcher(pattern: string): (command: Command) => boolean {
  const words = pattern.trim().replace(LAUNCHER, "").match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
  const [path = "", ...rest] = words.map((word) => word.replace(/^(["'])(.*)\1$/s, "$2"));
  const { options = [], operands = [] } = Object.groupBy(rest, (word) => word[0] === "-" ? "options" : "operands");
  const name = basename(path), isGlob = hasWildcards(name);
  return (command) => {
    if (isGlob ? !fits(name, command[0]) : name !== command[0]) return false;
    const args = command.slice(1);
    return options.every((option) => hasOption(option, args)) && hasOperands(operands, args);
  };
}
