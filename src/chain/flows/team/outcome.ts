import * as z from "zod";
import { Refusal } from "../../../core/errors.ts";
import { bullets, oneLine } from "../../../core/text.ts";
import { treeOf } from "../../../git/history.ts";
import type { Chain } from "../../chain.ts";
import { type Claim, claimSchema, describeClaim, gradeClaims, type Graded, isSupported } from "../../crew/citations.ts";
import { passed, quoted } from "../../obligations/runs.ts";

export const prose = (limit: number): z.ZodString => z.string().trim().min(1).max(limit);

const criterion = z.int().positive().optional();

const evidenceSchema = z.union([
  claimSchema.extend({ criterion }),
  z.object({ claim: prose(1000), run: prose(1000), criterion }),
], { error: 'is neither {"claim","path","line","quote"} nor {"claim","run"}' });

export const outcomeSchema = z.object({
  status: z.enum(["pass", "pass_with_risks", "blocked", "failure"]),
  summary: prose(4000),
  evidence: z.array(evidenceSchema).max(60).default([]),
  risks: z.array(prose(500)).max(20).default([]),
  question: z.string().trim().max(1500).nullish(),
});

export type Filed = z.infer<typeof outcomeSchema>;

/** `removed` marks a quote of text that the change has taken out. */
type Quote = Graded<Claim> & { criterion?: number; removed?: boolean };
type RunCited = { claim: string; run: string; criterion?: number };

/** What every persona reports, once Assay has found its evidence. */
export interface Outcome extends Omit<Filed, "evidence"> {
  evidence: (Quote | RunCited)[];
}

export const passes = ({ status }: Pick<Outcome, "status">): boolean => status.startsWith("pass");

export const quotesOf = ({ evidence }: Outcome): Quote[] => evidence.filter((item) => "quote" in item);

export const runsOf = ({ evidence }: Filed | Outcome): RunCited[] => evidence.filter((item) => "run" in item);

export function refuseReport(why: string): never {
  throw new Refusal(`Nothing was filed. ${why} Then call \`report\` again.`);
}

function checkStatus({ status, risks, question }: Filed): void {
  if (status === "blocked" && !question) refuseReport("`blocked` needs the `question` that a person has to answer.");
  if (status !== "blocked" && question) refuseReport("A question is asked only with `blocked`. Change one of the two.");
  if (status === "pass_with_risks" && risks.length === 0) refuseReport("Name the `risks`, or report `pass`.");
  if (status === "pass" && risks.length > 0) refuseReport("With `risks`, the status is `pass_with_risks`.");
}

async function locate(chain: Chain, tree: string, claims: Claim[]): Promise<Quote[]> {
  const now = await gradeClaims(chain, tree, claims);
  if (now.every(isSupported)) return now;
  const before = await gradeClaims(chain, chain.opened.base.tree, claims);
  return now.map((claim, at) => isSupported(claim) ? claim : { ...before[at], removed: true });
}

/** Existence comes first: nobody weighs a report until each quote is in `tree`, and each run is one that Assay made. */
export async function withEvidenceFound<Result extends Filed>(
  chain: Chain,
  tree: string,
  filed: Result,
): Promise<Omit<Result, "evidence"> & Outcome> {
  checkStatus(filed);
  const quotes = await locate(chain, tree, filed.evidence.filter((item) => "quote" in item)), runs = runsOf(filed);
  const missing = [
    ...quotes.filter((quote) => !isSupported(quote))
      .map(({ quote, path }) => `"${oneLine(quote, 80)}" is not in ${oneLine(path, 200)}`),
    ...runs.flatMap(({ run }) => {
      const made = chain.runsOf(run, "worktree", tree).at(-1);
      if (!made) return [`Assay has not run ${quoted(run)} on this tree`];
      return filed.status === "pass" && !passed(made) ? [`${quoted(run)} failed, which is at least a risk`] : [];
    }),
  ];
  if (missing.length > 0) refuseReport(`This evidence does not hold:\n${bullets(missing)}\nCorrect or drop it.`);
  if (passes(filed) && quotes.length === 0 && tree !== await treeOf(chain.place.root, undefined)) {
    refuseReport("A pass needs `evidence`. Quote at least one file.");
  }
  return { ...filed, evidence: [...quotes, ...runs] };
}

export function describeEvidence(item: Outcome["evidence"][number]): string {
  const text = "run" in item
    ? `${oneLine(item.claim)} (Assay ran ${quoted(item.run)})`
    : describeClaim(item) + (item.removed ? " [removed by the change]" : "");
  return item.criterion ? `criterion ${item.criterion}: ${text}` : text;
}

export const statusOf = ({ status }: Outcome): string => status.replaceAll("_", " ");

/** A report in full, for whoever builds on it. */
export function describeOutcome(outcome: Outcome): string {
  const items = [...outcome.risks.map((risk) => `Risk: ${oneLine(risk)}`), ...outcome.evidence.map(describeEvidence)];
  return [`${statusOf(outcome)}: ${outcome.summary}`, bullets(items, 80)].filter(Boolean).join("\n");
}

/** A report in a line, with every risk: this is what a receipt shows. */
export function outcomeLine(outcome: Outcome): string {
  const risks = outcome.risks.map((risk) => ` Risk: ${oneLine(risk)}`).join("");
  return `${statusOf(outcome)}: ${oneLine(outcome.summary, 160)}${risks}`;
}
