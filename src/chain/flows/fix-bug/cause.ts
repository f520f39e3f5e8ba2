import * as z from "zod";
import { Refusal } from "../../../core/errors.ts";
import { parseInput } from "../../../core/input.ts";
import { bullets, count, oneLine, someOf } from "../../../core/text.ts";
import { COMMITTED_OUTPUT } from "../../bystanders.ts";
import type { Chain } from "../../chain.ts";
import { type Claim, claimSchema, describeClaim, doubtsAbout, gradeClaims, type Graded } from "../../crew/citations.ts";
import type { Section } from "../../crew/persona.ts";
import { awaiting, met, type Obligation, type Situation, unmet, type Verdict } from "../../obligations/obligation.ts";
import { byPerson } from "../../obligations/person.ts";
import type { ChainRecord } from "../../record.ts";
import { entryKind } from "../entries.ts";
import { prose } from "../team/outcome.ts";
import { reproductions, untouched } from "./reproduction.ts";

const FILES_UNASKED = 5;

const hypothesisSchema = z.object({ hypothesis: prose(1000), experiment: prose(1000) });

const findingSchema = z.object({
  outcome: z.enum(["confirmed", "refuted"], {
    error: 'is "confirmed" or "refuted". Settle the open hypothesis before you state another',
  }),
  observed: prose(3000),
  evidence: z.array(claimSchema).max(FILES_UNASKED * 4).default([]),
});

type Finding = Omit<z.infer<typeof findingSchema>, "evidence"> & { evidence: Graded<Claim>[] };

const hypotheses = entryKind<z.infer<typeof hypothesisSchema>>("hypothesis");
const findings = entryKind<Finding>("outcome of the hypothesis");

/** The latest hypothesis, with its outcome once it has one. */
export function inquiryOf(record: ChainRecord): (z.infer<typeof hypothesisSchema> & Partial<Finding>) | undefined {
  const stated = hypotheses.all(record);
  return stated.length > 0 ? { ...stated.at(-1)!, ...findings.all(record)[stated.length - 1] } : undefined;
}

const HOW_TO_STATE = '"submit":{"hypothesis":"one cause","experiment":"what would refute it"}';

async function takeHypothesis(chain: Chain, _: unknown, input: unknown): Promise<void> {
  const stated = parseInput(hypothesisSchema, input, "`submit`");
  if (Object.hasOwn(input as object, "outcome")) {
    throw new Refusal("State the hypothesis alone. Its outcome comes after the experiment.");
  }
  await chain.append(hypotheses.fact(stated));
}

async function takeFinding(chain: Chain, _: unknown, input: unknown): Promise<void> {
  const finding = parseInput(findingSchema, input, "`submit`");
  // The cause is in the code as it was when the bug showed, not in an experiment's edits.
  const faulty = reproductions.last(chain)?.tree ?? (chain.found ?? chain.opened.base).tree;
  const evidence = await gradeClaims(chain, faulty, finding.evidence), doubts = doubtsAbout(evidence);
  if (doubts) throw new Refusal(`${doubts}\nQuote the code as it was when the reproduction failed, and submit again.`);
  if (finding.outcome === "confirmed" && evidence.length === 0) {
    throw new Refusal("A confirmed cause needs `evidence`. Quote the faulty code, and submit again.");
  }
  await chain.append(findings.fact({ ...finding, evidence }));
}

function verdict(situation: Situation): Verdict {
  const { record } = situation, inquiry = inquiryOf(record), refuted = hypotheses.all(record).length - 1;
  if (inquiry?.outcome === "confirmed") {
    return met(`${oneLine(inquiry.hypothesis)}${refuted > 0 ? ` (after ${count(refuted, "other")})` : ""}`);
  }
  if (inquiry && !inquiry.outcome) {
    return unmet(`untested: ${oneLine(inquiry.hypothesis)}`, {
      by: "model",
      takes: takeFinding,
      text:
        `Test this hypothesis and no other: ${oneLine(inquiry.hypothesis)}\nYou may edit code for the experiment. ` +
        'Then call `next` with "submit":{"outcome":"confirmed" or "refuted","observed":"what you saw",' +
        '"evidence":[{"claim","path","line","quote"}]}. To confirm it, quote the faulty code in each file that the ' +
        "fix has to change.",
    });
  }
  return untouched(situation, "cause", "a hypothesis was stated") ?? unmet("no hypothesis is confirmed", {
    by: "model",
    takes: takeHypothesis,
    text: `Find the cause, one hypothesis at a time. Read the code, then call \`next\` with ${HOW_TO_STATE}.`,
  });
}

export const cause = (situation: Situation): Obligation[] => [{ id: "cause", basis: "chain", ...verdict(situation) }];

/** A step that finds fault with the fix also lets the search for the cause go on. */
export function orAnotherCause(obligation: Obligation): Obligation {
  const { step, id } = obligation;
  if (!step || step.by === "daemon" || !["minimal", "suite", "criterion-1"].includes(id)) return obligation;
  const text = `${step.text}\nIf the cause was wrong or incomplete, call \`next\` with ${HOW_TO_STATE}.`;
  return { ...obligation, step: { ...step, text, takes: takeHypothesis } };
}

/** The fix stays in the few files in which the cause was shown. */
export function minimal(situation: Situation): Obligation[] {
  const { record, inspection } = situation, inquiry = inquiryOf(record), id = "minimal";
  if (inquiry?.outcome !== "confirmed") return [];
  if (situation.tree === reproductions.last(record)?.tree) {
    const text = "Make the smallest fix that removes the cause, then call `next`.";
    return [{ id, ...unmet("there is no fix yet", { by: "model", text }) }];
  }
  if (!inspection) return [{ id, ...awaiting({ kind: "inspect" }) }];
  const changed = inspection.sinceOpening.filter((path) => !COMMITTED_OUTPUT.test(path));
  const beyond = changed.filter((path) => !inquiry.evidence!.some((claim) => claim.path === path));
  if (beyond.length === 0 && changed.length <= FILES_UNASKED) {
    return [{ id, ...met(`the fix stays where the cause is (${count(changed.length, "file")})`) }];
  }
  const detail = beyond.length > 0
    ? `the fix changes ${someOf(beyond, 10)}, where no cause was shown`
    : `the fix changes ${changed.length} files`;
  return [byPerson(situation, {
    id,
    detail,
    basis: changed.join("\n"),
    question: `Accept a fix that is not minimal?\nIn it, ${detail}.`,
    before: `The fix is not minimal: ${detail}. Undo what it does not need, and call \`next\`. If it needs all of ` +
      "that, tell the user why",
  })];
}

export function causeSections(record: ChainRecord): Section[] {
  const inquiry = inquiryOf(record), seen = reproductions.last(record);
  const account = inquiry?.evidence &&
    `${inquiry.hypothesis}\nObserved: ${inquiry.observed}\n${bullets(inquiry.evidence.map(describeClaim))}`;
  return [
    ["The symptom, from the log of Assay's run before the fix", seen?.symptom],
    ["The author's account of the cause, which is a claim to check", account],
  ];
}
