import { messageOf, Refusal } from "../core/errors.ts";

export class GitError extends Refusal {}

/** Assay runs these for its own records. They start none of the project's hooks, and line ends never stop them. */
const BOOKKEEPING = new Set(["add", "update-index", "read-tree", "write-tree", "update-ref", "notes"]);
const UNHINDERED = ["-c", "core.hooksPath=/dev/null", "-c", "core.safecrlf=false"];

export interface GitOptions {
  env?: Record<string, string>;
  input?: string;
  /** Exit codes besides 0 that are an answer, not an error. */
  accept?: number[];
  timeoutMs?: number;
}

/** Runs git and returns its output. Any failure throws, so an error is never read as "nothing". */
export async function gitBytes(cwd: string, args: string[], options: GitOptions = {}): Promise<Uint8Array> {
  const subcommand = args.find((arg) => /^[a-z][a-z-]*$/.test(arg)) ?? "", action = `git ${subcommand} in ${cwd}`;
  const timeoutMs = options.timeoutMs ?? 300_000;
  let child: Deno.ChildProcess;
  try {
    child = new Deno.Command("git", {
      args: BOOKKEEPING.has(subcommand) ? [...UNHINDERED, ...args] : args,
      cwd,
      // Without optional locks, reading commands leave the user's index alone.
      env: { GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", LC_ALL: "C", ...options.env },
      stdin: options.input === undefined ? "null" : "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  } catch (error) {
    throw new GitError(`Could not run ${action}: ${messageOf(error)}`);
  }
  let timedOut = false;
  const timer = setTimeout(() => (timedOut = true, child.kill()), timeoutMs);
  // Git may exit before it has read everything; its exit code tells the story.
  const fed = options.input !== undefined && new Blob([options.input]).stream().pipeTo(child.stdin).catch(() => {});
  const [{ code, stdout, stderr }] = await Promise.all([child.output(), fed]);
  clearTimeout(timer);
  if (timedOut) throw new GitError(`${action} gave no answer in ${timeoutMs / 1000} s.`);
  if (code === 0 || options.accept?.includes(code)) return stdout;
  throw new GitError(`${action} failed: ${new TextDecoder().decode(stderr).trim() || `exit code ${code}`}`);
}

export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  return new TextDecoder().decode(await gitBytes(cwd, args, options));
}

/** For commands that print one value. */
export async function gitLine(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  return (await git(cwd, args, options)).trimEnd();
}

/** For commands given `-z`. */
export async function gitFields(cwd: string, args: string[], options?: GitOptions): Promise<string[]> {
  return (await git(cwd, args, options)).split("\0").slice(0, -1);
}
