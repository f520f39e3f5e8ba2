import { existsSync } from "node:fs";
import type { Config } from "../../config/config.ts";
import { Refusal } from "../../core/errors.ts";
import { changedFiles, patchBetween } from "../../git/diff.ts";
import { hasObject } from "../../git/history.ts";
import { redact } from "../../secrets/redact.ts";
import type { Chain } from "../chain.ts";
import type { Rules } from "../facts.ts";
import { assess } from "../flow.ts";
import { requirementsOf } from "../plan.ts";
import { writeBrief } from "./brief.ts";
import { type DiffParts, splitDiff } from "./diff-parts.ts";
import type { GradedFinding, Round, Ruling, Seat } from "./facts.ts";
import { blocks, type Finding } from "./findings.ts";
import { gradeFindings } from "./grading.ts";
import { writeInertCopy } from "./inert-copy.ts";
import { chooseSeats, sensitiveAmong } from "./panel.ts";
import { changedPaths } from "./renames.ts";
import type { Spawn } from "./review.ts";
import { readTeam, type Team } from "./team.ts";

export const MAX_PARTS = 30;

export type Material = DiffParts & { paths: string[]; team: Team };

export async function material(
  chain: Chain,
  { from, tree, subject }: Pick<Round, "from" | "tree" | "subject">,
): Promise<Material> {
  const { root } = chain.place;
  const [patch, files, team] = await Promise.all([
    patchBetween(root, from, tree),
    changedFiles(root, from, tree),
    readTeam(root, subject?.trusted ?? chain.opened.base.tree),
  ]);
  return { ...splitDiff(patch), paths: files.map(({ path }) => path), team };
}

/** Whether every file that the fix touched is again as it was when the finding was made. */
async function hasRelapsed(root: string, { fate, tree: faulty, fixedIn }: Finding, tree: string): Promise<boolean> {
  if (fate !== "fixed" || !await hasObject(root, faulty) || !await hasObject(root, fixedIn!)) return false;
  const differing = new Set((await changedFiles(root, faulty, tree)).map(({ path }) => path));
  return !(await changedFiles(root, faulty, fixedIn!)).some(({ path }) => differing.has(path));
}

/** Opens a round on all that no reviewer has seen. Returns what is wrong with the team's files. */
export async function openRound(chain: Chain, tree: string, config: Config): Promise<string[]> {
  const { review } = chain, requirements = requirementsOf(chain.plan);
  const last = review.rounds.findLast((round) => review.isComplete(round));
  // Nothing refers to a reviewed tree, so git may collect it after some weeks.
  const first = last?.requirements !== requirements || !await hasObject(chain.place.root, last.tree);
  const from = first ? chain.opened.base.tree : last.tree;
  const { parts, paths, changedLines, team } = await material(chain, { from, tree });
  if (parts.length > MAX_PARTS) {
    throw new Refusal(
      `The diff needs ${parts.length} briefs for each seat; the limit is ${MAX_PARTS}. Leave generated files out, or ` +
        'split the work. Otherwise the user can waive the review: `decide` with {"action":"waive","target":"review"}.',
    );
  }
  const counted = last !== undefined && review.findings.some(blocks);
  for (const finding of review.findings) {
    if (await hasRelapsed(chain.place.root, finding, tree)) {
      await chain.append({ type: "relapsed", finding: finding.id });
    }
  }
  const seats = chooseSeats({
    first,
    tree,
    paths,
    changedLines,
    parts,
    sensitive: sensitiveAmong(paths, config["review.sensitivePaths"]).length > 0,
    depth: config["review.panel"],
    personas: team.personas,
    findings: review.findings,
  });
  await chain.append({
    type: "round",
    round: { from, tree, requirements, seats, counted },
  });
  return team.problems;
}

/** Gives the next open seat to a spawn, with its brief; undefined when there is none. */
export async function takeSeat(
  chain: Chain,
  spawn: string,
  rules: Rules,
): Promise<{ seat: Seat; brief: string } | undefined> {
  const round = chain.review.latest!;
  // The hook may be asked twice about one call.
  const known = chain.review.working.find(({ id }) => id === spawn), seat = known?.seat ?? chain.review.openSeats()[0];
  if (!seat) return undefined;
  if (!known) await chain.append({ type: "spawned", spawn, seat: seat.name });
  try {
    // A copy that has waited for days has been cleared away.
    const copy = round.subject?.root;
    if (copy && !existsSync(copy)) await writeInertCopy(chain.place.root, round.tree, copy);
    const [read, { bystanders }] = await Promise.all([material(chain, round), chain.snapshot()]);
    return {
      seat,
      brief: writeBrief({ seat, round, assessment: assess(chain, round.tree, rules), bystanders, ...read }),
    };
  } catch (error) {
    await chain.append({ type: "finished", spawn });
    throw error;
  }
}

/** Grades and stores a reviewer's result. Until its seat seals, a later report replaces it. */
export async function fileReport(
  chain: Chain,
  { agent, round }: Spawn,
  filed: Omit<GradedFinding, "grade">[],
  rulings: Ruling[],
): Promise<GradedFinding[]> {
  const files = filed.length > 0 ? await changedPaths(chain.place.root, round.from, round.tree) : [];
  const graded = await gradeFindings(filed, {
    root: chain.place.root,
    copy: round.subject?.root,
    plan: round.subject?.plan,
    folder: chain.folder,
    trees: [...new Set([round.tree, round.from, ...round.subject ? [] : [chain.opened.base.tree]])],
    formerly: new Map(files.map(({ path, oldPath }) => [path, oldPath])),
    criteria: chain.plan.criteria.map(({ text }) => text),
  });
  const findings = graded.map((finding) => ({
    ...finding,
    path: redact(finding.path),
    quote: redact(finding.quote),
    claim: redact(finding.claim),
    // Nothing is run in a review that stands alone, and the command may have come from a stranger's diff.
    reproduction: round.subject ? undefined : finding.reproduction,
  }));
  await chain.append({
    type: "reported",
    agent: agent!,
    findings,
    rulings: rulings.map(({ id, verdict, reason }) => ({
      id: id.toUpperCase(),
      verdict,
      reason: reason && redact(reason),
    })),
  });
  return findings;
}
