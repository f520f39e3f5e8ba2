import type { Timed } from "../facts.ts";
import type { GradedFinding, ReviewFact, Round, Ruling, Seat } from "./facts.ts";
import { file, type Finding } from "./findings.ts";

/** One attempt to fill a seat. */
export interface Spawn {
  id: string;
  at: number;
  round: Round;
  seat: Seat;
  agent?: string;
  finished: boolean;
  /** It finished after reporting, and its report counts. */
  sealed: boolean;
}

/** The review so far, folded from its facts. */
export class Review {
  readonly rounds: Round[] = [];
  readonly spawns: Spawn[] = [];
  readonly findings: Finding[] = [];
  /** By agent, not by seat: which agent sits where may be learnt only after it has reported. */
  private readonly reports = new Map<string, { findings: GradedFinding[]; rulings: Ruling[] }>();

  apply(fact: Timed<ReviewFact>): void {
    const spawn = "spawn" in fact ? this.spawns.find(({ id }) => id === fact.spawn) : undefined;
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
      case "bound": {
        const mistaken = this.spawnOf(fact.agent);
        if (mistaken) mistaken.agent = spawn!.agent;
        spawn!.agent = fact.agent;
        break;
      }
      case "reported":
        this.reports.set(fact.agent, fact);
        this.spawnOf(fact.agent)!.finished = false;
        break;
      case "finished":
        this.finish(spawn!);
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

  /** Spawns whose agents may still be at work. */
  get working(): Spawn[] {
    return this.spawns.filter(({ finished }) => !finished);
  }

  finding(id: string): Finding | undefined {
    return this.findings.find((finding) => finding.id === id.trim().toUpperCase());
  }

  spawnOf(agent: string): Spawn | undefined {
    return this.spawns.find((spawn) => spawn.agent === agent);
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

  /** An agent that stopped and went on may still report, unless someone else has its seat by now. */
  mayReport(spawn: Spawn): boolean {
    return !spawn.finished || this.openSeats().includes(spawn.seat);
  }

  private finish(spawn: Spawn): void {
    const report = spawn.agent && this.reports.get(spawn.agent);
    spawn.finished = true;
    if (!report || this.isSealed(spawn.seat)) return;
    spawn.sealed = true;
    for (const id of spawn.seat.rulesOn) this.rule(spawn, id, report.rulings.findLast((ruling) => ruling.id === id));
    const round = this.rounds.indexOf(spawn.round) + 1;
    for (const finding of report.findings) file(this.findings, finding, spawn.seat.name, round, spawn.round.tree);
  }

  private rule(spawn: Spawn, id: string, given: Ruling | undefined): void {
    const finding = this.finding(id)!, open = verdictsOpenTo(spawn, finding);
    if (finding.fate !== "standing") return;
    const ruling = given && open.includes(given.verdict) ? given : undefined;
    if (open.includes("wrong")) finding.dispute!.heard = true;
    if (ruling?.verdict === "fixed") Object.assign(finding, { fate: "fixed", fixedIn: spawn.round.tree });
    if (ruling?.verdict === "wrong") finding.fate = "dismissed";
    finding.ruling = ruling ? ruling.reason ?? ruling.verdict : `${spawn.seat.name} gave no verdict, so it stands`;
  }
}

/** Nothing is fixed on the tree in which it was found, and only the judge of a dispute can call a finding wrong. */
export function verdictsOpenTo({ seat, round }: Pick<Spawn, "seat" | "round">, finding: Finding): Ruling["verdict"][] {
  return [
    "stands",
    ...round.tree !== finding.tree ? ["fixed" as const] : [],
    ...seat.role === "judge" && finding.dispute ? ["wrong" as const] : [],
  ];
}
