import { assess, type Assessment } from "../../../chain/flow.ts";

const EARLIER_TREES = 5;

/** For each unmet obligation that was met before an edit, the evidence that met it. */
export function staleEvidence({ obligations, situation: { record, tree, rules } }: Assessment): Map<string, string> {
  const unmet = new Set(obligations.filter(({ status }) => status === "unmet").map(({ id }) => id));
  const trees = new Set(
    record.inspections.map((made) => made.tree).filter((made) => made !== tree).slice(-EARLIER_TREES),
  );
  const earlier = unmet.size > 0 ? [...trees].flatMap((before) => assess(record, before, rules).obligations) : [];
  return new Map(
    earlier.filter(({ id, status }) => status === "met" && unmet.has(id)).map(({ id, detail }) => [id, detail]),
  );
}
