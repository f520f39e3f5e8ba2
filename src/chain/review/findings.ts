import { oneLine } from "../../core/text.ts";
import type { GradedFinding, Severity } from "./facts.ts";

export interface Finding extends GradedFinding {
  id: string;
  /** The tree that was under review. */
  tree: string;
  round: number;
  seats: string[];
  /** What other seats said about the same place. */
  otherClaims: string[];
  fate: "standing" | "fixed" | "dismissed" | "waived" | "unsupported";
  /** The latest reviewer's reason for that fate. */
  ruling?: string;
  /** The tree in which a reviewer saw the fix. */
  fixedIn?: string;
  dispute?: { argument: string; heard: boolean };
}

const RANK: Record<Severity, number> = { suggestion: 0, important: 1, critical: 2 };

export const bySeverity = (one: Finding, other: Finding): number => RANK[other.severity] - RANK[one.severity];

export const squeeze = (text: string): string => text.replace(/\s+/g, "");

export const blocks = ({ severity, fate }: Finding): boolean => severity === "critical" && fate === "standing";

/** Two seats that cite the same place mean the same fault. One seat that cites it twice means two. */
function isDuplicate(known: Finding, filed: GradedFinding, seat: string): boolean {
  const [one, other] = [squeeze(known.quote), squeeze(filed.quote)];
  return known.fate === "standing" && !known.dispute && filed.grade !== "unsupported" &&
    known.path === filed.path && known.line === filed.line && (one.includes(other) || other.includes(one)) &&
    (!known.seats.includes(seat) || known.claim === filed.claim);
}

/** Adds a seat's finding to `findings`, or merges it into its duplicate. No claim is lost, and severity only rises. */
export function file(findings: Finding[], filed: GradedFinding, seat: string, round: number, tree: string): void {
  const known = findings.find((finding) => isDuplicate(finding, filed, seat));
  if (!known) {
    const fate = filed.grade === "unsupported" ? "unsupported" : "standing";
    findings.push({ ...filed, id: `F${findings.length + 1}`, tree, round, seats: [seat], otherClaims: [], fate });
    return;
  }
  const claims = [known.claim, ...known.otherClaims, filed.claim];
  if (RANK[filed.severity] > RANK[known.severity]) {
    Object.assign(known, { severity: filed.severity, claim: filed.claim });
  }
  known.otherClaims = [...new Set(claims)].filter((claim) => claim !== known.claim);
  known.reproduction ??= filed.reproduction;
  if (!known.seats.includes(seat)) known.seats.push(seat);
}

export function placeOf({ path, line }: GradedFinding): string {
  return oneLine(line ? `${path}:${line}` : path, 200);
}

/** A finding in full, for whoever has to act on it. */
export function describeFinding(finding: Finding): string {
  return [
    `${finding.id} (${finding.severity}) ${placeOf(finding)}: ${oneLine(finding.claim)}`,
    `   quote: ${oneLine(finding.quote, 300)}`,
    ...finding.otherClaims.map((claim) => `   also: ${oneLine(claim)}`),
    ...finding.reproduction ? [`   reproduce with: ${oneLine(finding.reproduction)}`] : [],
    ...finding.dispute?.heard ? ["   the judge has heard its dispute"] : [],
    ...finding.ruling ? [`   latest ruling: ${oneLine(finding.ruling)}`] : [],
  ].join("\n");
}
