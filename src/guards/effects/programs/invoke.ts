import { type Invocation, literal, type Word } from "../effects.ts";
import { BUILTINS } from "../shell/builtins.ts";
import type { Shell } from "../shell/shell.ts";
import { OPAQUE, type Stream } from "../shell/stream.ts";
import { COPIERS } from "./copiers.ts";
import { fd } from "./fd.ts";
import { FILTERS } from "./filters.ts";
import { find } from "./find.ts";
import { git } from "./git.ts";
import { codeOf, interpret } from "./interpreters.ts";
import { LAUNCHERS, runWrittenScript } from "./launchers.ts";
import { PRINTERS } from "./printers.ts";
import { READERS } from "./readers.ts";
import { byName, type Handler, type Launch, type Run } from "./run.ts";
import { unwrap } from "./wrappers.ts";
import { WRITERS } from "./writers.ts";

let handlers: ReadonlyMap<string, Handler> | undefined;

/** "rm" for `/bin/rm`, "prisma" for `prisma@latest`, "git" for `git.exe`. */
function programOf({ text }: Word): string {
  return text.slice(text.lastIndexOf("/") + 1).replace(/^npm:|(?<=.)@[\w.^~-]+$|\.exe$/g, "");
}

/** Records the program that `words` start, with its effects. */
export function invoke(shell: Shell, words: readonly Word[], launch: Launch): Stream {
  if (words.length === 0) return OPAQUE;
  const { recorder } = shell, command = words[0], args = words.slice(1), program = programOf(command);
  const start: Run["start"] = (inner, changes) => {
    recorder.spend(inner.length);
    return shell.nested(() => invoke(shell, inner, { ...launch, ...changes }));
  };
  const inner = unwrap(program, args, launch);
  const { cwd, env, stdin } = launch;
  if (inner) {
    recorder.wrappers.push({ program, command, args, cwd, env });
    return start(inner.words, inner.launch);
  }

  const code = codeOf(shell.recorder, program, args, launch);
  const { conditions } = shell, input = stdin?.added || undefined;
  const invocation: Invocation = { program, command, args, cwd, env, stdin: input, code, conditions };
  recorder.invocations.push(invocation);
  const run: Run = {
    cwd,
    env,
    stdin,
    shell,
    invocation,
    args,
    start,
    file: (action, word, details) => recorder.file(action, word, invocation, details),
    startShell(text, positional = [literal("sh")]) {
      const child = Object.assign(shell.fork(stdin), { cwd, env, positional, exitsOnError: false });
      for (const [name, value] of Object.entries(env)) if (shell.env[name] !== value) child.assign(name, [value]);
      return child.source(text);
    },
  };
  if (code !== undefined) return interpret(run, code);
  // These modules import each other, so the table is built on first use.
  handlers ??= byName(BUILTINS, PRINTERS, READERS, FILTERS, WRITERS, COPIERS, LAUNCHERS, {
    "find gfind": find,
    "fd fdfind": fd,
    "git hub": git,
  });
  const handler = handlers.get(program);
  if (handler) return handler(run) ?? OPAQUE;
  return /\/[^./]+(\.(ba)?sh)?$/.test(command.text) && runWrittenScript(run, words) || OPAQUE;
}
