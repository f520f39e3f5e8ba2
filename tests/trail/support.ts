// Writes transcripts and registry entries as Claude Code does.
import { spawn } from "node:child_process";
import { appendFileSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { processStart } from "../../src/core/process.ts";
import { writeFiles } from "../support/sandbox.ts";

export const DAY = 86_400_000;

/** Each call appends rows to the file, a second apart, and returns the transcript. */
export function transcript(box, options = {}) {
  const { id = crypto.randomUUID(), cwd = box.project, branch = "main", configDir = join(box.home, ".claude") } =
    options;
  const folder = join(configDir, "projects", cwd.replace(/[^a-z0-9]/gi, "-"));
  const path = join(folder, options.agent ? `${id}/subagents/agent-${options.agent}.jsonl` : `${id}.jsonl`);
  const { write = (text) => appendFileSync(path, text) } = options;
  let at = options.at ?? Date.now() - 3_600_000, parentUuid = null;
  mkdirSync(dirname(path), { recursive: true });

  const turn = (fields, more) => {
    const uuid = crypto.randomUUID(), timestamp = new Date(at += 1000).toISOString();
    const common = { uuid, timestamp, userType: "external", entrypoint: "cli", cwd, sessionId: id, gitBranch: branch };
    self.row({ parentUuid, isSidechain: Boolean(options.agent), ...fields, ...common, ...more });
    parentUuid = uuid;
    return self;
  };
  const assistant = (content, { messageId = crypto.randomUUID(), model = "claude-opus-5-6", ...more } = {}) => {
    const usage = {
      input_tokens: 100,
      cache_creation_input_tokens: 0,
      cache_read_input_tokens: 1000,
      output_tokens: 10,
    };
    const stop_reason = content[0].type === "tool_use" ? "tool_use" : "end_turn";
    const message = { id: messageId, type: "message", role: "assistant", model, usage, content, stop_reason };
    return turn({ message, type: "assistant" }, more);
  };
  const self = {
    id,
    path,
    raw: (text) => (write(text), self),
    row: (row) => self.raw(`${JSON.stringify(row)}\n`),
    prompt: (content, more) =>
      turn({ promptId: crypto.randomUUID(), type: "user", message: { role: "user", content } }, more),
    reply: (text, more) => assistant([{ type: "text", text }], more),
    attachment: (attachment) => turn({ attachment, type: "attachment" }),
    tool(name, input, content = "ok", failed = false) {
      const tool_use_id = `toolu_${crypto.randomUUID().slice(0, 24)}`;
      assistant([{ id: tool_use_id, type: "tool_use", name, input }]);
      return self.prompt([{ tool_use_id, type: "tool_result", content, is_error: failed }]);
    },
    title: (customTitle) => self.row({ type: "custom-title", customTitle, sessionId: id }),
    pullRequest: (prNumber) => self.row({ type: "pr-link", prNumber, prUrl: `https://example.com/pull/${prNumber}` }),
    limit: () =>
      self.reply("You've hit your session limit · resets 3pm", {
        model: "<synthetic>",
        error: "rate_limit",
        isApiErrorMessage: true,
        quotaLimits: { status: "rejected", resetsAt: Math.floor(at / 1000) + 7200 },
      }),
  };
  return self;
}

/** A process that stands in for a running client. Use with `await using`. */
export async function standIn() {
  const child = spawn("sleep", ["600"]), closed = new Promise((resolve) => child.on("close", resolve));
  const end = () => (child.kill(), closed);
  const procStart = await processStart(child.pid);
  return { pid: child.pid, procStart, env: { CLAUDE_PID: String(child.pid) }, end, [Symbol.asyncDispose]: end };
}

export function register(box, sessionId, { pid, procStart }, more = {}) {
  const entry = { pid, procStart, sessionId, cwd: box.project, startedAt: Date.now(), updatedAt: Date.now(), ...more };
  writeFiles(box.home, { [`.claude/sessions/${pid}.json`]: entry });
}

export const trail = (box, ...args) => box.json(["trail", ...args]);
export const text = async (box, ...args) => (await box.assay(["trail", ...args])).stdout;
export const ids = async (box, ...args) => (await trail(box, ...args)).sessions.map(({ id }) => id);

/** Every byte that Assay has stored. */
export function stored(box) {
  return readdirSync(box.state, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1")).join("");
}
