import * as z from "zod";
import { Refusal, UsageError } from "../../../core/errors.ts";
import { parseInput } from "../../../core/input.ts";
import { bullets, oneLine } from "../../../core/text.ts";
import { treeOf } from "../../../git/history.ts";
import { headCommit } from "../../../git/worktree.ts";
import { type Claim, describeClaim, type Graded } from "../../crew/citations.ts";
import { confined, foundTree, straysAmong } from "../../crew/confinement.ts";
import { staffing } from "../../crew/staffing.ts";
import type { Assessment } from "../../flow.ts";
import { callDecide, met, type Obligation, type Situation } from "../../obligations/obligation.ts";
import { Quotable } from "../../review/grading.ts";
import type { Flow, Opening, Started } from "../definition.ts";
import { pathIn, PROSE, readDocument } from "../../documents.ts";
import { sentence } from "../stepwise/schema.ts";
import { listed, paragraphs } from "../stepwise/words.ts";
import { type Audit, auditor, type Source } from "./auditor.ts";

const detailsSchema = z.strictObject({
  file: z.string().trim().min(1).max(1000).optional(),
  criteria: z.array(sentence).max(100).optional(),
});

const cite = (claim: Claim): string => describeClaim(claim as Graded<Claim>);

function fromDocument({ worktree: { root }, folder }: Opening, file: string, criteria: string[] = []): Started {
  const document = new Quotable(readDocument(root, folder, file, PROSE));
  if (criteria.length === 0) {
    throw new UsageError("Give `details.criteria`: each requirement in the file, word for word.");
  }
  const reworded = criteria.filter((text) => !document.locate(text, undefined)).map((text) => oneLine(text, 200));
  if (reworded.length > 0) {
    throw new Refusal(`These are not in ${oneLine(file)}. Copy them word for word:\n${bullets(reworded)}`);
  }
  return { criteria, details: { file: pathIn(root, file, folder) } satisfies Source };
}

function fromChain({ live, previous }: Opening): Started {
  const chain = live ?? previous;
  if (!chain?.approved) {
    throw new Refusal('There is no approved plan on this branch. Name a document: "details":{"file","criteria":[…]}.');
  }
  const { title, suite, criteria, flow } = chain.plan;
  return {
    criteria: criteria.map(({ text }) => text),
    base: chain.opened.base,
    details: { chain: chain.id, open: !chain.ended, plan: { title, suite, criteria, flow } } satisfies Source,
  };
}

const auditOf = ({ record, tree }: Situation): Audit | undefined => record.crew.work<Audit>(`auditor ${tree}`)?.result;

/** A gap has no step: the audit only reports, and so ends with it unmet. */
function gaps({ criteria, unrequested }: Audit): Obligation[] {
  return [
    ...criteria.map(({ number, verdict, why, evidence }): Obligation => ({
      id: `requirement-${number}`,
      status: verdict === "met" ? "met" : "unmet",
      detail: `${verdict}: ${why} ${evidence.slice(0, 2).map(cite).join("; ")}`.trim(),
    })),
    ...unrequested.filter(({ kind }) => kind === "rule")
      .map((rule, index): Obligation => ({ id: `unrequested-${index + 1}`, status: "unmet", detail: cite(rule) })),
  ];
}

function stages(situation: Situation): Obligation[][] {
  const { record, tree } = situation, id = "audit", audit = auditOf(situation);
  const seat = { key: `auditor ${tree}`, name: "auditor", role: "auditor", about: { tree } };
  return [
    [confined(situation, {
      id: "untouched",
      from: foundTree(record),
      holds: "no file changed",
      strays: (files) => straysAmong(files, "during an audit, which only reads"),
    })],
    [{ id, ...staffing(situation, id, [seat]) ?? met("an auditor judged every criterion") }],
    audit ? gaps(audit) : [],
  ];
}

function howToAmend(source: Source, added: string[]): string {
  if ("file" in source) return `Add to ${oneLine(source.file)} only those that the user agrees to.`;
  if (!source.open) return `Chain ${source.chain} is history, so those that the user agrees to belong in a new plan.`;
  if (source.plan.flow === "stepwise") {
    const task = { criteria: [...source.plan.criteria.map(({ text }) => text), ...added] };
    return `If the user agrees, call \`next\` with "submit":${JSON.stringify({ task })}.`;
  }
  const criteria = [...source.plan.criteria, ...added.map((text) => ({ text }))];
  return `If the user agrees, give each a \`check\` and call \`plan\` with ${
    JSON.stringify({ ...source.plan, criteria })
  }.`;
}

function conclusion({ situation }: Assessment): string | undefined {
  const audit = auditOf(situation);
  if (!audit) return undefined;
  const open = gaps(audit).filter(({ status }) => status === "unmet").length;
  const added = audit.unrequested.flatMap(({ kind, criterion }) => kind === "rule" ? [criterion!] : []);
  return paragraphs(
    open === 0
      ? "Tell the user that the code and the plan agree."
      : "Tell the user that the code and the plan differ, as listed above. Change neither until they have chosen.",
    listed(
      "Not asked for, and no matter for the plan",
      audit.unrequested.filter(({ kind }) => kind === "detail").map(cite),
    ),
    listed("Proposed criteria", added),
    added.length > 0 && howToAmend(situation.record.plan.details as Source, added),
  );
}

export const converge: Flow = {
  aside: true,
  stages,
  conclusion,
  personas: { auditor },
  refuseEdit: () => `an audit changes nothing. Call \`next\` to finish it, or ${callDecide("abandon")}.`,

  async start({ details }, opening) {
    const { file, criteria } = parseInput(detailsSchema, details, "`details`");
    if (criteria && !file) throw new UsageError("`details.criteria` need the `file` that they stand in.");
    const started = file ? fromDocument(opening, file, criteria) : fromChain(opening);
    const commit = await headCommit(opening.worktree),
      base = { commit, tree: await treeOf(opening.worktree.root, commit) };
    // The code under audit may be in files that an earlier session wrote and nobody has added.
    return { base, ...started, withUntracked: true };
  },
};
