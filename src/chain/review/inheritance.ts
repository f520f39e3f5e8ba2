import { readFiles } from "../../git/blobs.ts";
import type { Chain } from "../chain.ts";
import { blocks } from "./findings.ts";
import { Quotable } from "./grading.ts";

/** Starting a new chain clears no finding: one stands again if its quote is in the new chain's own change. */
export async function inheritFindings(chain: Chain, previous: Chain): Promise<void> {
  const standing = previous.review.findings.filter(blocks), paths = standing.map(({ path }) => path);
  if (!chain.found || standing.length === 0) return;
  const [base, now] = await Promise.all(
    [chain.opened.base, chain.found].map(({ tree }) => readFiles(chain.place.root, tree, paths)),
  );
  for (const finding of standing) {
    const text = now.get(finding.path);
    const quoted = text !== undefined && text !== base.get(finding.path) && new Quotable(text).find(finding);
    if (!quoted && finding.tree !== chain.found.tree) continue;
    await chain.append({ type: "inherited", finding: { ...finding, round: 0, reproduction: undefined } });
  }
}
