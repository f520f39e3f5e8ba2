import * as z from "zod";
import { oneLine } from "../../core/text.ts";
import type { Chain } from "../chain.ts";
import type { Citation, Grade } from "../review/facts.ts";
import { gradeFindings } from "../review/grading.ts";

/** A statement about the code, and the text that it rests on. */
export interface Claim extends Citation {
  claim: string;
}

export type Graded<T> = T & { grade: Grade };

export const claimSchema = z.object({
  claim: z.string().trim().min(1).max(1000),
  path: z.string().trim().min(1).max(1000),
  line: z.number().int().positive().nullish().transform((line) => line ?? undefined),
  quote: z.string().max(2000),
});

/** For a brief or a step that asks for claims. */
export const HOW_TO_CITE = 'A claim is {"claim","path","line","quote"}. `quote` is text copied from the file at ' +
  "`path` and `line`. Assay looks each quote up, and a claim whose quote is not there counts for nothing.";

/** Looks each quote up in `tree`, and corrects its path and line. Unlike a finding, it cannot rest on a criterion. */
export async function gradeClaims<T extends Claim>(
  { place: { root }, folder }: Pick<Chain, "place" | "folder">,
  tree: string,
  claims: readonly T[],
): Promise<Graded<T>[]> {
  const filed = claims.map(({ claim, path, line, quote }) => ({
    claim,
    path,
    line,
    quote,
    severity: "suggestion" as const,
  }));
  const graded = await gradeFindings(filed, { root, folder, trees: [tree], criteria: [] });
  return graded.map(({ path, line, grade }, index) => ({ ...claims[index], path, line, grade }));
}

export const isSupported = ({ grade }: { grade: Grade }): boolean => grade !== "unsupported";

export function describeClaim({ claim, path, line, quote, grade }: Graded<Claim>): string {
  return `${oneLine(claim)} (${oneLine(path, 200)}${line ? `:${line}` : ""}, ${grade}: "${oneLine(quote, 160)}")`;
}

/** What to tell whoever made the claims, if a quote was not found. */
export function doubtsAbout(claims: readonly Graded<Claim>[]): string | undefined {
  const lines = claims.filter((claim) => !isSupported(claim))
    .map(({ path, quote }) => `"${oneLine(quote, 80)}" is not in ${oneLine(path, 200)}.`);
  return lines.length > 0 ? `Unsupported, so these count for nothing:\n${lines.slice(0, 20).join("\n")}` : undefined;
}
