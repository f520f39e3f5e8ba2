import { globSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../core/digest.ts";
import { entryAt } from "../core/files.ts";
import { removeTree } from "../runner/files.ts";

const KEEP_MS = 30 * 24 * 3600_000;

/** Where a check of the running app leaves what it saw. A later run on the same tree replaces it. */
export const evidenceFolder = (home: string, chain: string, tree: string, command: string): string =>
  join(home, "evidence", chain, `${tree.slice(0, 8)}-${digest(command).slice(0, 8)}`);

export async function expireEvidence(home: string): Promise<void> {
  for (const chain of globSync("evidence/*", { cwd: home })) {
    if (entryAt(join(home, chain))!.mtimeMs < Date.now() - KEEP_MS) await removeTree(join(home, chain));
  }
}
