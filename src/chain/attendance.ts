/** One attempt to fill a seat, named by the tool-use id of its spawn. */
export interface Attempt {
  id: string;
  at: number;
  agent?: string;
  finished: boolean;
  /** It finished after reporting, and its report counts. */
  sealed: boolean;
}

/** Follows the agents that take seats, from spawn to seal. */
export abstract class Attendance<Spawn extends Attempt, Report> {
  readonly spawns: Spawn[] = [];
  /** By agent, not by seat: which agent sits where may be learnt only after it has reported. */
  private readonly reports = new Map<string, Report>();

  /** Spawns whose agents may still be at work. */
  get working(): Spawn[] {
    return this.spawns.filter(({ finished }) => !finished);
  }

  spawnOf(agent: string): Spawn | undefined {
    return this.spawns.find((spawn) => spawn.agent === agent);
  }

  /** An agent that stopped and went on may still report, unless someone else has its seat by now. */
  mayReport(spawn: Spawn): boolean {
    return !spawn.finished || this.isVacant(spawn);
  }

  bind(id: string, agent: string): void {
    const spawn = this.named(id), mistaken = this.spawnOf(agent);
    if (!spawn) return;
    if (mistaken) mistaken.agent = spawn.agent;
    spawn.agent = agent;
  }

  file(agent: string, report: Report): void {
    this.reports.set(agent, report);
    this.spawnOf(agent)!.finished = false;
  }

  /** `tree` is what the agent left behind, where that is known. */
  finish(id: string, tree?: string): void {
    const spawn = this.named(id), report = spawn?.agent && this.reports.get(spawn.agent);
    if (!spawn) return;
    spawn.finished = true;
    if (report) this.seal(spawn, report, tree);
  }

  private named(id: string): Spawn | undefined {
    return this.spawns.find((spawn) => spawn.id === id);
  }

  /** Whether the seat of this spawn is open to be taken again. */
  protected abstract isVacant(spawn: Spawn): boolean;

  /** Takes a finished agent's report, unless its seat has sealed already. */
  protected abstract seal(spawn: Spawn, report: Report, tree?: string): void;
}
