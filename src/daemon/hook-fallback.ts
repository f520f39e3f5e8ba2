import { parseHookMessage } from "../claude/event.ts";
import { TOOL_PREFIX } from "../claude/names.ts";
import { mergeReplies, renderReply, type Reply } from "../claude/reply.ts";
import { digest } from "../core/digest.ts";
import { messageOf } from "../core/errors.ts";
import { assayHome } from "../core/paths.ts";
import { post } from "./http.ts";
import { ensureDaemon } from "./launch.ts";

const ANSWER_TIMEOUT_MS = 8000;

/** `assay hook`: what the shim runs when the daemon gave no answer. `stuck` means that it already waited for one. */
export async function runHookFallback(stuck: boolean): Promise<void> {
  const message = await new Response(Deno.stdin.readable).text();
  const home = assayHome();
  const output = stuck
    ? await answerHere(home, message, "The daemon is not answering; `assay stop` resets it.")
    : await askDaemon(home, message).catch((error) => answerHere(home, message, messageOf(error)));
  console.log(`${output}\nanswered`);
}

async function askDaemon(home: string, message: string): Promise<string> {
  const response = await post(await ensureDaemon(home), "/hook", message, AbortSignal.timeout(ANSWER_TIMEOUT_MS));
  if (!response.ok) throw new Error(`The daemon failed: ${await response.text()}`);
  return await response.text();
}

async function answerHere(home: string, message: string, cause: string): Promise<string> {
  const event = parseHookMessage(message);
  const { hook_event_name: name, session_id: session, tool_name: tool } = event.payload;
  const notice = `Assay is guarding without its daemon, so no chain is checked. ${cause}`;
  let reply: Reply | undefined = isFirstNotice(home + session + cause) || name === "Stop" ? { notice } : undefined;
  if (name === "PreToolUse" && tool?.startsWith(TOOL_PREFIX)) {
    reply = mergeReplies(reply, { decision: { verdict: "deny", reason: `Assay's tools need its daemon. ${cause}` } });
  }
  const { guardWithoutDaemon } = await import("./guarding.ts");
  return renderReply(name, mergeReplies(reply, await guardWithoutDaemon(home, event)));
}

/** The state folder may be the very thing that is broken, so the marker lives in the temporary folder. */
function isFirstNotice(occasion: string): boolean {
  const marker = `${Deno.env.get("TMPDIR") || "/tmp"}/assay-notice-${digest(occasion).slice(0, 16)}`;
  try {
    Deno.writeTextFileSync(marker, "", { createNew: true });
    return true;
  } catch (error) {
    return !(error instanceof Deno.errors.AlreadyExists);
  }
}
