import { existsSync, realpathSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { isAbsolute, join, relative } from "node:path";
import { isWithin } from "../../core/paths.ts";
import { shellQuote } from "../../core/text.ts";
import pythonHook from "./sitecustomize.py" with { type: "text" };

/** From the user's worktree to the scratch checkout. */
export interface Move {
  readonly from: string;
  readonly to: string;
}

interface Invocation {
  command: string;
  env: Record<string, string>;
}

const REPOSITORY_VARIABLE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/;

/** The same command and environment, with every way into the worktree leading to the checkout instead. */
export async function redirect({ command, env }: Invocation, move: Move, slot: string): Promise<Invocation> {
  const hooks = join(slot, "python");
  await mkdir(hooks, { recursive: true });
  await writeFile(join(hooks, "sitecustomize.py"), pythonHook);
  const moved = Object.fromEntries(
    Object.entries(env).filter(([name]) => !REPOSITORY_VARIABLE.test(name))
      .map(([name, value]) => [name, /^(HOME|ASSAY_HOME)$/.test(name) ? value : movedText(value, move)]),
  );
  // A build folder shared with the worktree would hand each side the other's binaries.
  const target = join(existsSync(join(move.to, "Cargo.toml")) ? move.to : slot, "target");
  return {
    command: movedCommand(command, env.HOME, move)
      .replace(/\bPYTHONPATH=/g, () => `PYTHONPATH=${shellQuote(hooks)}:`)
      .replace(/\bCARGO_TARGET_DIR=[/~$][^\s;&|]*/g, () => `CARGO_TARGET_DIR=${shellQuote(target)}`),
    env: {
      ...moved,
      PYTHONPATH: [hooks, moved.PYTHONPATH].filter(Boolean).join(":"),
      CARGO_TARGET_DIR: target,
      ASSAY_WORKTREE: move.from,
      ASSAY_CHECKOUT: move.to,
    },
  };
}

/** Follows links, since the worktree may be known by another name, such as /tmp for /private/tmp. */
export function movedPath(path: string, { from, to }: Move): string {
  if (isWithin(path, to)) return path;
  const real = isWithin(path, from) || !isAbsolute(path) || !existsSync(path) ? path : realpathSync.native(path);
  return isWithin(real, from) ? join(to, relative(from, real)) : path;
}

export function movedText(text: string, move: Move): string {
  const paths = new RegExp(`(?<![\\w.~-])(?:(${RegExp.escape(move.from)})(?![\\w.@+-])|/[\\w.@+-][\\w./@+-]*)`, "g");
  return text.replace(paths, (path, top) => top ? move.to : movedPath(path, move));
}

function movedCommand(command: string, home: string | undefined, move: Move): string {
  const escaped = (path: string): string => path.replaceAll(" ", "\\ ");
  const spellings = [RegExp.escape(escaped(move.from))];
  if (home && isWithin(move.from, home)) {
    spellings.push(`(?:~|\\$HOME|\\$\\{HOME\\})/${RegExp.escape(escaped(relative(home, move.from)))}`);
  }
  const unquoted = new RegExp(`(?<![\\w./-])(?:${spellings.join("|")})(?![\\w.@+-])`, "g");
  return movedText(command, move).replace(unquoted, () => escaped(move.to));
}
