import type { FactOf } from "../../../chain/facts.ts";
import { asksQuestion } from "../../../chain/questions.ts";
import { choicesFor, extension } from "../chains/choices.ts";
import type { ChainSummary } from "../chains/summary.ts";
import type { Source, Waiting } from "./source.ts";

const SHOWN_OF_A_REPLY = 500;

type Need = Pick<Waiting, "kind" | "text" | "actions" | "hint">;

/** The end of a reply with which the model stopped to ask something. */
function modelsQuestion({ chain }: ChainSummary): Need | undefined {
  const said = chain.history.findLast((fact): fact is FactOf<"said"> => fact.type === "said");
  if (chain.inTurn || !chain.hasLiveOwner || said?.by !== "model" || !asksQuestion(said.text)) return undefined;
  const text = said.text.length > SHOWN_OF_A_REPLY
    ? `…${said.text.slice(-SHOWN_OF_A_REPLY).toWellFormed()}`
    : said.text;
  return { kind: "Question", text, hint: "Answer in Claude Code" };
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
  const actions = choicesFor(chain, next), onlyWaivers = actions.every(({ action }) => action === "waive");
  const kind = next.wantsAnswer ? "Question" : onlyWaivers ? "Blocked" : "Approval";
  return { kind, text: next.question ?? next.detail, actions };
}

export const waitingChains: Source = async ({ chains }) =>
  (await chains).flatMap((summary) => {
    const { chain, project } = summary, need = needOf(summary);
    const about = { label: chain.plan.title, href: `/chains/${chain.id}` };
    return need ? [{ ...need, about, project, since: chain.lastFactAt }] : [];
  });
