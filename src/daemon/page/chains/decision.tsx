import type { Context } from "hono";
import { Question } from "../../../../web/question.tsx";
import { type DecisionInput, decisionSchema } from "../../../chain/decisions.ts";
import { Refusal } from "../../../core/errors.ts";
import { parseInput } from "../../../core/input.ts";
import { performForPerson } from "../../calls.ts";
import { decide, prepareDecision } from "../../operations/chain/decide.ts";
import { chainNamed } from "../../operations/chain/find.ts";
import { respond } from "../respond.tsx";
import { operationContext, type PageEnv } from "../visit.ts";
import { isGrave } from "./choices.ts";

const VERBS: Partial<Record<DecisionInput["action"], string>> = {
  waive: "Waive",
  accept: "Accept",
  confirm: "Confirm",
  approve: "Let it run",
  extend: "Grant",
  pause: "Pause",
  abandon: "Abandon",
};

async function callOf(c: Context<PageEnv>, reason: string, seen?: string) {
  const chain = await chainNamed(c.var.visit, c.req.param("id")!), { action, target, repository } = c.req.query();
  const input = parseInput(decisionSchema, { action, target, reason, repository: repository === "yes" }, "a decision");
  return { input, context: { ...operationContext(c, chain.place.root), picked: { chain: chain.id, seen } } };
}

/** Puts the daemon's own question, as the approval box would. `again` holds what was typed and why it was refused. */
export async function askDecision(c: Context<PageEnv>, again?: { reason: string; problem: string }): Promise<Response> {
  const { input, context } = await callOf(c, "…"),
    { chain, standing, question, seen } = await prepareDecision(input, context);
  const asked = input.action === "confirm"
    ? standing.obligations.find(({ id }) => id === (input.target?.toLowerCase() ?? standing.next?.id))
    : undefined;
  const verb = asked?.wantsAnswer ? "Answer" : VERBS[input.action] ?? "Yes";
  return respond(
    c,
    `${verb}: ${chain.plan.title}`,
    <Question
      back={{ label: chain.plan.title, href: `/chains/${chain.id}` }}
      question={asked?.question ?? question}
      verb={verb}
      grave={isGrave(input.action)}
      field={asked?.wantsAnswer ? "answer" : "reason"}
      seen={seen}
      {...again}
    >
      {input.action !== "pause" && input.action !== "abandon" && (
        <p class="quiet">This does not wake the session. Afterwards, tell it to go on.</p>
      )}
    </Question>,
    { still: true, status: again ? 409 : 200 },
  );
}

/** One at a time, so that of two copies of a form the second finds the chain changed. */
let deciding: Promise<unknown> = Promise.resolve();

export async function takeDecision(c: Context<PageEnv>): Promise<Response> {
  const form = await c.req.parseBody(), reason = String(form.reason ?? "").replaceAll("\r\n", "\n");
  try {
    const { input, context } = await callOf(c, reason, String(form.seen));
    const perform = () => performForPerson(decide, input, context);
    await (deciding = deciding.then(perform, perform));
    return c.redirect(`/chains/${context.picked.chain}`, 303);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return await askDecision(c, { reason, problem: error.message });
  }
}
