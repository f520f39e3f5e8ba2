import { FEATURES } from "../git/tracker-files.ts";
import type { Board, CheckItem, FeatureState, JourneyState } from "./board.ts";

export interface Checklist {
  ready: boolean;
  items: CheckItem[];
  /** The features that a check of the whole product leaves out. */
  skipped: { key: string; why: string }[];
}

function whySkipped({ deprecated, backlog, discovered, status, health }: FeatureState): string | undefined {
  if (deprecated) return "deprecated";
  if (backlog) return "in the backlog";
  return discovered && status === "released" && health === "untested" ? "released before it was tracked" : undefined;
}

function family({ features }: Board, head: FeatureState): FeatureState[] {
  const byKey = new Map(features.map((feature) => [feature.key, feature])), members = new Set([head]);
  for (const { children } of members) {
    for (const child of children.map((key) => byKey.get(key)!)) if (!child.backlog) members.add(child);
  }
  return [...members];
}

function journeyItem({ key, steps, health, weakest }: JourneyState): CheckItem {
  const fault = steps.length > 0 ? `its weakest step, ${weakest}, is ${health}` : "it has no steps";
  const met = health === "passing";
  return { id: "journey", subject: key, met, detail: met ? "every step is passing" : fault };
}

/** What stands between a feature, or the whole product, and a release. */
export function releaseChecklist(board: Board, only?: FeatureState): Checklist {
  const features = only ? family(board, only) : board.features.filter((feature) => !whySkipped(feature));
  const keys = new Set(features.map(({ key }) => key)), files = new Set(features.map(({ file }) => file));
  const journeys = board.journeys.filter(({ type, steps }) =>
    type === "critical" && (!only || steps.some(({ feature }) => keys.has(feature)))
  );
  // A journey or a product that cannot be read may be the one that would have said no.
  const problems = board.problems.filter(({ file }) => !only || files.has(file) || !file.startsWith(FEATURES));
  const items = [
    ...problems.map(({ file, line, message }): CheckItem => ({
      id: "definition",
      subject: `${file}:${line}`,
      met: false,
      detail: message,
    })),
    ...features.flatMap(({ checklist }) => checklist),
    ...journeys.map(journeyItem),
  ];
  const skipped = only ? [] : board.features.filter(whySkipped).map((one) => ({ key: one.key, why: whySkipped(one)! }));
  return { ready: items.every(({ met }) => met), items, skipped };
}
