import type { Payload } from "../claude/event.ts";
import { agentKindOf } from "../claude/names.ts";
import type { Reply } from "../claude/reply.ts";
import { digest } from "../core/digest.ts";
import { Refusal, UsageError } from "../core/errors.ts";
import { parseInput } from "../core/input.ts";
import { fitsQuestionBox, withPointer } from "../core/question.ts";
import { printable } from "../core/text.ts";
import { redact } from "../secrets/redact.ts";
import type { Caller, Operation, OperationContext, OperationRequest, Outcome } from "./operation.ts";
import type { Services } from "./services.ts";

const callDigest = ({ name }: Operation, input: unknown): string => digest(JSON.stringify([name, input]));

/** A warning describes the moment, such as who is busy. It may well change while the person reads. */
const questionDigest = (question: string): string => digest(question.replace(/\nWarning: .*/g, ""));

function checkCaller({ name, callers }: Operation, { agentId, agentType }: Caller): void {
  const role = !agentId ? "main" : agentKindOf(agentType) ? "seat" : "subagent";
  if (callers.includes(role)) return;
  throw new Refusal(
    callers.includes("seat")
      ? `Only a reviewer in a seat can call \`${name}\`. Call \`next\` to see which reviewers to spawn.`
      : `Only the main thread can call \`${name}\`. Say in your answer what you need from it.`,
  );
}

function asking(question: string, { inputTellsAll }: Operation, { tool_input }: Payload): Reply {
  if (fitsQuestionBox(question)) return { decision: { verdict: "ask", reason: question } };
  // No schema knows this field, so it is shown and then dropped.
  const updatedInput = inputTellsAll?.(question) ? undefined : { ...tool_input, assayAsks: printable(question) };
  return { decision: { verdict: "ask", reason: withPointer(question) }, updatedInput };
}

/** The hook's half of a call to one of Assay's tools: decide whether to ask the person, and leave a ticket. */
export async function announceCall(services: Services, operation: Operation, payload: Payload): Promise<Reply> {
  const { session_id: sessionId, agent_id: agentId, agent_type: agentType, cwd } = payload;
  const caller = { sessionId, agentId, agentType };
  try {
    checkCaller(operation, caller);
    const input = parseInput(operation.input, payload.tool_input ?? {}, `\`${operation.name}\``);
    const question = await operation.question?.(input, { services, cwd, caller });
    if (question && agentId) throw new Refusal("That takes the person's yes, which only the main thread can ask for.");
    const ticket = { call: callDigest(operation, input), question: question && questionDigest(question), caller, cwd };
    await services.tickets.issue(payload.tool_use_id ?? "", { ...ticket, shown: question && redact(question) });
    return question
      ? asking(question, operation, payload)
      : { decision: { verdict: "allow", reason: "Assay's own tool" } };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { decision: { verdict: "deny", reason: `Assay: ${error.message}` } };
  }
}

/** Runs what a person asked for, in the terminal or on the page. */
export async function performForPerson(
  operation: Operation,
  input: unknown,
  context: OperationContext,
): Promise<Outcome> {
  if (!operation.callers.includes("person")) throw new UsageError(`\`${operation.name}\` is not a command.`);
  return await operation.run(parseInput(operation.input, input, `\`${operation.name}\``), context);
}

/** Runs a person's command, or a model's call that matches its ticket. */
export async function performCall(
  operation: Operation,
  request: OperationRequest,
  common: Pick<OperationContext, "services" | "signal" | "progress">,
): Promise<Outcome> {
  if ("cwd" in request) {
    return await performForPerson(operation, request.input, {
      ...common,
      cwd: request.cwd,
      env: request.env,
      channel: "terminal",
    });
  }
  const input = parseInput(operation.input, request.input, `\`${operation.name}\``);
  const ticket = await common.services.tickets.redeem(request.toolUseId);
  if (ticket?.call !== callDigest(operation, input)) {
    throw new Refusal(
      `Assay's hook did not see this \`${operation.name}\` call, so nothing was done. Call it again. ` +
        "If this repeats, hooks are switched off or another hook rewrites the input: tell the user.",
    );
  }
  const context = { ...common, cwd: ticket.cwd, caller: ticket.caller, env: request.env, channel: "prompt" as const };
  const question = await operation.question?.(input, context);
  if ((question && questionDigest(question)) !== ticket.question) {
    throw new Refusal(`Things changed while the person was being asked. Call \`${operation.name}\` again.`);
  }
  return await operation.run(input, context);
}
