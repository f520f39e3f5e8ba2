import { type Attempt, Attendance } from "../attendance.ts";
import type { Timed } from "../facts.ts";
import type { GradedFinding, ReviewFact, Round, Ruling, Seat } from "./facts.ts";
import { file, type Finding } from "./findings.ts";

export interface Spawn extends Attempt {
  round: Round;
  seat: Seat;
}

interface Report {
  findings: GradedFinding[];
  rulings: Ruling[];
}

/** The review so far, folded from its facts. */
export class Review extends Attendance<Spawn, Report> {
  readonly rounds: Round[] = [];
  readonly findings: Finding[] = [];

  apply(fact: Timed<ReviewFact>): void {
    switch (fact.type) {
      case "round":
        // A round that nobody sat in is replaced, and costs nothing.
        if (this.latest && !this.hasBegun(this.latest)) this.rounds.pop();
        this.rounds.push(fact.round);
        break;
      case "spawned": {
        const round = this.latest!, seat = round.seats.find(({ name }) => name === fact.seat)!;
        this.spawns.push({ id: fact.spawn, at: fact.at, round, seat, finished: false, sealed: false });
        break;
      }
      case "reported":
        this.file(fact.agent, fact);
        break;
      case "inherited":
        this.findings.push({ ...fact.finding, id: `F${this.findings.length + 1}` });
        break;
      case "relapsed":
        Object.assign(this.finding(fact.finding)!, { fate: "standing", ruling: "its fix was taken back" });
        break;
      case "disputed":
        this.finding(fact.finding)!.dispute = { argument: fact.argument, heard: false };
    }
  }

  get latest(): Round | undefined {
    return this.rounds.at(-1);
  }

  finding(id: string): Finding | undefined {
    return this.findings.find((finding) => finding.id === id.trim().toUpperCase());
  }

  isSealed(seat: Seat): boolean {
    return this.spawns.some((spawn) => spawn.seat === seat && spawn.sealed);
  }

  isComplete(round: Round): boolean {
    return round.seats.every((seat) => this.isSealed(seat));
  }

  hasBegun(round: Round): boolean {
    return this.spawns.some((spawn) => spawn.round === round && (spawn.sealed || !spawn.finished));
  }

  /** The seats that a spawn can take now. The judge waits for all the others, whose findings it reads. */
  openSeats(): Seat[] {
    const unsealed = this.latest?.seats.filter((seat) => !this.isSealed(seat)) ?? [];
    const panel = unsealed.filter(({ role }) => role !== "judge");
    return (panel.length > 0 ? panel : unsealed).filter((seat) => !this.working.some((spawn) => spawn.seat === seat));
  }

  protected isVacant({ seat }: Spawn): boolean {
    return this.openSeats().includes(seat);
  }

  protected seal(spawn: Spawn, report: Report): void {
    if (this.isSealed(spawn.seat)) return;
    spawn.sealed = true;
    for (const id of spawn.seat.rulesOn) this.rule(spawn, id, report.rulings.findLast((ruling) => ruling.id === id));
    const round = this.rounds.indexOf(spawn.round) + 1;
    for (const finding of report.findings) file(this.findings, finding, spawn.seat.name, round, spawn.round.tree);
    if (spawn.round.subject && spawn.seat.role !== "judge") this.referToJudge(spawn);
  }

  /** A review that stands alone has no author to dispute it, so its judge checks every finding that matters. */
  private referToJudge({ round, seat }: Spawn): void {
    const referred = new Set(round.seats.flatMap(({ rulesOn }) => rulesOn));
    const fresh = this.findings.filter(({ id, fate, severity }) =>
      fate === "standing" && severity !== "suggestion" && !referred.has(id)
    );
    const judge = round.seats.find(({ role, part }) => role === "judge" && part === seat.part);
    judge?.rulesOn.push(...fresh.map(({ id }) => id));
  }

  private rule(spawn: Spawn, id: string, given: Ruling | undefined): void {
    const finding = this.finding(id)!, open = verdictsOpenTo(spawn, finding);
    if (finding.fate !== "standing") return;
    const ruling = given && open.includes(given.verdict) ? given : undefined;
    if (open.includes("wrong") && finding.dispute) finding.dispute.heard = true;
    if (ruling?.verdict === "fixed") Object.assign(finding, { fate: "fixed", fixedIn: spawn.round.tree });
    if (ruling?.verdict === "wrong") finding.fate = "dismissed";
    finding.ruling = ruling ? ruling.reason ?? ruling.verdict : `${spawn.seat.name} gave no verdict, so it stands`;
  }
}

/** Nothing is fixed on the tree in which it was found, and only a judge can call a finding wrong. */
export function verdictsOpenTo({ seat, round }: Pick<Spawn, "seat" | "round">, finding: Finding): Ruling["verdict"][] {
  return [
    "stands",
    ...round.tree !== finding.tree ? ["fixed" as const] : [],
    ...seat.role === "judge" && (finding.dispute || round.subject) ? ["wrong" as const] : [],
  ];
}
