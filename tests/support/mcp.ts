// Plays the client's part for Assay's tools: the PreToolUse hook, then the call over stdio.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";

export const TOOL_PREFIX = "mcp__plugin_assay_assay__";

/** Use with `await using`. `env` adds to the session's environment. */
export async function connect(box, { env = {} } = {}) {
  const child = spawn(join(box.plugin, "assay"), ["mcp"], { cwd: box.project, env: { ...box.env, ...env } });
  const closed = new Promise((resolve) => child.on("close", resolve));
  const waiting = new Map(), notifications = [];
  let lastId = 0;
  createInterface({ input: child.stdout }).on("line", (line) => {
    const message = JSON.parse(line);
    if (message.id === undefined) notifications.push(message);
    else waiting.get(message.id)(message);
  });
  const notify = (message) => child.stdin.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");
  const request = (method, params) =>
    new Promise((resolve) => (waiting.set(++lastId, resolve), notify({ id: lastId, method, params })));
  const clientInfo = { name: "test", version: "0" };
  await request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  notify({ method: "notifications/initialized" });

  /** The MCP call alone, without its hook. */
  async function send(name, input, toolUseId) {
    const _meta = { "claudecode/toolUseId": toolUseId, progressToken: lastId + 1 };
    const { result, error } = await request("tools/call", { name, arguments: input, _meta });
    return { text: error?.message ?? result.content[0].text, isError: Boolean(error ?? result.isError) };
  }

  return {
    request,
    notifications,
    send,
    cancelLast: () => notify({ method: "notifications/cancelled", params: { requestId: lastId } }),
    /** `approve` is the person's answer if the hook asks. Other options are fields of the hook payload. */
    async call(name, input = {}, { approve = true, ...fields } = {}) {
      const tool_use_id = crypto.randomUUID();
      const { verdict, reason } = await box.before(TOOL_PREFIX + name, input, { tool_use_id, ...fields });
      const stopped = verdict === "deny" || verdict === "ask" && !approve;
      return { verdict, reason, toolUseId: tool_use_id, ...stopped ? {} : await send(name, input, tool_use_id) };
    },
    async [Symbol.asyncDispose]() {
      child.kill();
      await closed;
    },
  };
}
