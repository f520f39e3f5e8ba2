import { join } from "node:path";

export interface Call {
  payload: Record<string, unknown>;
  /** What the reply must match. Without it, the daemon must say nothing. */
  expected?: RegExp;
  runsGit?: boolean;
}

const stopped = (verdict: string, guard: string) =>
  new RegExp(`"permissionDecision":"${verdict}".*Assay \\(${guard}\\)`);
const SOURCE = "export function step(value) {\n  return value + 1;\n}\n".repeat(40);

/** A session's hook events without end, in turns of about 50. The commands are only text for the guards. */
export function* traffic(number: number, cwd: string, ownsChain: boolean): Generator<Call> {
  const session_id = `session-${number}`, file_path = join(cwd, "app.txt");
  let calls = 0;
  const event = (hook_event_name: string, fields = {}) => ({ hook_event_name, session_id, cwd, ...fields });
  const before = (tool_name: string, tool_input: object) =>
    event("PreToolUse", { tool_name, tool_input, tool_use_id: `toolu_${number}_${++calls}` });
  function* passing(tool: string, input: object, tool_response = {}): Generator<Call> {
    const payload = before(tool, input);
    yield { payload };
    if (tool === "Read" || tool === "Grep") return;
    yield { payload: { ...payload, hook_event_name: "PostToolUse", tool_response, duration_ms: 20 } };
  }

  yield { payload: event("SessionStart", { source: "startup" }), expected: ownsChain ? /is open here/ : undefined };
  for (let turn = number;; turn++) {
    yield { payload: event("UserPromptSubmit", { prompt: `Please do task ${turn}` }), runsGit: ownsChain };
    for (let step = 0; step < 4; step++) {
      yield* passing("Read", { file_path });
      yield* passing("Grep", { pattern: `name${turn}`, path: cwd });
      yield* passing("Edit", { file_path, old_string: "two", new_string: `two ${turn}` });
      yield* passing("Bash", { command: `npm test -- --grep case${turn} 2>&1 | tail -n 20` }, { stdout: SOURCE });
      yield* passing("Bash", { command: `git diff --stat && rg -n "step${step}" src` }, { stdout: "" });
      yield* passing("Bash", { command: "ls -la src; cat package.json" }, { stdout: "" });
    }
    yield* passing("Write", { file_path: join(cwd, `src/module${turn}.js`), content: SOURCE }, { type: "create" });
    yield { payload: before("Bash", { command: "assay uninstall" }), expected: stopped("deny", "own-state") };
    if (turn % 20 === 0) {
      const payload = before("Bash", { command: "git reset --hard" });
      yield { payload, expected: stopped("ask", "lost-work"), runsGit: true };
    }
    yield { payload: event("Stop", { last_assistant_message: "Done.", background_tasks: [] }), runsGit: ownsChain };
  }
}
