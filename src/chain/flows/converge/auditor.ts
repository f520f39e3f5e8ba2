import * as z from "zod";
import { Refusal } from "../../../core/errors.ts";
import { bullets, oneLine } from "../../../core/text.ts";
import { changedFiles } from "../../../git/diff.ts";
import { claimSchema, doubtsAbout, gradeClaims, HOW_TO_CITE, isSupported } from "../../crew/citations.ts";
import { diffText } from "../../crew/diff-text.ts";
import type { Persona } from "../../crew/persona.ts";
import type { Plan } from "../../plan.ts";
import { numbered, paragraphs } from "../stepwise/words.ts";

/** What the code is held against: a chain's approved plan, or a document. */
export type Source =
  | { chain: string; open: boolean; plan: Pick<Plan, "title" | "suite" | "criteria" | "flow"> }
  | { file: string };

const auditSchema = z.object({
  criteria: z.array(z.object({
    number: z.number().int().positive(),
    verdict: z.enum(["met", "partial", "missing", "contradicted"]),
    why: z.string().trim().min(1).max(1000),
    evidence: z.array(claimSchema).max(10).default([]),
  })).max(100),
  unrequested: z.array(claimSchema.extend({
    kind: z.enum(["rule", "detail"]),
    criterion: z.string().trim().min(1).max(500).nullish(),
  })).max(30).default([]),
});

export type Audit = z.infer<typeof auditSchema>;

export const auditor: Persona<Audit, { tree: string }> = {
  agent: "reviewer",
  result: auditSchema,

  async brief({ about }, { plan, place: { root }, opened }) {
    const source = plan.details as Source;
    return [
      [
        "Your task",
        `Audit the code in ${root} against its plan, in both directions. Read the code for each criterion, and decide ` +
        "whether it is `met`, `partial`, `missing` or `contradicted`. Then look, in that code only, for what no criterion " +
        "asks for. A `rule` is behaviour that a user could notice: a limit, a calculation, a validation. A `detail` is " +
        "not: caching, logging, structure. Do not judge quality.",
      ],
      [
        "How to report",
        'Call `report` with `result`: {"criteria":[{"number","verdict","why","evidence":[claims]}],"unrequested":[a ' +
        'claim with "kind":"rule"|"detail" and, for a rule, "criterion": the sentence that the plan lacks]}. Judge every ' +
        `criterion once. Each verdict but \`missing\` needs evidence from the code. ${HOW_TO_CITE}`,
      ],
      [
        `Criteria${"file" in source ? `, from ${oneLine(source.file)}` : ""}`,
        numbered(plan.criteria.map(({ text }) => text)),
      ],
      [
        "The change since the plan was approved",
        "chain" in source && await diffText(root, opened.base.tree, about!.tree),
      ],
    ];
  },

  async examine({ tree, result }, _, chain) {
    const source = chain.plan.details as Source, faults: string[] = [], criteria = [];
    for (const index of chain.plan.criteria.keys()) {
      const given = result.criteria.filter(({ number }) => number === index + 1);
      if (given.length !== 1) {
        faults.push(`Criterion ${index + 1} needs exactly one verdict.`);
        continue;
      }
      // A plan is no evidence of itself.
      const evidence = (await gradeClaims(chain, tree, given[0].evidence))
        .filter(({ path }) => !("file" in source) || path !== source.file);
      if (given[0].verdict !== "missing" && !evidence.some(isSupported)) {
        faults.push(paragraphs(`Criterion ${index + 1} needs evidence that quotes the code.`, doubtsAbout(evidence)));
      }
      criteria.push({ ...given[0], evidence: evidence.filter(isSupported) });
    }
    const unrequested = await gradeClaims(chain, tree, result.unrequested), doubts = doubtsAbout(unrequested);
    if (doubts) faults.push(`Correct these among \`unrequested\`, or leave them out. ${doubts}`);
    if (unrequested.some(({ kind, criterion }) => kind === "rule" && !criterion)) {
      faults.push("A rule needs its `criterion`.");
    }
    if ("chain" in source) {
      const changed = new Set(
        (await changedFiles(chain.place.root, chain.opened.base.tree, tree)).map(({ path }) => path),
      );
      const older = unrequested.filter((claim) => isSupported(claim) && !changed.has(claim.path));
      faults.push(
        ...older.map(({ path }) => `${oneLine(path)} is no part of the change, so leave it out of \`unrequested\`.`),
      );
    }
    if (faults.length > 0) {
      throw new Refusal(`The audit was not filed. Fix these and report again:\n${bullets(faults)}`);
    }
    return { criteria, unrequested };
  },
};
