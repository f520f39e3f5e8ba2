// Drives the real Claude Code client in a sandbox, against the scripted model of model.ts. It needs no account.
//
//   await using box = await sandbox();
//   await using claude = await session(box);
//   const turn = await claude.say("Add a file", [call("Write", { file_path, content }), "Added."]);
import { spawn } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { serveModel } from "./model.ts";
import { writeFiles } from "./sandbox.ts";
import { pinnedTool } from "./tools.ts";

export { assayCall, call, DIE } from "./model.ts";

const KEY = "made-up-key-for-the-scripted-model";
const PATIENCE_MS = 240_000;

/**
 * The client's whole environment, with a settings folder that is past the first-run questions.
 * Even `claude plugin` commands call the API, so each use needs a `model` to keep them on loopback.
 */
export function clientEnv(box, model) {
  const config = join(box.home, ".claude"), tmp = join(box.home, "tmp");
  mkdirSync(tmp, { recursive: true });
  if (!existsSync(join(config, ".claude.json"))) {
    writeFiles(config, {
      ".claude.json": {
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: [] },
        projects: { [box.project]: { hasTrustDialogAccepted: true } },
      },
    });
  }
  return {
    ...box.env,
    // Left to choose, the client takes zsh wherever that is installed.
    SHELL: "/bin/bash",
    CLAUDE_CONFIG_DIR: config,
    CLAUDE_CODE_TMPDIR: tmp,
    ANTHROPIC_API_KEY: KEY,
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
  };
}

/**
 * A headless session; use with `await using`, after the sandbox.
 * - `person({tool, input, reason})` answers each permission prompt; by default, yes. `null` means nobody to ask.
 * - `mode` is the permission mode. Bash is allowed outright, so under the default mode only hooks ask.
 * - `plugin: false` leaves out --plugin-dir. `args`, `env` and `cwd` go to the client.
 * - `reviewer`, `persona`, `agent` and `onTurn` go to `serveModel`.
 */
export async function session(box, options = {}) {
  const { person = () => true, mode = "acceptEdits", plugin = box.plugin, args = [], env, cwd = box.project } = options;
  const claude = await pinnedTool("claude"), model = serveModel(options);
  const child = spawn(claude, [
    ...["-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"],
    ...["--permission-mode", mode, "--settings", JSON.stringify({ permissions: { allow: ["Bash"] } })],
    ...person ? ["--permission-prompt-tool", "stdio"] : [],
    ...plugin ? ["--plugin-dir", plugin] : [],
    ...args,
  ], {
    cwd,
    env: {
      ...clientEnv(box, model),
      CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: "1",
      // The client takes this mode from root only in a sandbox.
      ...mode === "bypassPermissions" && { IS_SANDBOX: "1" },
      ...env,
    },
  });
  const events = [], questions = [];
  let stderr = "", idle = Promise.withResolvers();
  const write = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  const exited = new Promise((resolve) => child.on("close", resolve));
  child.stderr.on("data", (data) => stderr += data);
  child.stdin.on("error", () => {});

  createInterface({ input: child.stdout }).on("line", async (line) => {
    const event = JSON.parse(line);
    events.push(event);
    if (event.subtype === "session_state_changed" && event.state === "idle") idle.resolve();
    if (event.request?.subtype !== "can_use_tool") return;
    const { tool_name: tool, input, decision_reason: reason } = event.request;
    questions.push({ tool, input, reason });
    const response = await person({ tool, input, reason })
      ? { behavior: "allow", updatedInput: input }
      : { behavior: "deny", message: "The user said no." };
    write({ type: "control_response", response: { subtype: "success", request_id: event.request_id, response } });
  });

  return {
    events,
    /** Every prompt that the person was shown. */
    questions,
    requests: model.requests,
    get id() {
      return events.findLast((event) => event.session_id).session_id;
    },
    /**
     * Sends a prompt, and waits until the client and its background agents are idle.
     * Returns the last answer, all that the main thread heard, and the hooks' notices to the person.
     */
    async say(prompt, script = []) {
      const [firstEvent, firstRequest] = [events.length, model.requests.length];
      idle = Promise.withResolvers();
      const giveUp = (why) => idle.reject(new Error(`The client ${why} on "${prompt}". ${stderr}`));
      const timer = setTimeout(giveUp, PATIENCE_MS, "did not finish");
      exited.then((code) => giveUp(`exited with ${code}`));
      model.follow(script);
      write({ type: "user", message: { role: "user", content: prompt } });
      await idle.promise.finally(() => clearTimeout(timer));
      model.throwFaults();
      const fresh = events.slice(firstEvent);
      const main = model.requests.slice(firstRequest).filter(({ thread }) => thread === "main");
      return {
        answer: fresh.findLast(({ type }) => type === "result")?.result,
        heard: main.map(({ heard }) => heard).join("\n"),
        notices: fresh.filter(({ subtype }) => subtype === "informational").map(({ content }) => content).join("\n"),
      };
    },
    async [Symbol.asyncDispose]() {
      child.stdin.end();
      const timer = setTimeout(() => child.kill("SIGKILL"), 20_000);
      await exited;
      clearTimeout(timer);
      await model[Symbol.asyncDispose]();
    },
  };
}

/**
 * How much longer the plugin makes the request for each of three prompts.
 * With `toolSearch`, the client's default, a request names the plugin's tools and leaves their schemas out.
 */
export async function charactersAdded(box, { toolSearch = false } = {}) {
  const sizes = async (plugin) => {
    await using claude = await session(box, { plugin, env: { ENABLE_TOOL_SEARCH: String(toolSearch) } });
    for (const prompt of ["One", "Two", "Three"]) await claude.say(prompt, ["Fine."]);
    return claude.requests.filter(({ thread }) => thread === "main").map(({ body }) => JSON.stringify(body).length);
  };
  const bare = await sizes(false);
  return (await sizes(box.plugin)).map((size, index) => size - bare[index]);
}
