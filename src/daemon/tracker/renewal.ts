// The verify flow renews a proof on checks alone. Nobody reviews those, so the person is told which of them are new.
import type { Plan } from "../../chain/plan.ts";
import { storedReceipt } from "../../chain/receipt/store.ts";
import { plainText } from "../../tracker/keys.ts";
import { ofType } from "../../tracker/records.ts";
import type { Survey } from "../../tracker/survey.ts";

/** The check by which a reviewed chain last proved each criterion of a feature, by the criterion's plain text. */
export async function provenChecks(survey: Survey, key: string): Promise<Map<string, string>> {
  const checks = new Map<string, string>();
  for (const { state, receipt, criteria } of ofType((await survey.records()).get(key) ?? [], "proof").reverse()) {
    if (state !== "proven" || !receipt || criteria.every((text) => checks.has(plainText(text)))) continue;
    const stored = await storedReceipt(survey.worktree.root, receipt).catch(() => undefined);
    for (const { text, check } of stored?.criteria ?? []) if (check) checks.getOrInsert(plainText(text), check);
  }
  return checks;
}

export function renewalNote(key: string, criteria: Plan["criteria"], earlier: ReadonlyMap<string, string>): string {
  const fresh = criteria.flatMap(({ text, check }, at) =>
    check && check !== earlier.get(plainText(text)) ? [at + 1] : []
  );
  const checks = fresh.length > 0
    ? `No chain has proven it by check ${fresh.join(", ")}.`
    : "Its checks proved it before.";
  return `Counts as the proof of ${key}, with no review. ${checks}`;
}
