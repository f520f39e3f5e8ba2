import { count, oneLine, someOf } from "../core/text.ts";
import type { Chain } from "./chain.ts";
import type { Standing } from "./chains.ts";
import type { Rules } from "./facts.ts";
import { flowOf } from "./flows/index.ts";
import { callDecide, type Obligation } from "./obligations/obligation.ts";
import { FLAKY } from "./obligations/runs.ts";
import { isStrict, WRITE_A_TEST } from "./obligations/tdd.ts";
import { describeTestChange, unacceptedTestChanges } from "./obligations/test-changes.ts";
import { blocks, type Finding, placeOf } from "./review/findings.ts";

const MARKS = { met: "✓", waived: "~", unmet: "✗" };

function obligationLine({ id, status, detail, advisory }: Obligation): string {
  const remark = status === "waived" ? " (waived)" : status === "unmet" && advisory ? " (advisory)" : "";
  return `${MARKS[status]} ${id}${remark}: ${oneLine(detail)}`;
}

function findingLine(finding: Finding): string {
  const fate = finding.fate === "unsupported"
    ? "unsupported: its quote is not in the code, so do not fix it"
    : finding.fate;
  return `${finding.id} ${finding.severity}, ${fate}. ${placeOf(finding)}: ${oneLine(finding.claim, 300)}`;
}

export const titleOf = (chain: Chain): string => `"${oneLine(chain.plan.title, 80)}"`;

export const CALL_NEXT = "Call Assay's `next` tool.";

/** The one next action, said to the model. */
export function nextAction({ next, situation: { record: { crew } } }: Standing): string {
  const step = next?.step.by === "daemon" ? undefined : next?.step;
  // Only `next` offers a seat. Until then its spawn would be refused.
  const isOffered = step?.seats?.every(({ key }) => crew.offered.some((seat) => seat.key === key)) ?? true;
  return step && isOffered ? step.text : CALL_NEXT;
}

/** Why a chain is not proven, in a line. */
export function whyNotProven({ next, obligations, situation }: Standing): string {
  // What has gone wrong says more than what has yet to be checked.
  const known = obligations.filter(({ id, status, step }) =>
    status === "waived" || status === "unmet" && step && step.by !== "daemon" && id !== "self-review"
  );
  const reasons = known.map(({ id, detail }) => `${id}: ${oneLine(detail, 300)}`);
  if (next?.step.by === "daemon") {
    reasons.push(situation.record.opened.aside ? next.detail : "The latest edits have not been tested and reviewed");
  }
  if (next?.id === "self-review") reasons.push("The self-review is missing");
  return someOf(reasons, 3);
}

/** The obligations, findings and flags of a chain: the same list wherever it is shown. */
export function describeChain(chain: Chain, { state, obligations, situation, bystanders }: Standing): string {
  const sensitive = situation.inspection?.sensitive ?? [], { findings } = chain.review;
  const older = situation.inspection?.older ?? [];
  const unaccepted = unacceptedTestChanges(situation).map(describeTestChange);
  const remark = chain.ended?.how === "delivered" ? ", delivered" : chain.paused && state === "open" ? ", paused" : "";
  return [
    `Chain ${chain.id}${chain.plan.flow ? ` (${chain.plan.flow})` : ""} on ${chain.place.branch} is ${
      chain.ended?.how === "finished" ? "finished" : state
    }${remark}: ${oneLine(chain.plan.title)}`,
    ...obligations.map(obligationLine),
    ...unaccepted.length > 0 ? ["Changes to the tests, for a person to accept:", ...unaccepted] : [],
    ...findings.length > 0 ? ["Findings:", ...findings.map(findingLine)] : [],
    ...sensitive.length > 0 ? [`Sensitive files, for a person to look at: ${someOf(sensitive, 10)}`] : [],
    ...older.length > 0 ? [`Edited before the session, and part of the tree that is proved: ${someOf(older)}`] : [],
    ...bystanders.length > 0 ? [`Untracked and not part of the change: ${someOf(bystanders)}`] : [],
  ].join("\n");
}

function closingAdvice(chain: Chain, { state, bystanders }: Standing): string {
  if (chain.ended?.how === "finished") return "The chain has ended. It proves no change.";
  if (chain.ended && chain.ended.how !== "out-of-rounds") {
    return "This chain is history. `plan` opens a new one.";
  }
  if (chain.ended) {
    const { length } = chain.review.findings.filter(blocks);
    const standing = length > 0 ? `, with ${count(length, "critical finding")} standing` : "";
    return `The chain has ended: its review rounds are used up${standing}. Tell the user that the ` +
      `work is not proven. If they want to go on, ${callDecide("extend")}.`;
  }
  const leaveOut = bystanders.length > 0 ? " So does committing one of the untracked files above." : "";
  return `The chain has ended. Tell the user that the work is ${
    state === "proven" ? "proven" : `${state}, not proven`
  }, ` +
    `with any findings and sensitive files above. A further edit reopens it.${leaveOut}`;
}

/** What `next` returns. */
export function describeNext(chain: Chain, standing: Standing): string {
  const { next, obligations } = standing;
  if (!next) {
    const conclusion = standing.state !== "abandoned" && flowOf(chain.plan).conclusion?.(standing, chain.id);
    return [describeChain(chain, standing), conclusion, closingAdvice(chain, standing)].filter(Boolean).join("\n\n");
  }
  const ignored = obligations.filter(({ advisory, step }) => advisory && step && step.by !== "daemon");
  const unsupported = chain.review.findings.filter(({ fate }) => fate === "unsupported").map(({ id }) => id);
  const log = next.step.by !== "daemon" && next.step.log;
  return [
    `Chain ${chain.id} is open. Next: ${nextAction(standing)}`,
    ...ignored.map(obligationLine),
    ...unsupported.length > 0 && next.id !== "review"
      ? [`Unsupported by the code, so not to be fixed: ${unsupported.join(", ")}.`]
      : [],
    ...log ? [`End of the log${chain.folder && ` (run in ${chain.folder}/)`}:\n${log}`] : [],
  ].join("\n");
}

/** What `plan` returns. */
export function afterApproval(chain: Chain, rules: Rules, amended: boolean): string {
  const build = isStrict(chain, rules) && !chain.red ? WRITE_A_TEST : "Implement it, tests included, then call `next`.";
  const step = chain.plan.flow ? "Call `next`." : build;
  const left = amended ? "" : someOf(chain.found?.bystanders ?? []);
  return `The user approved the plan: chain ${chain.id} is ${amended ? "amended" : "open"}. ${step}` +
    (left &&
      `\nThese untracked files predate the session and are left out: ${left}. \`git add\` any that belong to it.`);
}

/** What the person is told when a turn ends on a finished chain. */
export function verdictNotice(chain: Chain, standing: Standing): string {
  const sensitive = standing.situation.inspection?.sensitive ?? [];
  const flaky = standing.obligations.filter(({ detail }) => detail.endsWith(FLAKY)).map(({ id }) => id);
  const flag = (sensitive.length > 0 ? ` Sensitive, so look yourself: ${someOf(sensitive)}.` : "") +
    (flaky.length > 0 ? ` Flaky: ${someOf(flaky)}.` : "");
  if (standing.state === "proven") return `Assay: ${titleOf(chain)} is proven.${flag} \`assay receipt\` shows how.`;
  const ending = chain.ended?.how === "out-of-rounds" ? "it ran out of review rounds" : `it ended ${standing.state}`;
  return `Assay: ${titleOf(chain)} is not proven: ${ending}. ${whyNotProven(standing)}.${flag}`;
}

/** The chain in `assay status --json`. */
export function chainData(chain: Chain, standing: Standing): Record<string, unknown> {
  const { state, obligations, situation, bystanders, next } = standing;
  return {
    id: chain.id,
    state,
    title: chain.plan.title,
    flow: chain.plan.flow ?? "build",
    worktree: chain.place.root,
    branch: chain.place.branch,
    owner: chain.owner?.session ?? null,
    base: chain.opened.base.commit ?? null,
    tree: situation.tree,
    paused: chain.paused,
    delivered: chain.ended?.how === "delivered",
    plan: chain.plan,
    obligations: obligations.map(({ id, status, detail, advisory, question }) => ({
      id,
      status,
      detail,
      question,
      advisory: advisory || undefined,
    })),
    findings: chain.review.findings,
    sensitive: situation.inspection?.sensitive ?? [],
    bystanders,
    next: next ? nextAction(standing) : null,
  };
}
