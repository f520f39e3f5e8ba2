import { count } from "../../core/text.ts";
import { ATTEMPTS_PER_SEAT, SPAWNS_AT_ONCE } from "../crew/staffing.ts";
import { commandsOf, requirementsOf } from "../plan.ts";
import { blocks, describeFinding, type Finding, placeOf } from "../review/findings.ts";
import { awaiting, callDecide, met, type Obligation, type Situation, unmet, type Verdict } from "./obligation.ts";
import { failsOn, passesNow, quoted } from "./runs.ts";

function roundsLeft({ record, rules }: Situation): number {
  const granted = record.decided("extend").reduce((sum, { rounds }) => sum + rounds, rules.rounds);
  const { review } = record;
  return granted - review.rounds.filter((round) => round.counted && review.isComplete(round)).length;
}

function seatStep({ record: { review } }: Situation): Verdict {
  const open = review.openSeats().slice(0, SPAWNS_AT_ONCE).map(({ name }) => name),
    working = review.working.map(({ seat }) => seat.name);
  if (open.length === 0) {
    const text = `Reviewers are at work (${working.join(", ")}). End your turn; call \`next\` once they have finished.`;
    return unmet(`under review: ${working.join(", ")}`, { by: "reviewers", text });
  }
  const attempts = (name: string) =>
    review.spawns.filter(({ round, seat }) => round === review.latest && seat.name === name).length;
  const stuck = open.find((name) => attempts(name) >= ATTEMPTS_PER_SEAT);
  if (stuck) {
    const detail = `${attempts(stuck)} reviewers ended without reporting for the seat ${stuck}`;
    const text =
      `${detail}. Tell the user: a usage limit, or a permission rule against Assay's \`report\` tool, can cause that. ` +
      `Spawn "assay:reviewer" again once it is cleared up, or ${callDecide("waive", "review")}.`;
    return unmet(detail, { by: "person", text });
  }
  const spawn = open.length === 1 ? "Spawn 1 reviewer" : `Spawn ${open.length} reviewers in one message`;
  return unmet(`open seats: ${open.join(", ")}`, {
    by: "model",
    text: `${spawn} (${open.join(", ")}): the Agent tool, subagent_type "assay:reviewer", prompt "Review". ` +
      "Assay replaces the prompt with its own brief. Edit nothing meanwhile, and call `next` when they have finished.",
  });
}

function reviewVerdict(situation: Situation): Verdict {
  const { record: { review, plan }, tree } = situation, round = review.latest;
  const current = round?.tree === tree && round.requirements === requirementsOf(plan);
  if (round && !review.isComplete(round)) {
    return current || review.hasBegun(round) ? seatStep(situation) : awaiting({ kind: "open-round" }, "not reviewed");
  }
  const standing = review.findings.filter(blocks);
  if (standing.length > 0 && roundsLeft(situation) <= 0) return awaiting({ kind: "give-up" }, "out of rounds");
  if (!current) return awaiting({ kind: "open-round" }, round ? "edited since the last review" : "not reviewed");
  if (standing.some(({ dispute }) => dispute?.heard === false)) {
    return awaiting({ kind: "open-round" }, "a dispute waits for the judge");
  }
  const seats = review.rounds.reduce((sum, { seats }) => sum + seats.length, 0);
  return met(`${count(seats, "seat")} reported in ${count(review.rounds.length, "round")}`);
}

export function review(situation: Situation): Obligation[] {
  return [{ id: "review", ...reviewVerdict(situation) }];
}

export function findings(situation: Situation): Obligation[] {
  const all = situation.record.review.findings, standing = all.filter(blocks), id = "findings";
  if (standing.length === 0) {
    const waived = all.filter(({ fate, severity }) => fate === "waived" && severity === "critical").map(({ id }) => id);
    if (waived.length > 0) return [{ id, status: "waived", detail: `a person waived ${waived.join(", ")}` }];
    return [{ id, ...met("no critical finding stands") }];
  }
  const text = `${count(standing.length, "critical finding blocks", "critical findings block")} the chain:\n` +
    `${
      standing.map(describeFinding).join("\n")
    }\nFix each and call \`next\`; a reviewer will judge the fix. If one is ` +
    'wrong, call `next` with "disputes":[{"id","argument"}] and the judge decides. ' +
    `${count(roundsLeft(situation), "round")} left.`;
  const detail = `critical: ${standing.map((finding) => `${finding.id} at ${placeOf(finding)}`).join(", ")}`;
  return [{ id, ...unmet(detail, { by: "model", text }) }];
}

function reproduced(situation: Situation, id: string, finding: Finding, command: string): Verdict {
  const { record } = situation;
  if (![...commandsOf(record.plan), ...record.decided("approve").map(({ command }) => command)].includes(command)) {
    const text = `${describeFinding(finding)}\nThis reproduction must go from red to green, and runs only once the ` +
      `user has approved it: ${callDecide("approve", finding.id)}. If they decline, they can waive ${id}.`;
    return unmet(`${quoted(command)} needs a person's approval`, { by: "person", text });
  }
  const now = passesNow(situation, command);
  if (now.status !== "met") return now;
  const detail = `${quoted(command)} does not fail on the tree in which ${finding.id} was found`;
  const text = `${detail}. Give it a test that does, then call \`next\`. If there is none, ${callDecide("waive", id)}.`;
  return failsOn(situation, id, command, finding.tree, unmet(detail, { by: "model", text }));
}

/** A reviewer's reproducing test has to fail on the reviewed tree and pass on this one. */
export function reproductions(situation: Situation): Obligation[] {
  const { review } = situation.record;
  return review.findings.flatMap((finding) => {
    const { reproduction, severity, fate, dispute } = finding, id = `reproduction-${finding.id}`;
    const live = fate === "fixed" || fate === "standing" && dispute?.heard !== false;
    if (!reproduction || severity === "suggestion" || !live || !review.isComplete(review.rounds[finding.round - 1])) {
      return [];
    }
    return [{ id, ...reproduced(situation, id, finding, reproduction), basis: reproduction }];
  });
}

export function selfReview({ record, tree }: Situation): Obligation[] {
  if (record.notes.has(tree)) return [{ id: "self-review", ...met("done on this tree") }];
  const important = record.review.findings.filter(({ severity, fate }) =>
    severity === "important" && fate === "standing"
  );
  const text = [
    "Self-review: reread your whole diff for missed criteria, edge cases, needless code and leftovers.",
    ...important.length > 0 ? ["Fix each of these, or say why not:", ...important.map(describeFinding)] : [],
    "If you edit, call `next`: edits are tested and reviewed too. Otherwise call `next` with a `note` of what you found.",
  ].join("\n");
  return [{ id: "self-review", ...unmet("not done on this tree", { by: "model", text }) }];
}
