import { resolve } from "node:path";
import { activityOf } from "../../claude/activity.ts";
import type { HookEvent } from "../../claude/event.ts";
import { edgeOf } from "../../claude/hook-edges.ts";
import { editedPath, typedText } from "../../claude/transcripts/rows.ts";
import { currentBranch, findWorktree, type Worktree } from "../../git/worktree.ts";
import { redact } from "../../secrets/redact.ts";
import { DAY, MINUTE, type Sighting } from "../../trail/facts.ts";
import type { NoteTables } from "../../trail/notes-schema.ts";
import type { Notes } from "../../trail/notes.ts";
import { placeOfWorktree, Places } from "../../trail/place.ts";
import { processStart } from "../../core/process.ts";
import { clip, titleOf } from "../../trail/text.ts";
import type { Services } from "../services.ts";

const SAVE_AFTER_MS = 2000;

/** Keeps what hook events say in memory, and saves it in batches. */
export class Recorder {
  readonly sightings = new Map<string, Sighting>();
  private readonly unsaved = new Set<Sighting>();
  /** Seen for the first time by this daemon, so trail.db may know more. */
  private readonly unmerged = new Set<Sighting>();
  private edges: NoteTables["edges"][] = [];
  private edits: Omit<NoteTables["edits"], "key">[] = [];
  private timer?: ReturnType<typeof setTimeout>;
  private saving: Promise<void> = Promise.resolve();

  constructor(
    private readonly services: Services,
    private readonly notes: Notes,
    private readonly forgotten: ReadonlySet<string>,
  ) {}

  async load(): Promise<void> {
    for (const sighting of await this.notes.openSightings(Date.now() - DAY)) this.sightings.set(sighting.id, sighting);
  }

  /** On the hook path: only memory is touched. */
  see(event: HookEvent, worktree: Worktree | undefined): Sighting {
    const { payload, client } = event, { hook_event_name: name, session_id: id } = payload, now = Date.now();
    const known = this.sightings.get(id), sighting = known ?? this.add(event, now);
    const edge = edgeOf(event, this.sightings, now);
    if (edge) this.edges.push({ session: id, origin: edge.from, at: now, body: JSON.stringify(edge) });

    const activity = activityOf(payload, sighting.state);
    if (activity) sighting.state = activity.state, sighting.waitingFor = activity.waitingFor, sighting.stateAt = now;
    if (activity && name !== "SessionEnd" && name !== "Notification") sighting.lastAt = now;
    if (client.pid && client.pid !== sighting.process?.pid) sighting.process = { pid: client.pid };
    sighting.configDir = client.configDir, sighting.transcript = payload.transcript_path ?? sighting.transcript;
    if (worktree && worktree.root !== sighting.worktree && !payload.agent_id) {
      const place = placeOfWorktree(worktree);
      if (place.repository === (sighting.repository ?? place.repository)) Object.assign(sighting, place);
    }
    const said = payload.session_title ?? (sighting.title ? undefined : payload.prompt);
    if (typeof said === "string") sighting.title = titleOf(redact(clip(typedText(said), 4000))) || undefined;
    const path = name === "PostToolUse" && editedPath(payload.tool_name, payload.tool_input);
    if (path) this.edits.push({ session: id, path: resolve(payload.cwd, path), at: now });

    this.touch(sighting);
    if (!known || edge || name === "SessionEnd") this.services.later(() => this.save());
    return sighting;
  }

  private add({ payload: { session_id: id, cwd }, client: { configDir } }: HookEvent, now: number): Sighting {
    const sighting: Sighting = { id, configDir, cwd, startedAt: now, lastAt: now, state: "idle", stateAt: now };
    this.sightings.set(id, sighting);
    this.unmerged.add(sighting);
    return sighting;
  }

  touch(sighting: Sighting): void {
    this.unsaved.add(sighting);
    this.timer ??= setTimeout(() => this.services.later(() => this.save()), SAVE_AFTER_MS);
  }

  /** When this settles, trail.db holds every event so far. */
  save(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.saving = this.saving.catch(() => {}).then(() => this.write());
  }

  private async write(): Promise<void> {
    const { notes, forgotten } = this, places = new Places();
    const edges = this.edges.filter(({ session, origin }) => !forgotten.has(session) && !forgotten.has(origin));
    const edits = this.edits.filter(({ session }) => !forgotten.has(session));
    const sightings = [...this.unsaved].filter(({ id }) => !forgotten.has(id));
    this.edges = [], this.edits = [], this.unsaved.clear();
    for (const sighting of sightings) await this.complete(sighting);
    await notes.saveSightings(sightings);
    await notes.put("edges", ...edges);
    await notes.put(
      "edits",
      ...edits.map((edit) => {
        const path = redact(edit.path);
        return { ...edit, path, key: places.keyOf(path) };
      }),
    );
    for (const sighting of this.sightings.values()) {
      const stale = Date.now() - sighting.stateAt > (sighting.state === "ended" ? MINUTE : DAY);
      if (stale && !sighting.keeps) this.sightings.delete(sighting.id);
    }
  }

  /** Adds the facts that take a system call or a query. */
  private async complete(sighting: Sighting): Promise<void> {
    const stored = this.unmerged.delete(sighting) ? await this.notes.sighting(sighting.id) : undefined;
    if (stored) {
      sighting.startedAt = stored.startedAt, sighting.cwd = stored.cwd, sighting.chain = stored.chain;
      sighting.title = stored.title ?? sighting.title;
    }
    const { process } = sighting, worktree = sighting.worktree && findWorktree(sighting.worktree);
    if (process) process.started ??= processStart(process.pid) ?? "gone";
    const branch = worktree && worktree.root === sighting.worktree && await currentBranch(worktree).catch(() => "");
    if (branch && branch !== "HEAD") sighting.branch = redact(branch);
    const chain = this.services.chains.ofSession(sighting.id).at(-1);
    if (chain) sighting.chain = { id: chain.id, title: chain.plan.title };
  }
}
