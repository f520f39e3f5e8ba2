import type { ClientFiles } from "./client.ts";
import {
  type Card,
  type ChainLink,
  type DesktopRecord,
  HOUR,
  type Place,
  type ProcessId,
  type Registration,
  type Sighting,
  STATES,
} from "./facts.ts";
import type { Catalog, Indexed } from "./index/catalog.ts";
import type { Takeover } from "./notes-schema.ts";
import type { Notes } from "./notes.ts";
import { Places } from "./place.ts";
import { isRunning } from "../core/process.ts";
import { type Standing, standingOf } from "./state.ts";

/** One session, with all sources put together. */
export interface Session extends Place {
  id: string;
  standing: Standing;
  title?: string;
  label?: string;
  /** The name under which other sessions see it. */
  name?: string;
  configDir: string;
  cwd?: string;
  branch?: string;
  chain?: { id: string; title: string };
  startedAt: number;
  lastAt: number;
  card?: Card;
  entry?: Indexed;
  sighting?: Sighting;
  desktop?: DesktopRecord;
}

export interface Surroundings {
  home: string;
  configDirs: string[];
  chains: ChainLink[];
  forgotten: ReadonlySet<string>;
  cutoff: number;
}

const ENDED: Standing = { state: "ended", live: false };
const keyOf = ({ pid, started }: ProcessId): string => `${pid} ${started}`;

/** Sessions that need the person come first. One that stalled and was closed needs nobody. */
const urgency = ({ standing }: Session): number => standing.live ? STATES.indexOf(standing.state) : STATES.length;
const byUrgency = (a: Session, b: Session): number => urgency(a) - urgency(b) || b.lastAt - a.lastAt;

/** Joins transcripts, hook events and the live registry. `update` takes the picture that the other methods read. */
export class Sessions {
  forgotten: ReadonlySet<string> = new Set();
  labels = new Map<string, string>();
  takeovers: Takeover[] = [];
  private readonly sightings = new Map<string, Sighting>();
  private sightingsReadAt = 0;
  private registry = new Map<string, Registration[]>();
  private desktop = new Map<string, DesktopRecord>();
  private takenAt = new Map<string, number>();
  private running = new Set<string>();
  private readonly dead = new Set<string>();
  private around!: Surroundings;
  private places = new Places();
  /** Putting thousands of sessions together takes too long to do for each command. */
  private built?: { basis: string; sessions: Map<string, Session>; changing: Set<string> };

  constructor(private readonly catalog: Catalog, private readonly notes: Notes, private readonly client: ClientFiles) {}

  async update(around: Surroundings): Promise<void> {
    const { notes, client } = this, since = this.sightingsReadAt;
    this.around = around, this.places = new Places();
    // The daemon may be saving a row that it dated a moment ago.
    this.sightingsReadAt = Date.now() - 5000;
    for (const sighting of await notes.sightingsSavedSince(since)) {
      this.sightings.set(sighting.id, sighting);
      this.built?.changing.add(sighting.id);
    }
    this.forgotten = around.forgotten;
    this.labels = new Map((await notes.all("labels")).map(({ subject, label }) => [subject, label]));
    this.takeovers = await notes.all("takeovers");
    this.takenAt = new Map(this.takeovers.map(({ session, at }) => [session, at]));
    this.desktop = client.desktopRecords(around.home);
    const registrations = around.configDirs.flatMap(client.registry);
    this.registry = Map.groupBy(registrations.sort((a, b) => b.updatedAt - a.updatedAt), ({ id }) => id);

    const processes = registrations.filter(({ foreign }) => !foreign).map(({ process }) => process);
    for (const { state, process } of this.sightings.values()) if (state !== "ended" && process) processes.push(process);
    this.running = new Set();
    for (const process of processes.filter((process) => !this.dead.has(keyOf(process)))) {
      if (isRunning(process.pid, process.started)) this.running.add(keyOf(process));
      else if (process.started) this.dead.add(keyOf(process));
    }
  }

  get(id: string): Session | undefined {
    const entry = this.catalog.main(id), card = entry?.card, sighting = this.sightings.get(id);
    const registrations = this.registry.get(id), registered = registrations?.[0], desktop = this.desktop.get(id);
    const spoke = card?.turnOpen !== undefined || card?.lastAt || card?.fork;
    if (!spoke && !sighting && !registered || this.forgotten.has(id)) return undefined;
    const retiredAt = desktop?.archived ? Infinity : this.takenAt.get(id);
    const standing = sighting || registered || card?.limit
      ? standingOf({ card, sighting, registrations, retiredAt }, (it) => this.running.has(keyOf(it)), Date.now())
      : ENDED;
    const lastAt = Math.max(card?.lastAt ?? 0, sighting?.lastAt ?? 0) || registered?.updatedAt || entry?.mtime || 0;
    if (!standing.live && (lastAt < this.around.cutoff || !card && !sighting)) return undefined;

    // A hook saw the worktree while it was there. A transcript may have been read after it was gone.
    const hookKnows = sighting?.repository && (!card?.repository || sighting.lastAt >= (card.lastAt ?? 0) - 60_000);
    const place = hookKnows ? sighting : card?.cwd ? card : registered && this.places.of(registered.cwd);
    const { chains } = this.around, past = sighting?.chain;
    const owned = chains.findLast(({ owner }) => owner === id);
    return {
      id,
      standing,
      title: desktop?.title || (card?.title ?? sighting?.title ?? registered?.name),
      label: this.labels.get(id),
      name: registered?.name,
      configDir: registered?.configDir ?? sighting?.configDir ?? entry!.configDir,
      cwd: card?.cwd ?? sighting?.cwd ?? registered?.cwd,
      repository: place?.repository,
      worktree: place?.worktree,
      branch: hookKnows && sighting.branch || card?.branch,
      chain: owned ? { id: owned.id, title: owned.title } : chains.some(({ id }) => id === past?.id) ? undefined : past,
      startedAt: card?.startedAt ?? sighting?.startedAt ?? registered?.startedAt ?? lastAt,
      lastAt,
      card,
      entry,
      sighting,
      desktop,
    };
  }

  /** Most urgent first. */
  all(): Session[] {
    const { catalog, labels, takenAt, desktop, registry, around: { chains, forgotten, cutoff } } = this;
    const basis = JSON.stringify([
      [...labels],
      [...takenAt],
      [...desktop],
      chains,
      forgotten.size,
      Math.floor(cutoff / HOUR),
    ]);
    if (this.built?.basis !== basis) {
      this.built = {
        basis,
        sessions: new Map(),
        changing: new Set([...catalog.bySession.keys(), ...this.sightings.keys()]),
      };
    }
    const built = this.built, stale = new Set([...built.changing, ...catalog.changed, ...registry.keys()]);
    built.changing = new Set(), catalog.changed.clear();
    for (const id of stale) {
      const session = this.get(id);
      if (session) built.sessions.set(id, session);
      else built.sessions.delete(id);
      if (registry.has(id) || session && session.standing.state !== "ended") built.changing.add(id);
    }
    const sorted = [...built.sessions.values()].sort(byUrgency);
    // What is nearly in order sorts quickly.
    if (stale.size > 100) built.sessions = new Map(sorted.map((session) => [session.id, session]));
    return sorted;
  }
}
