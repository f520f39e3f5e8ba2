import * as z from "zod";
import { Refusal } from "../../../core/errors.ts";
import { parseInput } from "../../../core/input.ts";
import { bullets, oneLine } from "../../../core/text.ts";
import { findDefined } from "../../../tracker/changes.ts";
import { linksOf } from "../../../tracker/links.ts";
import type { RecordOf } from "../../../tracker/records.ts";
import { profileOf } from "../../../tracker/scene.ts";
import { criteriaOf } from "../../../tracker/schema.ts";
import { Survey } from "../../../tracker/survey.ts";
import { OWASP, OWASP_IDS } from "../../../tracker/vocabulary.ts";
import { staffing } from "../../crew/staffing.ts";
import { met } from "../../obligations/obligation.ts";
import type { ChainRecord } from "../../record.ts";
import type { Flow } from "../definition.ts";
import { type Audit, auditor, type Scope } from "./auditor.ts";

const ID = "security-review";

type Verdict = Pick<RecordOf<"security">, "subject" | "profile" | "verdict" | "findings" | "threats" | "owasp">;

/** The seat reports what it found. The verdict follows from the findings whose quotes hold. */
export function securityVerdict(record: ChainRecord): Verdict & { tree: string; paths: string[] } | undefined {
  const work = record.plan.flow === ID ? record.crew.work<Audit>(ID) : undefined;
  if (!work) return undefined;
  const { feature, profile, paths } = record.plan.details as Scope, { threats, owasp } = work.result;
  const findings = [
    ...work.findings.filter(({ grade, severity }) => grade !== "unsupported" && severity !== "suggestion")
      .map(({ path, line, claim }) => `${path}${line ? `:${line}` : ""}: ${oneLine(claim, 500)}`),
    ...OWASP_IDS.filter((id) => owasp[id] === "open").map((id) => `${id.toUpperCase()} ${OWASP[id]} is open`),
  ];
  const verdict = findings.length > 0 ? "rejected" : "approved";
  // What is edited after the seat began was not reviewed.
  return { subject: feature, profile, verdict, findings, threats, owasp, tree: work.from, paths };
}

/** One seat reviews a tracked feature as it is now. The daemon, not the caller, says what that consists of. */
export const securityReview: Flow = {
  aside: true,
  personas: { auditor },

  async start({ details }, { worktree }) {
    const asked = parseInput(z.object({ feature: z.string() }), details, "`details`");
    const { board, scene } = await new Survey(worktree).board();
    const feature = findDefined(board.features, asked.feature, "feature", board),
      { key, title, description, security } = feature;
    const paths = linksOf(feature, scene.records.get(key) ?? [], scene.now).code;
    if (paths.length === 0) throw new Refusal(`${key} has no files to review. Implement it, or link its sources.`);
    const scope: Scope = { feature: key, title, description, security, profile: profileOf(feature), paths };
    return { details: scope, criteria: criteriaOf(feature) };
  },

  stages: (situation) => [[{
    id: ID,
    ...staffing(situation, ID, [{ key: ID, name: "security", role: "auditor" }]) ??
      met(`the seat has ${securityVerdict(situation.record)!.verdict} it`),
  }]],

  refuseEdit: ({ ended }, { path }) =>
    ended ? undefined : `a security review changes nothing, so ${path} stays. Call \`next\`.`,

  conclusion({ situation }) {
    const review = securityVerdict(situation.record);
    if (!review) return "No seat reported, so the feature has no new security review. Tell the user.";
    const head = `The security review of ${review.subject}: ${review.verdict}.`;
    return [head, bullets(review.findings), "Tell the user exactly this. Fix nothing unless they ask."].filter(Boolean)
      .join("\n");
  },
};
