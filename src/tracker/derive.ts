import { mapInTurns } from "../core/turns.ts";
import type { Board, FeatureState, Health, JourneyState, Status, Version } from "./board.ts";
import { acceptanceOf, docsOf, type Finding, proofOf, securityOf, type Subject } from "./evidence.ts";
import { linksOf } from "./links.ts";
import { ofType, type TrackerRecord } from "./records.ts";
import type { Scene } from "./scene.ts";
import { type Feature, type Journey, needsSecurityReview } from "./schema.ts";
import { HEALTHS, STATUSES } from "./vocabulary.ts";

const weakestOf = (healths: Health[]): Health => HEALTHS.find((health) => healths.includes(health)) ?? "untested";

/** Two clones may each have captured one commit. It is still one version. */
export function versionsOf(records: readonly TrackerRecord[]): Version[] {
  const acceptances = ofType(records, "acceptance");
  return [...Map.groupBy(ofType(records, "version"), ({ content }) => content)].map(([content, same], index) => {
    const { subject, commit, at, goal, changed } = same.at(-1)!;
    const given = acceptances.findLast((acceptance) => acceptance.content === content);
    const accepted = given && { by: given.by, at: given.at };
    return { subject, number: index + 1, content, commit, at, goal, changed, accepted };
  });
}

function statusOf({ feature, records, links, scene }: Subject, proven: boolean): Status {
  const { now, release, activity } = scene, worked = records.some(({ type }) => type === "proof" || type === "version");
  const untouched = feature.discovered && feature.revisions.length === 0 && links.code.length > 0 &&
    !activity.has(feature.key);
  const isOut = release && links.code.every((path) => release.listing.blobOf(path) === now.blobOf(path));
  if (isOut && (proven || untouched)) return "released";
  if (proven || untouched && !records.some(({ type }) => type === "proof")) return "testing";
  return worked || feature.discovered || activity.has(feature.key) ? "in progress" : "planned";
}

function stateOf(feature: Feature, children: Feature[], scene: Scene): FeatureState {
  const { key } = feature, { now, head } = scene, records = scene.records.get(key) ?? [];
  const links = linksOf(feature, records, now), subject = { feature, records, links, scene };
  const committed = links.delivered.every((path) => head?.listing.blobOf(path) === now.blobOf(path));
  const { health, testCounts, allCriteria, ...proof } = proofOf(subject), { stale, ...docs } = docsOf(subject);
  const acceptance = acceptanceOf(subject, committed), security = securityOf(subject);
  const status = statusOf(subject, proof.met);
  // A parent with no work of its own is proven and accepted through its children.
  const isGroup = children.length > 0 && allCriteria.length + links.code.length === 0;
  const findings = { ...isGroup ? {} : { proof, acceptance }, docs, security: security.item };
  return {
    ...feature,
    status,
    releasedIn: status === "released" ? scene.release?.tag : undefined,
    health,
    testCounts,
    allCriteria,
    files: { sources: links.sources, tests: links.tests, docs: links.docs },
    staleDocs: stale,
    children: children.map((child) => child.key),
    chain: scene.activity.get(key)?.chain,
    needsSecurityReview: needsSecurityReview(feature),
    securityReview: security.review,
    versions: versionsOf(records),
    commit: committed ? head?.commit : undefined,
    accepted: acceptance.met,
    checklist: (Object.entries(findings) as [keyof typeof findings, Finding | undefined][])
      .flatMap(([id, finding]) => finding ? [{ id, subject: key, ...finding }] : []),
  };
}

/** A parent is no further on, and no healthier, than the least of its parts. */
function rollUp(states: Map<string, FeatureState>): void {
  const done = new Set<string>();
  const visit = (state: FeatureState): FeatureState => {
    if (done.has(state.key) || state.children.length === 0) return state;
    done.add(state.key);
    const children = state.children.map((key) => visit(states.get(key)!)).filter(({ backlog }) => !backlog);
    const parts = [...state.checklist.some(({ id }) => id === "proof") ? [state] : [], ...children];
    const statuses = parts.map(({ status }) => status), least = STATUSES.find((status) => statuses.includes(status));
    state.health = weakestOf(parts.map(({ health }) => health));
    state.status = least === "planned" && new Set(statuses).size > 1 ? "in progress" : least ?? state.status;
    state.releasedIn = state.status === "released" ? parts[0]?.releasedIn : undefined;
    return state;
  };
  states.forEach(visit);
}

function journeyState(journey: Journey, states: Map<string, FeatureState>): JourneyState {
  const steps = journey.steps.map((step) => {
    const feature = step.feature.toLowerCase();
    return { ...step, feature, health: states.get(feature)?.health ?? "untested" };
  });
  const health = weakestOf(steps.map((step) => step.health));
  const weakest = health === "passing" ? undefined : steps.find((step) => step.health === health)?.feature;
  return { ...journey, steps, health, weakest };
}

export const isGoalId = (subject: string): boolean => subject.startsWith("goal.");

export async function deriveBoard(scene: Scene): Promise<Board> {
  const { product, features: defined, journeys, problems } = scene.definitions;
  const children = Map.groupBy(defined.filter(({ deprecated }) => !deprecated), ({ parent }) => parent?.toLowerCase());
  const features = await mapInTurns(defined, (feature) => stateOf(feature, children.get(feature.key) ?? [], scene));
  const states = new Map(features.map((state) => [state.key, state]));
  rollUp(states);
  const goals = [...scene.records].filter(([subject]) => isGoalId(subject)).map(([, records]) => versionsOf(records));
  const open = features.filter(({ accepted, deprecated }) => !accepted && !deprecated).map(({ versions }) => versions);
  return {
    product,
    features,
    journeys: journeys.map((journey) => journeyState(journey, states)),
    goalVersions: goals.flat(),
    waiting: [...open, ...goals].flatMap((versions) => versions.slice(-1)).filter(({ accepted }) => !accepted),
    problems,
  };
}
