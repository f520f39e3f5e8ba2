import { chmodSync, copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import reply from "../../hooks/reply.sh" with { type: "text" };
import shim from "../../hooks/shim.sh" with { type: "text" };
import manifest from "../../plugin/.claude-plugin/plugin.json" with { type: "json" };
import { Refusal } from "../core/errors.ts";
import { executablePath, launcherFor, pluginTexts, VERSION } from "../core/self.ts";

/** The events that the shim reports, each with its tool matcher. Every one costs the user a process. */
const EVENTS: Record<string, string | undefined> = {
  SessionStart: undefined,
  SessionEnd: undefined,
  UserPromptSubmit: undefined,
  PreToolUse: undefined,
  PostToolUse: "^(Agent|Bash|PowerShell|Write|Edit|NotebookEdit|ExitPlanMode|mcp__.*)$",
  PostToolUseFailure: "^(Agent|Bash|PowerShell|mcp__.*)$",
  SubagentStart: undefined,
  SubagentStop: undefined,
  Stop: undefined,
  StopFailure: undefined,
  Notification: undefined,
  ConfigChange: undefined,
};

/** Longer than the shim's own deadlines, so that the shim always has the last word. */
const HOOK_TIMEOUT_SECONDS = 60;

function hooksFile(): unknown {
  const hooks = Object.entries(EVENTS).map(([event, matcher]) => {
    // With `args`, the client starts the shim directly instead of through a shell.
    const command = { command: "${CLAUDE_PLUGIN_ROOT}/hooks/shim.sh", args: [event] };
    return [event, [{ matcher, hooks: [{ type: "command", ...command, timeout: HOOK_TIMEOUT_SECONDS }] }]];
  });
  return { hooks: Object.fromEntries(hooks) };
}

function findBash(): string {
  const folders = [...(Deno.env.get("PATH") ?? "").split(":"), "/bin", "/usr/bin"];
  const bash = folders.map((folder) => join(folder, "bash")).find((path) => /^\/\S+$/.test(path) && existsSync(path));
  if (!bash) throw new Refusal("Assay's hooks need bash 3.2 or later, and none is on PATH. Install bash.");
  return bash;
}

/** Replaces a file in one step, since a running session may be reading it. */
function replaceFile(path: string, mode: number, write: (draft: string) => void): void {
  const draft = `${path}.${Deno.pid}.new`;
  mkdirSync(dirname(path), { recursive: true });
  write(draft);
  chmodSync(draft, mode);
  renameSync(draft, path);
}

export function copyExecutable(source: string, target: string): void {
  replaceFile(target, 0o755, (draft) => copyFileSync(source, draft));
}

/** Writes the whole plugin, with its own copy of this executable, which `deno` will run. */
export function writePlugin(folder: string, deno: string): void {
  const write = (name: string, text: string, mode = 0o644) =>
    replaceFile(join(folder, name), mode, (draft) => writeFileSync(draft, text));
  const writeJson = (name: string, value: unknown) => write(name, `${JSON.stringify(value, null, 2)}\n`);

  if (Deno.build.standalone) copyExecutable(executablePath(), join(folder, "assay"));
  else write("assay", readFileSync(executablePath(), "utf8").replace(/^.*\n.*\n/, () => launcherFor(deno)), 0o755);
  // Naming bash in full saves every hook call the start of `env`.
  write("hooks/shim.sh", shim.replace(/^.*/, () => `#!${findBash()} -p`), 0o755);
  write("hooks/reply.sh", reply);
  writeJson("hooks/hooks.json", hooksFile());
  writeJson(".claude-plugin/plugin.json", { ...manifest, version: VERSION });
  writeJson(".mcp.json", { mcpServers: { assay: { command: "${CLAUDE_PLUGIN_ROOT}/assay", args: ["mcp"] } } });
  for (const [name, text] of Object.entries(pluginTexts())) write(name, text);
}
