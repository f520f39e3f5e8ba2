import { parseHookMessage } from "../claude/event.ts";
import { TOOL_PREFIX } from "../claude/names.ts";
import { mergeReplies, renderReply, type Reply } from "../claude/reply.ts";
import { digest } from "../core/digest.ts";
import { assayHome } from "../core/paths.ts";
import { liveAddress } from "./address.ts";
import { endIfHung } from "./hang.ts";
import { printAnswer, relayHook } from "./hook-relay.ts";

/** `assay hook`. With `--stuck` the daemon has been tried already: in silence, or with the cause that follows. */
export async function runHookFallback(stuck: boolean, cause: string | undefined = Deno.args[2]): Promise<void> {
  if (!stuck) return await relayHook();
  const message = await new Response(Deno.stdin.readable).text(), home = assayHome();
  printAnswer(await answerHere(home, message, cause ?? await dealWithSilence(home)));
}

/** Left alone, a hung daemon would cost every call the whole deadline. The shim waits twice that long for this. */
async function dealWithSilence(home: string): Promise<string> {
  const address = liveAddress(home), patienceMs = (Number(Deno.env.get("ASSAY_HOOK_DEADLINE")) || 10) * 400;
  return address && await endIfHung(home, address, patienceMs)
    ? "The daemon was not answering, and was ended. The next call starts another."
    : "The daemon is not answering; `assay stop` resets it.";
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
