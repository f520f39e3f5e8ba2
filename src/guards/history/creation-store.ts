import { keepLatest } from "../../store/cap.ts";
import type { Store } from "../../store/store.ts";
import { type Addition, Creations, MAX_SPANS } from "./creations.ts";

const KEEP_MS = 30 * 24 * 3600_000;
const MAX_IN_MEMORY = 200;

/** Each session's creations: read once, then answered from memory. */
export class CreationStore {
  private readonly sessions = new Map<string, Promise<Creations>>();

  constructor(private readonly store: Store) {}

  of(session: string): Promise<Creations> {
    const known = this.sessions.get(session);
    if (known) return known;
    if (this.sessions.size >= MAX_IN_MEMORY) this.sessions.delete(this.sessions.keys().next().value!);
    // With no record the guards are only more careful, so a failing database must not stop them.
    const loading = this.load(session).catch(() => new Creations());
    this.sessions.set(session, loading);
    return loading;
  }

  async save(session: string, { marks, span }: Addition): Promise<void> {
    for (const [path, created] of marks) {
      await this.store.replaceInto("written_paths")
        .values({ session, path, created: Number(created), at: Date.now() }).execute();
    }
    if (!span) return;
    await this.store.insertInto("shell_spans").values({ session, started_at: span[0], ended_at: span[1] }).execute();
  }

  async expire(): Promise<void> {
    await this.store.deleteFrom("written_paths").where("at", "<", Date.now() - KEEP_MS).execute();
    await this.store.deleteFrom("shell_spans").where("ended_at", "<", Date.now() - KEEP_MS).execute();
    await keepLatest(this.store, "shell_spans");
    // A mark of older content is what protects it, so only the others may go early.
    await keepLatest(this.store, "written_paths", "created");
  }

  private async load(session: string): Promise<Creations> {
    const paths = await this.store.selectFrom("written_paths").selectAll().where("session", "=", session).execute();
    const spans = await this.store.selectFrom("shell_spans").selectAll().where("session", "=", session)
      .orderBy("ended_at", "desc").limit(MAX_SPANS).execute();
    return new Creations(
      paths.map(({ path, created }) => [path, created === 1]),
      spans.reverse().map(({ started_at, ended_at }) => [started_at, ended_at]),
    );
  }
}
