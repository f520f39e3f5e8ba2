import { count, oneLine, someOf } from "../core/text.ts";
import type { Board, CheckItem, FeatureState, JourneyState, Version } from "./board.ts";
import type { Checklist } from "./checklist.ts";
import { describeProblem, type Problem } from "./definitions.ts";
import { OWASP, OWASP_IDS } from "./vocabulary.ts";

type Line = string | false | undefined;

const joined = (lines: Line[], separator = "\n"): string => lines.filter(Boolean).join(separator);
const section = (title: string, lines: Line[]): Line =>
  lines.some(Boolean) && `\n${title}\n${joined(lines.map((line) => line && `  ${line}`))}`;

export function columns(rows: string[][]): string {
  const widths = rows[0]?.map((_, at) => rows.reduce((most, row) => Math.max(most, row[at].length), 0));
  return rows.map((row) => row.map((cell, at) => cell.padEnd(widths[at])).join("  ").trimEnd()).join("\n");
}

export const withProblems = (text: string, problems: readonly Problem[]): string =>
  joined([text, ...problems.map((problem) => `✗ ${oneLine(describeProblem(problem))}`)]);

export function renderFeatures(features: readonly FeatureState[]): string {
  const rows = features.map(({ key, status, priority, health, accepted, title, deprecated, backlog }) => [
    key,
    status,
    priority,
    health,
    accepted ? "yes" : "no",
    oneLine(title, 60) + (deprecated ? " (deprecated)" : backlog ? " (backlog)" : ""),
  ]);
  return columns([["KEY", "STATUS", "PRIORITY", "TESTS", "ACCEPTED", "TITLE"], ...rows]);
}

const itemLine = ({ met, id, subject, detail }: CheckItem, named = false): string =>
  oneLine(`${met ? "✓" : "✗"} ${id}${named ? ` (${subject})` : ""}: ${detail}`);

export function versionLine({ number, commit, at, goal, accepted }: Version): string {
  const verdict = accepted ? `accepted by ${oneLine(accepted.by, 60)}` : "not accepted";
  return `v${number}  ${commit.slice(0, 12)}  ${at.slice(0, 10)}  ${verdict}: ${oneLine(goal.title, 80)}`;
}

function securityLines({ security, securityReview: review }: FeatureState): Line[] {
  const owasp = { ...security.owasp, ...review?.current ? review.owasp : {} };
  return [
    joined([security.classification, security.data.length > 0 && `holds ${security.data.join(", ")}`], "; "),
    ...[...security.threats, ...review?.threats ?? []].map(({ stride, threat, mitigation }) =>
      oneLine(`${stride}: ${threat} (${mitigation ?? "no mitigation"})`)
    ),
    ...OWASP_IDS.map((id) => owasp[id] && `${id.toUpperCase()} ${OWASP[id]}: ${owasp[id]}`),
    review &&
    `Review: ${review.verdict} by ${oneLine(review.by, 60)}${review.current ? "" : ", of an earlier version"}`,
    ...review?.findings.map((finding) => `- ${oneLine(finding)}`) ?? [],
  ];
}

export function renderFeature(feature: FeatureState, { items }: Checklist): string {
  const { key, status, releasedIn, health, testCounts, files, staleDocs } = feature;
  const facts = (["component", "tier", "parent", "chain"] as const)
    .map((name) => feature[name] && `${name} ${oneLine(feature[name])}`);
  const paths = (name: string, all: string[]) => all.length > 0 && `${name}: ${oneLine(someOf(all, 20))}`;
  return joined([
    `${key}: ${oneLine(feature.title)}`,
    joined([
      status + (releasedIn ? ` in ${releasedIn}` : ""),
      `${feature.priority} priority`,
      `tests ${health}${testCounts ? ` (${testCounts.passed} passed at its last proof)` : ""}`,
      ...facts,
      ...(["discovered", "backlog", "deprecated"] as const).filter((flag) => feature[flag]),
    ], " · "),
    feature.file,
    feature.description && `\n${feature.description}`,
    section("Criteria", feature.allCriteria.map(({ text, proven }) => `${proven ? "✓" : "·"} ${oneLine(text)}`)),
    section(
      "Revisions",
      feature.revisions.map(({ summary, breaking }, at) =>
        `${at + 2}. ${oneLine(summary)}${breaking ? " (breaking)" : ""}`
      ),
    ),
    section("Parts", feature.children),
    section("Files", [
      paths("Sources", files.sources),
      paths("Tests", files.tests),
      paths("Docs", files.docs.map((doc) => staleDocs.includes(doc) ? `${doc} (stale)` : doc)),
    ]),
    section("Security", securityLines(feature)),
    section("Versions", feature.versions.slice(-10).map(versionLine)),
    section("Release", items.map((item) => itemLine(item, item.subject !== key))),
  ]);
}

export function renderJourneys(journeys: readonly JourneyState[]): string {
  const rows = journeys.map((
    { key, type, health, weakest = "", title },
  ) => [key, type, health, weakest, oneLine(title, 60)]);
  return columns([["KEY", "TYPE", "HEALTH", "WEAKEST STEP", "TITLE"], ...rows]);
}

export function renderJourney(
  { key, title, type, health, persona, tier, file, description, steps }: JourneyState,
): string {
  const lines = steps.map(({ feature, health, action, expect }, at) =>
    oneLine(joined([`${at + 1}. ${feature} (${health})`, action, expect && `expects: ${expect}`], " · "))
  );
  const facts = oneLine(joined([type, health, persona && `for ${persona}`, tier && `tier ${tier}`], " · "));
  return joined([`${key}: ${oneLine(title)}`, facts, file, description && `\n${description}`, section("Steps", lines)]);
}

export function renderProduct({ product, features, journeys }: Board): string {
  const group = (field: "component" | "tier") =>
    product[`${field}s`].map(({ name, description }) => {
      const amount = features.filter((feature) => feature[field]?.toLowerCase() === name.toLowerCase()).length;
      return oneLine(`${name} (${count(amount, "feature")})${description ? `: ${description}` : ""}`);
    });
  return joined([
    `${oneLine(product.name ?? "This product")}: ${count(features.length, "feature")}, ${
      count(journeys.length, "journey")
    }`,
    product.description,
    product.vision && `Vision: ${oneLine(product.vision)}`,
    `Release tags match ${oneLine(product.release.tags)}. Docs are ${product.release.docs}.`,
    section("Components", group("component")),
    section("Tiers, lowest first", group("tier")),
  ]);
}

export function renderChecklist({ ready, items, skipped }: Checklist): string {
  const groups = [...Map.groupBy(items, ({ subject }) => subject)], open = items.filter(({ met }) => !met).length;
  const left = [...Map.groupBy(skipped, ({ why }) => why)];
  return joined([
    ...groups.flatMap(([subject, own]) => [oneLine(subject), ...own.map((item) => `  ${itemLine(item)}`)]),
    ...left.map(([why, all]) => `Not checked, as ${why}: ${someOf(all.map(({ key }) => key))}`),
    ready ? "Ready to release." : `Not ready: ${open} of ${count(items.length, "item")} unmet.`,
  ]);
}
