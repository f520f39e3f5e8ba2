import * as z from "zod";
import { Refusal } from "../../../core/errors.ts";
import { bullets, oneLine } from "../../../core/text.ts";
import { claimSchema, doubtsAbout, gradeClaims, HOW_TO_CITE, isSupported } from "../../crew/citations.ts";
import type { Work } from "../../crew/crew.ts";
import { diffText } from "../../crew/diff-text.ts";
import type { Persona } from "../../crew/persona.ts";
import { placeOf } from "../../review/findings.ts";
import type { Underway } from "./builders.ts";
import { paragraphs, stepText } from "./words.ts";

const TRUTHS = {
  plan:
    "the diff does what the step says, all of it and nothing else but the imports, formatting and lock files that it needs",
  behaviour: "the checks test that behaviour, and would fail on plausible wrong code",
  criteria: "following the code from its entry point, you reach this step's part of each criterion that it serves",
  regression: "no caller breaks, and no new hazard appears",
};

const truth = z.object({ holds: z.boolean(), why: z.string().trim().min(1).max(1500) });
const verdictSchema = z.object({
  plan: truth,
  behaviour: truth,
  criteria: truth,
  regression: truth,
  trace: z.array(claimSchema).max(20).default([]),
});

export type Verification = z.infer<typeof verdictSchema>;

export interface Verifying extends Underway {
  tree: string;
  /** What Assay's own runs showed. */
  evidence: string[];
}

const failing = (result: Verification): string[] =>
  (Object.keys(TRUTHS) as (keyof typeof TRUTHS)[]).filter((name) => !result[name].holds)
    .map((name) => `${name}: ${oneLine(result[name].why)}`);

export function objectionsOf({ result, findings }: Work<Verification>): string[] {
  const critical = findings.filter((finding) => finding.severity === "critical" && isSupported(finding));
  return [...failing(result), ...critical.map((finding) => `${placeOf(finding)}: ${oneLine(finding.claim)}`)];
}

/** It cannot edit, and hears nothing that the implementer or the test writer said. */
export const verifier: Persona<Verification, Verifying> = {
  agent: "reviewer",
  result: verdictSchema,

  async brief({ about }, chain) {
    const { step, number, from, tree, evidence } = about!, { root } = chain.place;
    const earlier = chain.crew.workOf<Verification, Verifying>("verifier")
      .findLast(({ seat }) => seat.about!.run === about!.run);
    return [
      [
        "Your task",
        `Verify one step that others carried out in ${root}. Read the code around the diff, and decide four things. ` +
        `If you are in doubt about one, it does not hold.\n${
          bullets(Object.entries(TRUTHS).map(([name, text]) => `\`${name}\`: ${text}.`))
        }`,
      ],
      [
        "How to report",
        'Call `report` with `result`: {"plan":{"holds":true,"why"},"behaviour":{…},"criteria":{…},"regression":{…},' +
        `"trace":[claims]}. \`trace\` is the path that you followed through the code. ${HOW_TO_CITE}`,
      ],
      [`Step ${number}: ${oneLine(step.title)}`, stepText(step, chain.plan.criteria)],
      ["What Assay saw", bullets(evidence)],
      ["The last verifier's objections: check each", earlier && bullets(objectionsOf(earlier))],
      ["The step's diff", await diffText(root, from, tree)],
    ];
  },

  async examine({ tree, result }, { about }, chain) {
    const onlyDeletes = about!.step.files.length > 0 && about!.step.files.every(({ action }) => action === "delete");
    const trace = await gradeClaims(chain, tree, result.trace);
    if (failing(result).length === 0 && !onlyDeletes && !trace.some(isSupported)) {
      throw new Refusal(paragraphs("To pass a step, give a `trace` that quotes the code.", doubtsAbout(trace)));
    }
    return { ...result, trace };
  },
};
