import * as z from "zod";
import { bullets, oneLine } from "../../../core/text.ts";
import type { Board, CheckItem, FeatureState } from "../../../tracker/board.ts";
import { releaseChecklist } from "../../../tracker/checklist.ts";
import { plainText } from "../../../tracker/keys.ts";
import { renderFeature } from "../../../tracker/render.ts";
import { criteriaOf } from "../../../tracker/schema.ts";
import { type Operation, operation } from "../../operation.ts";
import { pageHint } from "../../page/link.ts";
import { acceptancePath } from "../../tracker/goals.ts";
import { provenChecks } from "../../tracker/renewal.ts";
import { skillText } from "../../skill-text.ts";
import { boardOf, featureOn, nameSchema, trackedWorktree } from "./place.ts";

/** Acceptance comes last, since each step before it may change what there is to accept. */
const ORDER: CheckItem["id"][] = ["definition", "proof", "security", "docs", "journey", "acceptance"];
const SKILLS: Partial<Record<CheckItem["id"], string>> = {
  proof: "implement",
  docs: "docs",
  security: "security-review",
};

function planningNotes(feature: FeatureState, earlier: ReadonlyMap<string, string>): string {
  const { key, allCriteria, health, chain, files } = feature;
  if (chain && health !== "passing") return `Chain ${chain} is open for it. Call \`next\`, or amend it with \`plan\`.`;
  const own = criteriaOf(feature).map((text) => JSON.stringify(text));
  const criteria = own.length > 0
    ? `these criteria, word for word:\n${bullets(own, Infinity)}`
    : "criteria that you work out with the user.";
  const checks = allCriteria.flatMap(({ text }) => {
    const check = earlier.get(plainText(text));
    return check ? [JSON.stringify({ text, check })] : [];
  });
  const same = checks.length > 0
    ? ` Give those that proved it, since the user is warned of any other:\n${bullets(checks, Infinity)}`
    : "";
  const recheck = health !== "passing" && files.sources.length + checks.length > 0
    ? `\nIf its code needs no change, add "flow":"verify"${
      allCriteria.length > own.length ? " and use the criteria above" : ""
    }: Assay then only runs the checks.${same}`
    : "";
  return `Call \`plan\` with "feature":"${key}" and ${criteria}${recheck}`;
}

const implement = operation({
  name: "implement",
  callers: ["main"],
  input: z.object({ feature: nameSchema }),
  async run({ feature: name }, context) {
    const board = await boardOf(context), feature = featureOn(board, name);
    const { tracking } = context.services;
    const earlier = await tracking.inTurn(trackedWorktree(context), (survey) => provenChecks(survey, feature.key));
    const text = `${renderFeature(feature, releaseChecklist(board, feature))}\n\n${planningNotes(feature, earlier)}`;
    return { data: feature, text };
  },
});

function nextStep(name: string, board: Board) {
  const feature = featureOn(board, name), checklist = releaseChecklist(board, feature);
  const open = checklist.items.filter(({ met }) => !met);
  const item = ORDER.flatMap((id) => open.filter((one) => one.id === id)).at(0);
  const owner = board.features.find(({ key }) => key === item?.subject);
  // A rejected review calls for a fix, not for another review.
  const isRejected = item?.id === "security" && owner?.securityReview?.current;
  return { feature, checklist, item, skill: isRejected ? "implement" : item && SKILLS[item.id] };
}

/** The daemon picks the step, and hands over its instructions only after the person's yes. */
const pilot = operation({
  name: "pilot",
  callers: ["main"],
  input: z.object({ feature: nameSchema, take: z.boolean().default(false) }),
  async question({ feature, take }, context) {
    const { item, skill } = take
      ? nextStep(feature, await context.services.tracking.board(trackedWorktree(context)))
      : {};
    return item && skill && `Assay: Take the step "${skill}" for ${item.subject}?\n${oneLine(item.detail)}`;
  },
  async run({ feature: name, take }, context) {
    const { feature, checklist, item, skill } = nextStep(name, await boardOf(context)),
      data = { key: feature.key, item, skill };
    if (take && item && skill) return { data, text: skillText(skill, item.subject) };
    const link = () => pageHint(context.services.home, acceptancePath(trackedWorktree(context), item!.subject, true));
    const next = !item
      ? `Nothing is left to do${feature.status === "released" ? "" : " but to release it, which is the user's step"}.`
      : skill
      ? `Next step: ${skill} ${item.subject}. To take it, call \`pilot\` again with "take":true, which asks the user.`
      : `The next step is the user's. ${item.subject}: ${oneLine(item.detail)}` +
        (item.id === "acceptance" ? `\nThey can also accept it at ${link()}.` : "");
    return { data, text: `${renderFeature(feature, checklist)}\n\n${next}` };
  },
});

export const GUIDING: Operation[] = [implement, pilot];
