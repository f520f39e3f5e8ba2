import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { messageOf } from "../core/errors.ts";
import { VERSION } from "../core/self.ts";
import { callDaemon } from "../daemon/client.ts";
import type { Progress } from "../daemon/operation.ts";
import { TOOLS } from "../daemon/operations/index.ts";

/** `assay mcp`: passes each tool call to the daemon, with this session's environment. */
export function serveMcp(): void {
  serveStdio(() => {
    const server = new McpServer({ name: "assay", version: VERSION });
    for (const { name, description, input: inputSchema } of TOOLS.values()) {
      server.registerTool(name, { description, inputSchema }, async (input, { mcpReq }) => {
        const { progressToken, "claudecode/toolUseId": toolUseId = "" } = mcpReq._meta ?? {};
        let progress = 0;
        const onProgress = ({ message }: Progress) => {
          if (progressToken === undefined) return;
          mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress: ++progress, message } });
        };
        try {
          const request = { input, toolUseId: String(toolUseId), env: Deno.env.toObject() };
          const { text } = await callDaemon(name, request, { onProgress, signal: mcpReq.signal });
          return { content: [{ type: "text", text }] };
        } catch (error) {
          return { content: [{ type: "text", text: messageOf(error) }], isError: true };
        }
      });
    }
    return server;
  });
}
