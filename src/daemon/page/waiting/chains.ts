import type { FactOf } from "../../../chain/facts.ts";
import { callDecide, type Obligation } from "../../../chain/obligations/obligation.ts";
import { asksQuestion } from "../../../chain/questions.ts";
import { choicesFor, extension } from "../chains/choices.ts";
import type { ChainSummary } from "../chains/summary.ts";
import type { Source, Waiting } from "./source.ts";

const SHOWN_OF_A_REPLY = 500;

export type Need = Pick<Waiting, "kind" | "text" | "actions" | "hint">;

/** The end of a reply with which the model stopped to ask something. */
function modelsQuestion({ chain }: ChainSummary): Need | undefined {
  const said = chain.history.findLast((fact): fact is FactOf<"said"> => fact.type === "said");
  if (chain.inTurn || !chain.hasLiveOwner || said?.by !== "model" || !asksQuestion(said.text)) return undefined;
  const text = said.text.length > SHOWN_OF_A_REPLY
    ? `…${said.text.slice(-SHOWN_OF_A_REPLY).toWellFormed()}`
    : said.text;
  return { kind: "Question", text, hint: "Answer in Claude Code" };
}

/** An obligation that waits for a person, with what they can do about it on the page. */
function decisionOn(summary: ChainSummary, obligation: Obligation): Need {
  const { question, detail, wantsAnswer } = obligation, actions = choicesFor(summary, obligation);
  if (actions.every(({ grave }) => grave)) {
    return { kind: "Blocked", text: detail, actions, hint: "Once it is cleared up, tell the session to go on" };
  }
  return { kind: wantsAnswer ? "Question" : "Approval", text: question ?? detail, actions };
}

/** What a chain needs from a person, if anything. */
export function needOf(summary: ChainSummary): Need | undefined {
  const { chain, standing, parked } = summary, { next } = standing;
  if (parked || chain.paused) return undefined;
  if (chain.ended?.how === "out-of-rounds") {
    const text = "The review rounds are used up, and a critical finding stands.";
    return { kind: "Blocked", text, actions: [extension(chain)] };
  }
  if (!next) return undefined;
  if (next.step.by !== "person") return modelsQuestion(summary);
  // A plan's approval and the pause between two steps are routine, and only the session can take that yes.
  if (next.id === "approval" || next.step.rests && next.id.startsWith("step-")) {
    return { kind: "Approval", text: next.detail, hint: "Answer in Claude Code" };
  }
  // The way on may be a yes to another obligation, as one more fix is for a failed CI.
  const { text } = next.step,
    remedy = standing.obligations.find(({ id, status, question }) =>
      status === "unmet" && question && text.includes(callDecide("confirm", id))
    );
  return decisionOn(summary, remedy ?? next);
}

export const waitingChains: Source = async ({ chains }) =>
  (await chains).flatMap((summary) => {
    const { chain, project } = summary, need = needOf(summary);
    const about = { label: chain.plan.title, href: `/chains/${chain.id}` };
    return need ? [{ ...need, about, project, since: chain.lastFactAt }] : [];
  });
