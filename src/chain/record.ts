import { needsApp } from "../runner/app/recipe.ts";
import { Crew, type Shift } from "./crew/crew.ts";
import type { Decision, Fact, FactOf, Inspection, Owner, Place, Run, Timed } from "./facts.ts";
import type { Plan } from "./plan.ts";
import { Review, type Spawn } from "./review/review.ts";

/** All that is known about a chain, folded from its facts. Nothing here is stored. */
export class ChainRecord {
  opened!: FactOf<"opened">;
  found?: FactOf<"found">;
  foundAside?: ReadonlySet<string>;
  readonly history: Timed<Fact>[] = [];
  plan!: Plan;
  /** The latest plan that a person approved. A started flow has none at first. */
  approved?: FactOf<"approved">;
  started?: FactOf<"started">;
  /** Where the commands run, relative to the worktree. */
  folder = "";
  place!: Place;
  /** Every branch that it has been on. */
  readonly branches: Set<string> = new Set();
  owner?: Owner;
  /** The owning session has ended. */
  ownerLeft = false;
  /** The session that it was taken from, which may not simply take it back. */
  formerOwner?: string;
  /** The owner's turn is under way, so a commit does not deliver the chain yet. */
  inTurn = false;
  runs: Timed<Run>[] = [];
  readonly inspections: Inspection[] = [];
  readonly review: Review = new Review();
  readonly crew: Crew = new Crew();
  /** A flow's own facts, by kind. */
  readonly entries: Map<string, Timed<object>[]> = new Map();
  readonly decisions: FactOf<"decided">[] = [];
  /** Self-review notes by tree. */
  readonly notes: Map<string, string> = new Map();
  /** Paths that the session wrote, which no run can claim as its output. */
  readonly written: Set<string> = new Set();
  /** Untracked files that a run made, and when runs last ended. */
  readonly outputs: Set<string> = new Set();
  outputsAt = 0;
  /** The failing run that ended strict TDD's first phase. */
  red?: FactOf<"red">;
  paused = false;
  /** The action that `next` gave last. */
  lastStep?: string;
  /** The verdict on the last tree that needed nothing more. */
  concluded?: FactOf<"concluded">;
  ended?: FactOf<"ended">;

  lastFactAt = 0;

  apply(fact: Timed<Fact>): void {
    this.lastFactAt = fact.at;
    this.history.push(fact);
    switch (fact.type) {
      case "opened":
        this.opened = fact;
        this.place = fact.place;
        break;
      case "found":
        this.found = fact;
        this.foundAside = new Set(fact.bystanders);
        break;
      case "started":
      case "approved":
        // Under another recipe, the same check is a check of another app.
        if (JSON.stringify(this.plan?.app) !== JSON.stringify(fact.plan.app)) {
          this.runs = this.runs.filter(({ command }) => !needsApp(command));
        }
        Object.assign(this, { [fact.type]: fact, plan: fact.plan, folder: fact.folder });
        Object.assign(this, { paused: false, concluded: undefined });
        this.crew.offered = [];
        break;
      case "turn":
        this.inTurn = fact.active;
        break;
      case "transferred":
        if (!fact.owner && !this.ownerLeft) this.formerOwner = this.owner?.session;
        Object.assign(this, { owner: fact.owner, place: fact.place, ownerLeft: false });
        this.branches.add(fact.place.branch);
        break;
      case "left":
        this.ownerLeft = true;
        break;
      case "written":
        this.written.add(fact.path);
        break;
      case "outputs":
        for (const path of fact.paths) this.outputs.add(path);
        this.outputsAt = fact.at;
        break;
      case "inspected":
        this.inspections.push(fact.inspection);
        break;
      case "ran":
        this.runs.push({ ...fact.run, at: fact.at });
        break;
      case "red":
        this.red = fact;
        break;
      case "noted":
        this.notes.set(fact.tree, fact.note);
        break;
      case "decided":
        this.decisions.push(fact);
        this.decide(fact.decision);
        break;
      case "concluded":
        this.concluded = fact;
        break;
      case "reopened":
        this.concluded = undefined;
        break;
      case "ended":
        this.ended = fact;
        break;
      case "said":
        if (fact.by === "assay") this.lastStep = fact.text;
        break;
      case "entry":
        this.entries.getOrInsert(fact.kind, []).push({ ...fact.data, at: fact.at });
        break;
      case "bound":
        for (const seats of [this.review, this.crew]) seats.bind(fact.spawn, fact.agent);
        break;
      case "finished":
        for (const seats of [this.review, this.crew]) seats.finish(fact.spawn, fact.tree);
        break;
      case "offered":
      case "assigned":
      case "began":
      case "filed":
        this.crew.apply(fact);
        break;
      default:
        this.review.apply(fact);
    }
  }

  /** Every attempt at a seat, of the review and of the crew. */
  get spawns(): (Spawn | Shift)[] {
    return [...this.review.spawns, ...this.crew.spawns];
  }

  get working(): (Spawn | Shift)[] {
    return [...this.review.working, ...this.crew.working];
  }

  spawnOf(agent: string): Spawn | Shift | undefined {
    return this.review.spawnOf(agent) ?? this.crew.spawnOf(agent);
  }

  decided<Action extends Decision["action"]>(action: Action): (Decision & { action: Action })[] {
    return this.decisions.map(({ decision }) => decision)
      .filter((decision): decision is Decision & { action: Action } => decision.action === action);
  }

  /** Runs of `command` on one content, oldest first. */
  runsOf(command: string, where: Run["where"], content?: string): Timed<Run>[] {
    return this.runs.filter((run) =>
      run.command === command && run.folder === this.folder && run.where === where &&
      (content === undefined || run.content === content)
    );
  }

  private decide(decision: Decision): void {
    if (decision.action === "pause" || decision.action === "resume") this.paused = decision.action === "pause";
    const finding = decision.action === "waive" && this.review.finding(decision.target);
    if (finding) finding.fate = "waived";
    if (this.ended?.how === "out-of-rounds" && ["waive", "extend"].includes(decision.action)) this.ended = undefined;
  }
}
