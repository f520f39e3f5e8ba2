import type { AndOr, CompoundList, For, If, PipelineNode, Statement, TestCommand, While } from "unbash";
import { literal, unknown, type Word } from "../effects.ts";
import { invoke } from "../programs/invoke.ts";
import { expandGlob } from "../selection.ts";
import { isCommand, runCommand, runRedirected } from "./command.ts";
import { assume, opposite, runIf, successOf } from "./conditions.ts";
import { expand, expandOne, runSubstitutions } from "./expand.ts";
import type { Shell } from "./shell.ts";
import { concatenate, itemsOf, SILENT, type Stream } from "./stream.ts";

const MAX_GLOB_TURNS = 24;
const STEPS_IN_DETAIL = 500;

export function runList(shell: Shell, statements: readonly Statement[]): Stream {
  return shell.nested(() =>
    concatenate(statements.map(({ command, background }) => {
      const own = background ? shell.fork() : shell;
      return command.type === "Command" ? runCommand(own, command, !shell.exitsOnError) : runNode(own, command);
    }))
  );
}

function runFor(shell: Shell, { name, wordlist, body }: Pick<For, "name" | "wordlist" | "body">): Stream {
  const limit = shell.recorder.steps < STEPS_IN_DETAIL ? MAX_GLOB_TURNS : 0;
  const listed = wordlist?.flatMap((word) => expand(shell, word)) ?? shell.variable("@") ?? [unknown("$@")];
  // Nested counting loops multiply quickly, and one turn shows what they do.
  const counts = !limit && listed.every(({ text }) => /^\d+$/.test(text));
  const values = counts
    ? [unknown(`$${name.value}`)]
    : listed.flatMap((word) => limit ? expandGlob(word, shell.cwd, limit) : word);
  return concatenate(values.map((value) => (shell.assign(name.value, [value]), runNode(shell, body))));
}

/** A loop runs once, or once for each known line if it is a `while read`. */
function runWhile(shell: Shell, { clause, body }: While): Stream {
  const head = clause.commands[0]?.command, first = head?.type === "AndOr" ? head.commands[0] : head;
  const { stdin } = shell, turn = () => (runNode(shell, clause), runNode(shell, body));
  if (!stdin || !isCommand(first, "read")) return turn();
  const turns = itemsOf(stdin, /[\n\0]/).map((line: Word) => (shell.stdin = { names: [line] }, turn()));
  shell.stdin = stdin;
  return concatenate(turns);
}

/** In `a || b`, the second command is still recorded, but the state and output are those of the first. */
function runAndOr(shell: Shell, { commands, operators }: AndOr): Stream {
  const outputs = [runNode(shell, commands[0])], { conditions } = shell;
  for (const [at, operator] of operators.entries()) {
    const next = commands[at + 1], success = operators[at - 1] === "||" ? undefined : successOf(shell, commands[at]);
    if (operator === "||") {
      shell.conditions = conditions;
      runIf(shell, opposite(success), () => runNode(shell.fork(), next));
    } else {
      outputs.push(runIf(shell, success, () => runNode(shell, next)));
      if (operators[at + 1] === "&&") assume(shell, success);
    }
  }
  if (operators.at(-1) === "&&" && shell.recorder.invocations.at(-1)?.program !== "exit") shell.conditions = conditions;
  return concatenate(outputs);
}

function runBranches(shell: Shell, node: If): Stream {
  const outputs = [runNode(shell, node.clause)], success = successOf(shell, node.clause);
  const others = node.elif.flatMap(({ clause, then }) => [clause, then]).concat(node.else ?? []);
  outputs.push(runIf(shell, success, () => runNode(shell, node.then)));
  for (const list of others) outputs.push(runIf(shell, opposite(success), () => runNode(shell, list)));
  return { added: concatenate(outputs).added || undefined };
}

/** `[[ -f a ]]` is recorded as `test -f a`, so that what depends on it can be told. */
function runTest(shell: Shell, node: TestCommand): Stream {
  const { expression } = node, negated = expression.type === "TestNot" && expression.negations.length === 1;
  const test = negated ? expression.operand : expression;
  const words = test.type === "TestUnary"
    ? [...negated ? [literal("!")] : [], literal(test.operator), expandOne(shell, test.operand)]
    : (runSubstitutions(shell, node), []);
  return invoke(shell, [literal("test"), ...words], { cwd: shell.cwd, env: shell.env });
}

/** Follows every branch, since any might be taken. */
export function runNode(shell: Shell, node: PipelineNode | AndOr | CompoundList): Stream {
  shell.recorder.spend(1);
  switch (node.type) {
    case "Command":
      return runCommand(shell, node);
    case "CompoundList":
      return runList(shell, node.commands);
    case "AndOr":
      return runAndOr(shell, node);
    case "Pipeline":
      if (node.commands.length === 1) return runNode(shell, node.commands[0]);
      return node.commands.reduce((input, command) => runNode(shell.fork(input), command), shell.stdin) ?? SILENT;
    case "Redirected":
      return runRedirected(shell, node.redirects, () => runNode(shell, node.command));
    case "Subshell":
    case "Coproc":
      return runNode(shell.fork(), node.body);
    case "BraceGroup":
    case "ArithmeticFor":
      return runNode(shell, node.body);
    case "If":
      return runBranches(shell, node);
    case "Case":
      runSubstitutions(shell, node.word);
      return { added: concatenate(node.items.map(({ body }) => runNode(shell, body))).added || undefined };
    case "For":
    case "Select":
      return runFor(shell, node);
    case "While":
      return runWhile(shell, node);
    case "Function":
      shell.define(node.name.value, node);
      return SILENT;
    case "TestCommand":
      return runTest(shell, node);
    case "ArithmeticCommand":
      runSubstitutions(shell, node);
      return SILENT;
  }
}
