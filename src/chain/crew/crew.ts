import { type Attempt, Attendance } from "../attendance.ts";
import type { Timed } from "../facts.ts";
import type { AgentKind, Assignment, Filing } from "./persona.ts";

export type CrewFact =
  /** What the next spawns are given. It replaces the last offer. */
  | { type: "offered"; seats: Assignment[] }
  | { type: "assigned"; spawn: string; seat: Assignment; kind: AgentKind }
  /** The tree that a spawn was given. */
  | { type: "began"; spawn: string; tree: string }
  | { type: "filed"; agent: string; filing: Filing };

export interface Shift extends Attempt {
  seat: Assignment;
  kind: AgentKind;
  from?: string;
}

/** Sealed work. `from` is the tree before the first attempt at it, and `to` the tree that its agent left. */
export interface Work<Result = unknown, About = unknown> extends Filing<Result> {
  seat: Assignment<About>;
  agent: string;
  at: number;
  from: string;
  to: string;
}

/** The personas that a flow has put to work, folded from their facts. */
export class Crew extends Attendance<Shift, Filing> {
  offered: readonly Assignment[] = [];
  /** In the order in which it was sealed. */
  private readonly sealed = new Map<string, Work>();

  apply(fact: Timed<CrewFact>): void {
    switch (fact.type) {
      case "offered":
        this.offered = fact.seats;
        break;
      case "assigned": {
        const { spawn: id, at, seat, kind } = fact;
        this.spawns.push({ id, at, seat, kind, finished: false, sealed: false });
        break;
      }
      case "began":
        this.spawns.find(({ id }) => id === fact.spawn)!.from = fact.tree;
        break;
      case "filed":
        this.file(fact.agent, fact.filing);
    }
  }

  work<Result = unknown, About = unknown>(key: string): Work<Result, About> | undefined {
    return this.sealed.get(key) as Work<Result, About> | undefined;
  }

  workOf<Result = unknown, About = unknown>(role: string): Work<Result, About>[] {
    return [...this.sealed.values()].filter(({ seat }) => seat.role === role) as Work<Result, About>[];
  }

  attemptsAt(key: string): Shift[] {
    return this.spawns.filter(({ seat }) => seat.key === key);
  }

  /** Nobody has done it, and nobody is at it. */
  isOpen({ key }: Assignment): boolean {
    return !this.sealed.has(key) && this.attemptsAt(key).every(({ finished }) => finished);
  }

  protected isVacant({ seat }: Shift): boolean {
    return this.isOpen(seat) && this.offered.some(({ key }) => key === seat.key);
  }

  protected seal(shift: Shift, filing: Filing, to = filing.tree): void {
    const { seat, at } = shift, from = this.attemptsAt(seat.key).find(({ from }) => from)?.from ?? to;
    if (this.sealed.has(seat.key)) return;
    shift.sealed = true;
    this.sealed.set(seat.key, { ...filing, seat, agent: shift.agent!, at, from, to });
  }
}
