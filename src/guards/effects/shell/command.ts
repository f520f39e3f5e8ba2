import type { Assignment, Command, Redirection, SyntaxNode } from "unbash";
import { type Invocation, literal, type Word } from "../effects.ts";
import { invoke } from "../programs/invoke.ts";
import { contentOf } from "../programs/printers.ts";
import { cdWouldFail } from "./builtins.ts";
import { expand, expandHereDoc, expandOne } from "./expand.ts";
import type { Shell } from "./shell.ts";
import { carried, joinWords, OPAQUE, printed, SILENT, type Stream } from "./stream.ts";
import { runNode } from "./walk.ts";

export function isCommand(node: SyntaxNode | undefined, name: string): boolean {
  return node?.type === "Command" && node.name?.value === name;
}

function valuesOf(shell: Shell, { name, value, append }: Assignment): Word[] {
  const before = append ? shell.variable(name) ?? [] : [];
  if (value.type === "ArrayValue") return [...before, ...value.elements.flatMap((word) => expand(shell, word))];
  return [joinWords([...before, expandOne(shell, value)], "")];
}

function inputOf(shell: Shell, redirect: Redirection, opener: Invocation): Stream | undefined {
  if (redirect.type === "HereDoc") return printed(expandHereDoc(shell, redirect));
  if (!redirect.target || (redirect.operator !== "<" && redirect.operator !== "<<<")) return undefined;
  const [part] = redirect.target.parts ?? [];
  if (part?.type === "ProcessSubstitution" && part.script) return shell.fork().script(part.script);
  const target = expandOne(shell, redirect.target);
  if (redirect.operator === "<<<") return printed({ text: `${target.text}\n`, known: target.known });
  return contentOf(shell.recorder, shell.recorder.file("read", target, opener, { redirect: true }));
}

/** Runs `work` with its input and output redirected. The redirects belong to the first program that it starts. */
export function runRedirected(shell: Shell, redirects: readonly Redirection[], work: () => Stream): Stream {
  if (redirects.length === 0) return work();
  const { recorder, stdin, cwd, env } = shell;
  const bare: Invocation = { program: ":", command: literal(":"), args: [], cwd, env };
  const outputs: { target: Word; append: boolean; stdout: boolean }[] = [], firstRead = recorder.files.length;
  for (const redirect of redirects) {
    shell.stdin = inputOf(shell, redirect, bare) ?? shell.stdin;
    if (redirect.type !== "Redirect" || !redirect.target || !redirect.operator.includes(">")) continue;
    const target = expandOne(shell, redirect.target), { operator, descriptor } = redirect;
    if (operator === ">&" && (descriptor || /^(\d+-?|-)$/.test(target.text))) continue;
    const stdout = descriptor ? descriptor.type === "FileDescriptor" && descriptor.value === 1 : operator !== "<>";
    outputs.push({ target, append: operator.endsWith(">>") || operator === "<>", stdout });
  }
  const first = recorder.invocations.length, endOfReads = recorder.files.length, output = work();
  shell.stdin = stdin;
  if (recorder.invocations.length === first) recorder.invocations.push(bare);
  const started = recorder.invocations[first], owner = started.cwd === cwd ? started : recorder.invocations.at(-1)!;
  for (let at = firstRead; at < endOfReads; at++) {
    if (recorder.files[at].invocation === bare) recorder.files[at] = { ...recorder.files[at], invocation: owner };
  }
  for (const { target, append, stdout } of outputs) {
    const content = carried(stdout ? output : OPAQUE);
    recorder.file(append ? "append" : "write", target, owner, { ...content, redirect: true, cwd: cwd ?? null });
  }
  return outputs.some(({ stdout }) => stdout) ? SILENT : output;
}

function callFunction(shell: Shell, [name, ...args]: Word[]): Stream | undefined {
  const definition = shell.function(name.text), { positional } = shell;
  if (!definition) return undefined;
  // One pass through a recursive function shows all that it does.
  shell.define(name.text, undefined);
  shell.positional = [name, ...args];
  const output = runNode(shell, definition.body);
  shell.positional = positional;
  shell.define(name.text, definition);
  return output;
}

/** Runs a simple command. It is `unchecked` if the script goes on whether or not it fails. */
export function runCommand(shell: Shell, node: Command, unchecked = false): Stream {
  const words = node.name ? expand(shell, node.name) : [];
  for (const argument of node.args) {
    if (argument.type === "Word") words.push(...expand(shell, argument));
    else {
      const values = valuesOf(shell, argument);
      shell.assign(argument.name, values);
      words.push(joinWords([literal(`${argument.name}=`), joinWords(values, " ")], ""));
    }
  }
  let { env } = shell;
  for (const assignment of node.prefix) {
    if (assignment.type !== "Assignment") continue;
    const values = valuesOf(shell, assignment);
    if (words.length > 0) env = { ...env, [assignment.name]: joinWords(values, " ") };
    else shell.assign(assignment.name, assignment.index ? undefined : values);
  }
  return runRedirected(shell, node.redirects, () => {
    if (words.length === 0) return node.redirects[0]?.operator === "<" ? carried(shell.stdin) : SILENT;
    if (unchecked && cdWouldFail(shell, words)) return SILENT;
    return callFunction(shell, words) ?? invoke(shell, words, { cwd: shell.cwd, env, stdin: shell.stdin });
  });
}
