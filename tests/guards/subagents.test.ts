import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { sandbox } from "../support/sandbox.ts";
import { expectVerdicts } from "./fixture.ts";

const REVIEWER = { agent_id: "a1", agent_type: "assay:reviewer" };
const OTHER = { agent_id: "a2", agent_type: "general-purpose" };

Deno.test("a reviewer only reads, and only in its worktree, even with every guard off", async () => {
  await using box = await sandbox();
  await box.assay(["off"]);
  symlinkSync(join(box.home, ".gitconfig"), join(box.project, "link"));
  await expectVerdicts(box, "deny reviewer", [
    "ls",
    ["Write", { file_path: join(box.project, "a.txt"), content: "a" }],
    ["Agent", { subagent_type: "general-purpose", prompt: "Fix it" }],
    ["WebFetch", { url: "https://example.com" }],
    ["mcp__github__get_issue", {}],
    ["mcp__plugin_assay_assay__next", {}],
    ["Read", { file_path: join(box.home, ".gitconfig") }],
    ["Read", { file_path: join(box.project, "link") }],
    ["Grep", { pattern: "a", path: ".." }],
    ["Glob", { pattern: "../*" }],
    ["Glob", { pattern: "*", path: box.home }],
  ], REVIEWER);
  await expectVerdicts(box, "pass", [
    ["Read", { file_path: join(box.project, "README.md") }],
    ["Read", { file_path: join(box.home, ".claude/projects/p/session-1/tool-results/long.txt") }],
    ["Grep", { pattern: "Project" }],
    ["Glob", { pattern: "**/*.md" }],
    ["SubagentHandback", { message: "Done" }],
  ], REVIEWER);
});

Deno.test("other subagents keep their tools, but run commands only where the guards can read them", async () => {
  await using box = await sandbox();
  const runners = [
    ["PowerShell", { command: "dir" }],
    ["Monitor", { command: "tail -f log" }],
    ["mcp__ide__executeCode", { code: "1" }],
    ["mcp__desktop-commander__start_process", { command: "ls" }],
    ["mcp__shell__run", { command: "ls" }],
    ["mcp__jetbrains__execute_terminal_command", { command: "ls" }],
    ["mcp__docker__exec", { container: "db" }],
    ["mcp__tmux__send-keys", { keys: "ls" }],
    ["mcp__tools__bash", { script: "ls" }],
  ];
  await expectVerdicts(box, "deny subagents", runners, OTHER);
  await expectVerdicts(box, "pass", runners);
  await expectVerdicts(box, "pass", runners, { agent_type: "main-thread-persona" });
  await expectVerdicts(box, "pass", [
    "npm test",
    ["Grep", { pattern: "a", path: box.project }],
    ["Glob", { pattern: "**/*" }],
    ["Write", { file_path: join(box.project, "a.txt"), content: "a" }],
    ["Read", { file_path: join(box.home, ".gitconfig") }],
    ["mcp__postgres__execute_sql", { sql: "select 1" }],
    ["mcp__github__search_code", { query: "exec" }],
    ["mcp__github__run_workflow", { workflow_id: "ci" }],
    ["mcp__github__get_workflow_run_logs", {}],
    ["mcp__memory__memory", { command: "view" }],
    ["mcp__sonar__run_code_analysis", {}],
    ["mcp__playwright__browser_press_key", { key: "Enter" }],
  ], OTHER);
  await expectVerdicts(box, "deny own-state", ["cat ~/.assay/run/address"], OTHER);

  box.write({ ".assay/config.json": { subagentShell: false } });
  await expectVerdicts(box, "deny subagents", ["ls"], OTHER);
  await expectVerdicts(box, "pass", ["ls"]);
});
