// Where a stepwise chain or a wargame stands: as data, in a few lines, and in full.
import { count, oneLine, sections, someOf } from "../../../core/text.ts";
import type { Chain } from "../../chain.ts";
import { isSupported } from "../../crew/citations.ts";
import type { Assessment } from "../../flow.ts";
import { criterionId } from "../../obligations/criteria.ts";
import { describeFinding } from "../../review/findings.ts";
import { attacksText } from "../wargame/red-team.ts";
import { critiqueOf } from "./critic.ts";
import { drafts, endingOf, paceOf, reworks, stepsOf, tasks, underWay } from "./facts.ts";
import { knowledgeText, researchOf } from "./research.ts";
import { listed, numbered, paragraphs, planText, taskText } from "./words.ts";

const GATES = ["task", "plan", "critic", "red-team", "approval"];

function progressOf(chain: Chain) {
  const drafted = drafts.last(chain);
  return (drafted ? stepsOf(drafted) : []).map((step, index) => {
    const ending = endingOf(chain, step), begun = underWay(chain).some(({ key }) => key === step.key);
    return {
      number: index + 1,
      title: step.title,
      covers: step.covers,
      status: ending ? ending.verdict ?? "skipped" : begun ? "under way" : "planned",
      needsPerson: step.needsPerson,
      changed: ending?.files ?? [],
      reworks: reworks.all(chain).filter(({ run }) => run.startsWith(step.key)).map(({ role, why }) => ({ role, why })),
      reports: ["implementer", "test writer", "verifier"].flatMap((role) => chain.crew.workOf(role))
        .filter(({ seat }) => seat.key.includes(step.key)).toSorted((one, other) => one.at - other.at)
        .map(({ seat: { role }, result }) => ({ role, result })),
    };
  });
}

/** Plain data. Its `task`, `research` and `plan` can start another chain. */
export function reportOf(chain: Chain, { state, obligations, next }: Assessment) {
  const drafted = drafts.last(chain), steps = progressOf(chain);
  return {
    chain: chain.id,
    flow: chain.plan.flow,
    title: drafted?.draft.title ?? chain.plan.title,
    state: chain.ended?.how === "finished" ? "finished" : state,
    pace: paceOf(chain),
    request: chain.started?.request ?? "",
    gates: obligations.filter(({ id }) => GATES.includes(id)).map(({ id, status }) => ({ id, status })),
    task: tasks.last(chain)?.task ?? null,
    research: researchOf(chain).map((known) => ({ ...known, area: known.area.name })),
    plan: drafted?.draft ?? null,
    critique: drafted && critiqueOf(chain, drafted) || null,
    steps,
    criteria: (drafted?.draft.criteria ?? []).map(({ text }, index) => {
      const own = obligations.filter(({ id }) => [criterionId(index), `${criterionId(index)}-can-fail`].includes(id));
      const status = own.length === 0 ? "unmet" : (own.find(({ status }) => status !== "met") ?? own[0]).status;
      return {
        text,
        status,
        steps: steps.filter(({ covers }) => covers.includes(index + 1)).map(({ number }) => number),
      };
    }),
    waived: obligations.filter(({ status }) => status === "waived").map(({ id, detail }) => `${id}: ${detail}`),
    findings: chain.review.findings.filter(({ fate }) => fate === "standing").map(describeFinding),
    next: next ? `${next.id}: ${next.detail}` : null,
  };
}

export type Report = ReturnType<typeof reportOf>;

const heading = ({ chain, flow, state }: Report): string => `Chain ${chain} (${flow}) is ${state}`;

const criteriaText = ({ criteria }: Report): string | false =>
  criteria.length > 0 &&
  `Criteria:\n${
    numbered(criteria.map(({ text, status, steps }) => `${status}, by step ${steps.join(", ")}: ${text}`))
  }`;

export function statusText(report: Report): string {
  const areas = report.research.map(({ area, status, claims, resumeAt }) =>
    `${area}: ${status}, ${count(claims.filter(isSupported).length, "quote")}${
      resumeAt ? `; goes on at ${resumeAt}` : ""
    }`
  );
  return [
    `${heading(report)}: ${oneLine(report.title)}`,
    `Gates: ${report.gates.map(({ id, status }) => `${id} ${status}`).join(", ")}`,
    listed("Research", areas),
    report.steps.length > 0 &&
    `Steps (${report.pace === "step" ? "one at a time" : "straight through"}):\n${
      numbered(report.steps.map(({ status, title }) => `${status}: ${title}`))
    }`,
    criteriaText(report),
    report.next && `Next: ${oneLine(report.next, 300)}`,
  ].filter(Boolean).join("\n");
}

export function summaryText(report: Report): string {
  const steps = report.steps.map(({ status, title, changed, reworks }) =>
    `${status}: ${title}${changed.length > 0 ? ` (${someOf(changed, 10)})` : ""}${
      reworks.length > 0 ? `, sent back ${count(reworks.length, "time")}` : ""
    }`
  );
  const doubted = report.research.flatMap(({ assumptions }) => assumptions).filter(({ verdict }) =>
    verdict !== "confirmed"
  );
  return paragraphs(
    `${heading(report)}: ${oneLine(report.title)}`,
    !!report.next && `The work is not finished. Next: ${oneLine(report.next, 300)}`,
    criteriaText(report),
    steps.length > 0 && `Steps:\n${numbered(steps)}`,
    listed("Waived by a person", report.waived),
    listed("Findings that stand", report.findings),
    listed("Risks", [...report.plan?.risks ?? [], ...report.critique?.advice ?? []]),
    listed("Assumptions that did not hold up", doubted.map(({ assumption, verdict }) => `${verdict}: ${assumption}`)),
    listed("Deferred", report.plan?.deferred ?? []),
  );
}

export function markdownOf(chain: Chain, report: Report): string {
  const body = sections([
    ["Request", report.request.replace(/^(?=.)/gm, "> ")],
    ["Task", report.task ? taskText(report.task) : undefined],
    ["Research", paragraphs(...researchOf(chain).map((known) => knowledgeText(known)))],
    ["Plan", report.plan ? planText(report.plan) : undefined],
    ["Red team", attacksText(chain)],
    ["Outcome", report.flow === "stepwise" ? summaryText(report) : listed("Waived by a person", report.waived)],
  ]);
  return `# ${oneLine(report.title)}\n\n${body}\n`;
}
