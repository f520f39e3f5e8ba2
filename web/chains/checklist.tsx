import type { FC } from "hono/jsx";
import { criterionId } from "../../src/chain/obligations/criteria.ts";
import type { Obligation } from "../../src/chain/obligations/obligation.ts";
import { someOf } from "../../src/core/text.ts";
import { choicesFor, isDecidable } from "../../src/daemon/page/chains/choices.ts";
import type { ChainSummary } from "../../src/daemon/page/chains/summary.ts";
import { Buttons, Mark, Notice, Prose, Section, type Tone } from "../parts.tsx";

const NAMES = new Map([
  ["change", "There is a change"],
  ["test-changes", "The tests are no weaker"],
  ["suite", "The suite passes"],
  ["review", "Independent review"],
  ["findings", "No critical finding stands"],
  ["self-review", "Self-review"],
  ["tdd", "A failing test came first"],
  ["qa", "QA"],
  ["ci", "CI"],
  ["ci-setup", "CI's setup"],
  ["ci-budget", "One more fix for CI"],
]);

/** An obligation of any flow, in a person's words where there are some. */
export function nameOf(id: string, { criteria }: { criteria: { text: string }[] }): string {
  const number = criteria.findIndex((_, at) => id === `${criterionId(at)}-can-fail`) + 1;
  if (number) return `The check of criterion ${number} can fail`;
  return criteria.find((_, at) => id === criterionId(at))?.text ?? NAMES.get(id) ??
    id.replaceAll("-", " ").replace(/^./, (first) => first.toUpperCase());
}

function lookOf({ chain, standing }: ChainSummary, obligation: Obligation, isStale: boolean): [Tone, string] {
  const { id, status, step, advisory } = obligation, isNext = standing.next?.id === id;
  if (status !== "unmet") return status === "met" ? ["good", "Met"] : ["warn", "Waived"];
  if (!isDecidable(chain)) return [chain.ended?.how === "finished" ? "bad" : "plain", "Not met"];
  if (step?.by === "person" && isNext) return ["warn", "Waits for you"];
  if (step?.by === "model" && (step.log !== undefined || id === "findings")) {
    return ["bad", advisory ? "Failed, advisory" : "Failed"];
  }
  if (step?.by === "reviewers") return ["busy", "Under way"];
  return isStale ? ["busy", "Stale"] : ["plain", isNext ? "Next" : "To do"];
}

const Item: FC<{ summary: ChainSummary; obligation: Obligation; stale?: string }> = (
  { summary, obligation, stale },
) => {
  const { chain } = summary, { id, detail, question, step } = obligation;
  const [tone, word] = lookOf(summary, obligation, !!stale), name = nameOf(id, chain.plan);
  const log = step && step.by !== "daemon" && step.log;
  const waiver = obligation.status === "waived" &&
    chain.decisions.findLast(({ decision }) => decision.action === "waive" && decision.target === id);
  return (
    <li id={`obligation-${id}`}>
      <Mark tone={tone} />
      <div class="body">
        <p>
          <strong>
            <Prose text={name} />
          </strong>{" "}
          <span class={`word ${tone}`}>{word}</span>{" "}
          {name.toLowerCase().replaceAll(" ", "-") !== id && <span class="id">{id}</span>}
        </p>
        {word !== "Stale" && (
          <p class="quiet lines">
            <Prose text={question ?? detail} />
          </p>
        )}
        {stale && (
          <p class="quiet">
            Before the last edit: <Prose text={stale} />
          </p>
        )}
        {waiver && <p class="quiet">Waived at the {waiver.channel}: {waiver.reason}</p>}
        {log && (
          <details>
            <summary>End of the log</summary>
            <pre class="log" tabindex={0}>{log}</pre>
          </details>
        )}
      </div>
      <Buttons links={choicesFor(summary, obligation)} about={id} />
    </li>
  );
};

export const Checklist: FC<{ summary: ChainSummary; stale: Map<string, string> }> = ({ summary, stale }) => {
  const { obligations, situation, bystanders } = summary.standing, sensitive = situation.inspection?.sensitive ?? [];
  const met = obligations.filter(({ status }) => status === "met").length;
  return (
    <Section
      title="Obligations"
      aside={
        <span class="quiet">
          {met} of {obligations.length} met on tree <code>{situation.tree.slice(0, 8)}</code>
        </span>
      }
    >
      {sensitive.length > 0 && <Notice text={`Sensitive files, for you to look at: ${someOf(sensitive, 10)}`} />}
      <ul class="rows checklist">
        {obligations.map((obligation) => (
          <Item summary={summary} obligation={obligation} stale={stale.get(obligation.id)} />
        ))}
      </ul>
      {bystanders.length > 0 && <p class="footnote">Untracked, and not part of the change: {someOf(bystanders)}</p>}
    </Section>
  );
};
