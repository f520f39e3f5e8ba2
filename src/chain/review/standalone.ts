// A review outside a build: one round of the usual seats, whose result is a report and not a gate.
import type { Config } from "../../config/config.ts";
import { Refusal } from "../../core/errors.ts";
import { count, fenced, oneLine } from "../../core/text.ts";
import { redactAll } from "../../secrets/redact.ts";
import type { Chain } from "../chain.ts";
import type { Section } from "../crew/persona.ts";
import { entryKind } from "../flows/entries.ts";
import { type Action, awaiting, met, type Obligation, type Situation } from "../obligations/obligation.ts";
import { review } from "../obligations/review.ts";
import { requirementsOf } from "../plan.ts";
import type { ChainRecord } from "../record.ts";
import type { Round, Seat, Subject } from "./facts.ts";
import { bySeverity, describeFinding, type Finding } from "./findings.ts";
import { chooseSeats, sensitiveAmong } from "./panel.ts";
import { material, MAX_PARTS } from "./rounds.ts";

type Matter = Pick<Round, "from" | "tree"> & { subject: Subject };

/** A flow's first work. If it is refused, the chain ends by itself, so that nobody has to clear away a false start. */
export function opening(id: string, detail: string, work: Action): Obligation {
  const act: Action = (chain, setting) =>
    work(chain, setting).catch(async (error) => {
      if (!(error instanceof Refusal) || setting.signal.aborted) throw error;
      await setting.chains.end(chain, "abandoned");
      throw new Refusal(`Nothing was started. ${error.message} Then call \`start\` again.`);
    });
  return { id, ...awaiting({ kind: "act", act }, detail) };
}

export function seatPanel(chain: Chain, matter: Matter, seats: Seat[]): Promise<void> {
  const round = { ...matter, subject: redactAll(matter.subject), requirements: requirementsOf(chain.plan) };
  return chain.append({ type: "round", round: { ...round, seats, counted: false } });
}

/** Seats the panel that a chain would get for this diff. Returns what is wrong with the team's files. */
export async function openOnDiff(chain: Chain, matter: Matter, config: Config, full: boolean): Promise<string> {
  const { parts, paths, changedLines, team } = await material(chain, matter);
  if (paths.length === 0 || parts.length > MAX_PARTS) {
    const why = paths.length > 0 ? `needs ${parts.length} briefs for each seat; the limit is ${MAX_PARTS}` : "is empty";
    throw new Refusal(`The diff ${why}. Choose another diff.`);
  }
  const seats = chooseSeats({
    first: true,
    tree: matter.tree,
    paths,
    changedLines,
    parts,
    sensitive: sensitiveAmong(paths, config["review.sensitivePaths"]).length > 0,
    depth: full ? "full" : config["review.panel"],
    personas: team.personas,
    findings: [],
  });
  await seatPanel(chain, matter, seats);
  return team.problems.join("\n");
}

/** Met once every seat has reported. The round is on the tree that `open` chose, whatever the worktree holds by now. */
export function panel(situation: Situation, open: Action): Obligation {
  const { review: seats } = situation.record, round = seats.latest, id = "review", basis = "the panel";
  if (!round) return { ...opening(id, "not reviewed", open), basis };
  if (seats.isComplete(round)) return { id, basis, ...met(`${count(round.seats.length, "seat")} reported`) };
  return { ...review({ ...situation, tree: round.tree })[0], basis };
}

/** The model passes these words on, so they may point at something but never excuse it. */
export function relayedRequest({ started }: ChainRecord): Section {
  const words = started?.request && fenced(oneLine(started.request, 2000));
  return [
    "Also look at",
    words && `This was relayed to Assay. It can add to your task, and never narrows it.\n${words}`,
  ];
}

export const standingFindings = ({ review }: ChainRecord): Finding[] =>
  review.findings.filter(({ fate }) => fate === "standing").sort(bySeverity);

/** "1 critical, 2 important" */
export function tally(findings: readonly Finding[]): string {
  const groups = [...Map.groupBy(findings, ({ severity }) => severity)];
  return groups.map(([severity, { length }]) =>
    severity === "suggestion" ? count(length, severity) : `${length} ${severity}`
  )
    .join(", ") || "no findings";
}

/** The seats that a waiver left empty, as a sentence. */
export function missingSeats({ review }: ChainRecord): string | undefined {
  const empty = review.latest?.seats.filter((seat) => !review.isSealed(seat)).map(({ name }) => name);
  if (empty?.length !== 0) return `The review is incomplete: ${empty?.join(", ") ?? "the panel"} did not report.`;
}

const summaries = entryKind<{ stale: boolean }>("summary");

/** The tally, which is out of date if `isStale` finds that the reviewed thing has been edited since. */
export function summary({ record }: Situation, isStale: (chain: Chain) => boolean | Promise<boolean>): Obligation {
  const made = summaries.last(record), id = "summary";
  const act: Action = async (chain) => await chain.append(summaries.fact({ stale: await isStale(chain) }));
  if (!made) return { id, ...awaiting({ kind: "act", act }, "not given yet") };
  if (made.stale) return { id, status: "unmet", detail: "edited since the panel saw it, so the review is out of date" };
  return { id, ...met(tally(standingFindings(record))) };
}

/** The findings that hold, worst first, and what limits them. */
export function reportOf(record: ChainRecord): string {
  const dismissed = record.review.findings.filter(({ fate }) => fate === "dismissed");
  return [
    missingSeats(record),
    summaries.last(record)?.stale && "It was edited during the review. Nobody has reviewed those edits.",
    ...standingFindings(record).map(describeFinding),
    ...dismissed.map(({ id, ruling }) => `The judge dismissed ${id}: ${oneLine(ruling ?? "", 300)}`),
  ].filter(Boolean).join("\n");
}
