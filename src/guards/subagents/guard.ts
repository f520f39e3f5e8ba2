import { nameWords } from "../tool-names.ts";
import type { Guard, ToolCall } from "../guard.ts";

/** The client's own ways to run something, besides Bash. */
const RUNNERS = new Set(["PowerShell", "Monitor", "REPL", "Tmux"]);

const RUNS = "exec|execute|run|start|spawn|launch|eval|invoke|send|interact";
const RUNNABLE =
  "commands?|cmd|shell|bash|zsh|powershell|terminal|process|script|code|python|node|applescript|cell|keys";
const RUNS_CODE = new RegExp(`\\b(${RUNS}) (\\w+ ){0,2}(${RUNNABLE})\\b(?! (review|scan\\w*|search|analysis))`);
const IS_A_SHELL = /^(bash|sh|zsh|shell|powershell|terminal|repl|python|osascript)$|\b(exec|repl)\b/;
const SHELL_WORDS = /\b(run|execute|shell|bash|terminal|ssh|tmux|iterm|commands?)\b/;
const READS = /^(get|list|read|search|find|describe|explain|check)\b/;

function runsCommands({ tool, input }: ToolCall): boolean {
  if (RUNNERS.has(tool)) return true;
  if (!tool.startsWith("mcp__")) return false;
  const { server, action } = nameWords(tool);
  if (READS.test(action)) return false;
  if (RUNS_CODE.test(action) || IS_A_SHELL.test(action) && !/\b(sql|query)\b/.test(action)) return true;
  return (input.command ?? input.cmd) !== undefined && SHELL_WORDS.test(`${server} ${action}`);
}

/** Other people's subagents keep their tools, except those that would run commands out of the guards' sight. */
export const subagentsGuard: Guard = {
  name: "subagents",
  switch: "guards.subagents",
  check(call, _effects, { agent, config }) {
    if (!agent || call.tool !== "Bash" && !runsCommands(call)) return undefined;
    if (!config.subagentShell) {
      const reason = `Subagents may not use ${call.tool} here, since Assay's config sets subagentShell to false. ` +
        "Say in your answer which command the main thread should run.";
      return { verdict: "deny", reason };
    }
    if (call.tool === "Bash") return undefined;
    return { verdict: "deny", reason: `A subagent may run commands only through Bash, not ${call.tool}. Use Bash.` };
  },
};
