// A scratch home with a git project and the built plugin, reached only through dist/assay and its shim.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const REPO = fileURLToPath(new URL("../..", import.meta.url));
export const ASSAY = Deno.env.get("ASSAY_BIN") || join(REPO, "dist/assay");

/** Left alone, gh and glab call their makers' hosts. */
export const NO_UPDATE_CHECKS = {
  GH_NO_UPDATE_NOTIFIER: "1",
  GH_TELEMETRY: "false",
  GLAB_CHECK_UPDATE: "false",
  GLAB_SEND_TELEMETRY: "false",
};

/** Writes { path: text | json }. Text that starts with "#!" becomes executable. */
export function writeFiles(root, files) {
  for (const [name, body] of Object.entries(files)) {
    const path = join(root, name), text = typeof body === "string" ? body : JSON.stringify(body, null, 2) + "\n";
    mkdirSync(dirname(path), { recursive: true });
    // Tests are threads of one process. A file that it has open for writing while another test forks cannot be run.
    if (text.startsWith("#!")) execFileSync("sh", ["-c", 'cat >"$0" && chmod 755 "$0"', path], { input: text });
    else writeFileSync(path, text);
  }
}

export async function run(command, args, { input, ...options } = {}) {
  const child = new Deno.Command(command, {
    args,
    clearEnv: true,
    stdin: input === undefined ? "null" : "piped",
    stdout: "piped",
    stderr: "piped",
    ...options,
  }).spawn();
  const fed = input !== undefined && new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
  const [{ code, stdout, stderr }] = await Promise.all([child.output(), fed]);
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

/**
 * Use with `await using`. `files` become the project's first commit, on main.
 * `parent` moves the home out of the temporary folder, which the guards treat as scratch space.
 */
export async function sandbox({ files = { "README.md": "# Project\n" }, parent = "/tmp", env: extra = {} } = {}) {
  mkdirSync(parent, { recursive: true });
  const home = realpathSync(mkdtempSync(join(parent, "assay-test-")));
  const project = join(home, "project"), plugin = join(home, "plugin"), state = join(home, ".assay");
  const env = { PATH: Deno.env.get("PATH"), HOME: home, NO_COLOR: "1", ...NO_UPDATE_CHECKS, ...extra };
  writeFiles(home, {
    ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n",
  });
  mkdirSync(project);

  const box = {
    home,
    project,
    plugin,
    state,
    env,
    write: (more, root = project) => writeFiles(root, more),
    gitIn: (cwd, ...args) => execFileSync("git", args, { cwd, env, encoding: "utf8", stdio: "pipe" }).trimEnd(),
    git: (...args) => box.gitIn(project, ...args),
    commit(message = "Change") {
      box.git("add", "-A");
      box.git("commit", "-q", "--allow-empty", "-m", message);
    },
    assay: (args, options = {}) => run(ASSAY, args, { cwd: project, ...options, env: { ...env, ...options.env } }),
    async json(args, options) {
      const { stdout, stderr } = await box.assay([...args, "--json"], options);
      if (!stdout) throw new Error(`assay ${args.join(" ")}: ${stderr}`);
      return JSON.parse(stdout);
    },
    /** Sends one event through the shim, and returns its reply taken apart. */
    async hook(event, fields = {}, hookEnv = {}) {
      const payload = { session_id: "session-1", cwd: project, hook_event_name: event, ...fields };
      const { code, stdout, stderr } = await run(join(plugin, "hooks/shim.sh"), [event], {
        cwd: home,
        env: { ...env, CLAUDE_PLUGIN_ROOT: plugin, CLAUDE_PROJECT_DIR: project, ...hookEnv },
        input: JSON.stringify(payload),
      });
      if (code !== 0 || stderr) throw new Error(`the shim exited ${code}: ${stderr}`);
      const output = stdout ? JSON.parse(stdout) : {}, specific = output.hookSpecificOutput ?? {};
      return {
        stdout,
        verdict: specific.permissionDecision ?? output.decision,
        reason: specific.permissionDecisionReason ?? output.reason,
        updatedInput: specific.updatedInput,
        context: specific.additionalContext,
        notice: output.systemMessage,
      };
    },
    /** Asks the PreToolUse hook about a call. Nothing is run. */
    before: (tool_name, tool_input, fields = {}, hookEnv = {}) =>
      box.hook("PreToolUse", { tool_name, tool_input, tool_use_id: crypto.randomUUID(), ...fields }, hookEnv),
    async [Symbol.asyncDispose]() {
      await box.assay(["stop"], { cwd: home });
      rmSync(home, { recursive: true, force: true, maxRetries: 3 });
    },
  };
  box.git("init", "-q");
  box.write(files);
  box.commit("Start");
  const installed = await box.assay(["install", "--dir", plugin]);
  if (installed.code !== 0) throw new Error(`assay install failed: ${installed.stderr}`);
  return box;
}
