import { shellQuote } from "../core/text.ts";
import { Lines } from "../runner/lines.ts";
import { type Ending, runProcess } from "../runner/process.ts";

/** A worker needs no web, no schedule and nobody to ask. */
export const WORKER_TOOLS = ["Read", "Grep", "Glob", "Edit", "Write", "NotebookEdit", "Bash", "Agent"];

/** What would tie the worker to the session from whose terminal it was ordered. */
const SESSION_VARIABLE =
  /^(CLAUDECODE|CLAUDE_(PID|PROJECT_DIR|ENV_FILE|PLUGIN_\w+|CODE_(SESSION_\w+|ENTRYPOINT|SSE_PORT)))$/;

export interface HeadlessRequest {
  session: string;
  prompt: string;
  plugin: string;
  allow: readonly string[];
  cwd: string;
  env: Record<string, string>;
  timeoutMs: number;
  signal: AbortSignal;
  /** Hears of every line, with the number of replies so far, its agents' too. */
  onActivity(turns: number): void;
}

/** The rule that lets exactly `command` run; none if it holds what a rule would read as a pattern. */
export const ruleFor = (command: string): string[] => /[*()\\\n]/.test(command) ? [] : [`Bash(${command})`];

/** Runs Claude Code with nobody to ask. It edits within `cwd`, and is denied whatever `allow` does not cover. */
export async function runHeadless(
  { session, prompt, plugin, allow, env, onActivity, ...request }: HeadlessRequest,
): Promise<{ ending: Ending; exitCode: number | null; lastWords: string }> {
  const settings = { permissions: { allow, disableBypassPermissionsMode: "disable" } };
  const words = [
    ...["claude", "--print", "--verbose", "--output-format", "stream-json", "--session-id", session],
    ...["--permission-mode", "acceptEdits", "--tools", WORKER_TOOLS.join(), "--settings", JSON.stringify(settings)],
    ...["--plugin-dir", plugin, "--", prompt],
  ];
  const replies = new Set<string>();
  let lastWords = "";
  const lines = new Lines((line) => {
    // A line may be cut short, so only what stands at its start is read.
    const reply = line.match(/^\{"type":"assistant".*?"id":"([^"]+)"/)?.[1];
    if (reply) replies.add(reply);
    else if (line.startsWith('{"type":"result"')) lastWords = resultOf(line) ?? lastWords;
    else if (line.trim() && !line.startsWith("{")) lastWords = line;
    onActivity(replies.size);
  });
  const own = Object.fromEntries(Object.entries(env).filter(([name]) => !SESSION_VARIABLE.test(name)));
  const command = `exec ${words.map(shellQuote).join(" ")}`;
  const ending = await runProcess({ ...request, command, env: own }, (text) => lines.write(text));
  lines.end();
  return { ...ending, lastWords };
}

function resultOf(line: string): string | undefined {
  const quoted = line.match(/"result":("(?:[^"\\]|\\.)*")/)?.[1];
  return quoted && JSON.parse(quoted);
}
