// A scripted stand-in for the Messages API, on loopback.
//
// A turn is text, a `call()`, or an array of those. A script is either
//   - an array of turns, where a turn may be a function of what the model has just heard, or
//   - a generator function: `const heard = yield turn` gives the tool results, holds and reminders that came back.
// A script that has run out answers "Done.". Yielding DIE makes the API refuse that thread from then on.
import { TOOL_PREFIX } from "./mcp.ts";

export const call = (name, input = {}) => ({ type: "tool_use", name, input });
export const assayCall = (name, input) => call(TOOL_PREFIX + name, input);
export const DIE = Symbol("an API error");

function textOf(content) {
  return typeof content === "string" ? content : content.map((b) => b.text ?? textOf(b.content ?? "")).join("\n");
}

async function* play(script, heard) {
  if (typeof script === "function") return yield* script(heard);
  for (const turn of script) heard = yield typeof turn === "function" ? await turn(heard) : turn;
}

/** Makes a script answer one request after another. */
function player(script) {
  let turns, last;
  // The client tries a refused request again, so death has to last.
  return async (heard) =>
    last === DIE ? DIE : last = (await (turns ??= play(script, heard)).next(heard)).value ?? "Done.";
}

function reply(request, turn) {
  if (turn === DIE) {
    return Response.json({ type: "error", error: { type: "invalid_request_error", message: "Scripted failure" } }, {
      status: 400,
    });
  }
  const id = (prefix) => `${prefix}_${crypto.randomUUID().replaceAll("-", "").slice(0, 24)}`;
  const content = [turn].flat().map((b) =>
    typeof b === "string" ? { type: "text", text: b } : { id: id("toolu"), ...b }
  );
  const stop_reason = content.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn";
  const usage = { input_tokens: 100, output_tokens: 10 };
  const message = { id: id("msg"), type: "message", role: "assistant", model: request.model, usage };
  if (!request.stream) return Response.json({ ...message, content, stop_reason });

  const blocks = content.flatMap(({ text, input, ...block }, index) => [
    { type: "content_block_start", index, content_block: { ...block, ...input ? { input: {} } : { text: "" } } },
    {
      type: "content_block_delta",
      index,
      delta: input ? { type: "input_json_delta", partial_json: JSON.stringify(input) } : { type: "text_delta", text },
    },
    { type: "content_block_stop", index },
  ]);
  const events = [
    { type: "message_start", message: { ...message, content: [], stop_reason: null } },
    ...blocks,
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ];
  const body = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
}

/** A reviewer who finds nothing. */
export const cleanReview = () => [assayCall("report", { findings: [] }), "No findings."];

/**
 * `reviewer({seat, brief})` gives the script of each subagent on the review panel, `persona({seat, brief})` that of each
 * in a flow's own seat, and `agent(prompt)` that of any other. `requests` lists what the model was sent:
 * `{thread, seat, first, heard, turn, body}`, where `thread` is one of those three, "main" or "side" (titles and summaries).
 */
export function serveModel({ reviewer = cleanReview, persona = () => [], agent = () => [], onTurn = () => {} } = {}) {
  const requests = [], faults = [], subagents = new Map();
  let main = player([]);

  function threadOf({ tools, messages }, agentId, heard) {
    if (!tools?.length || /create a detailed summary|\[SUGGESTION MODE/.test(heard)) {
      return { thread: "side", answer: () => "<summary>Work is under way.</summary>" };
    }
    if (!agentId) return { thread: "main", answer: main };
    if (!subagents.has(agentId)) {
      const prompt = textOf(messages), [brief, kind, name] = prompt.match(/^# Assay (review|seat): (.+)[^]*/m) ?? [];
      const thread = { review: "reviewer", seat: "persona" }[kind] ?? "agent";
      const seat = thread === "reviewer" ? name.split(" ")[0] : name;
      const answer = player(seat ? { reviewer, persona }[thread]({ seat, brief }) : agent(prompt));
      subagents.set(agentId, { thread, seat, answer });
    }
    return subagents.get(agentId);
  }

  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname } = new URL(request.url);
    if (pathname === "/v1/messages/count_tokens") return Response.json({ input_tokens: 100 });
    if (pathname !== "/v1/messages") return new Response(null, { status: 404 });
    const body = await request.json(), { messages } = body;
    const spoken = messages.findLastIndex(({ role }) => role === "assistant");
    const heard = textOf(messages.slice(spoken + 1));
    const { answer, ...who } = threadOf(body, request.headers.get("x-claude-code-agent-id"), heard);
    const entry = { ...who, first: spoken < 0, heard, body };
    requests.push(entry);
    // A failed assertion in a script has to fail the test, not the request.
    entry.turn = await Promise.try(answer, heard).catch((error) => (faults.push(error), "The script failed."));
    onTurn(entry);
    return reply(body, entry.turn);
  });
  return {
    url: `http://127.0.0.1:${server.addr.port}`,
    requests,
    /** Gives the main thread its next script. */
    follow: (script) => void (main = player(script)),
    throwFaults() {
      if (faults.length) throw faults[0];
    },
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}
