import type { Arrival } from "../../chain/base.ts";
import type { HookEvent } from "../../claude/event.ts";
import { headCommit, type Worktree } from "../../git/worktree.ts";
import type { Store } from "../../store/store.ts";

const KEEP_MS = 90 * 24 * 3600_000;

/** Notes when each session first works in a worktree. A chain's base and its bystanders are measured from there. */
export class Arrivals {
  private readonly noted = new Set<string>();

  constructor(private readonly store: Store) {}

  async expire(): Promise<void> {
    await this.store.deleteFrom("arrivals").where("at", "<", Date.now() - KEEP_MS).execute();
  }

  /** Returns at once for all but a session's first event in the worktree. */
  note({ payload, client }: HookEvent, worktree: Worktree): Promise<void> | undefined {
    const key = `${payload.session_id} ${worktree.root}`;
    if (this.noted.has(key)) return undefined;
    this.noted.add(key);
    const continues = payload.hook_event_name === "SessionStart" && ["clear", "fork"].includes(payload.source ?? "");
    return this.insert(payload.session_id, worktree, client.pid, continues);
  }

  async of(session: string, worktree: Worktree): Promise<Arrival & { pid?: number }> {
    const row = await this.store.selectFrom("arrivals").selectAll().where("session", "=", session)
      .where("worktree", "=", worktree.root).executeTakeFirst();
    return row ? { at: row.at, head: row.head ?? undefined, pid: row.pid ?? undefined } : this.now(worktree);
  }

  private async now(worktree: Worktree): Promise<Arrival> {
    // A broken repository must not fail a hook call; `plan` will report it.
    return { at: Date.now(), head: await headCommit(worktree).catch(() => undefined) };
  }

  private async insert(
    session: string,
    worktree: Worktree,
    pid: number | undefined,
    continues: boolean,
  ): Promise<void> {
    // What the same terminal did before `/clear` is still this session's work.
    const earlier = continues && pid && await this.store.selectFrom("arrivals").selectAll().where("pid", "=", pid)
      .where("worktree", "=", worktree.root).orderBy("at", "desc").executeTakeFirst();
    const { at, head } = earlier || await this.now(worktree);
    await this.store.insertInto("arrivals").values({ session, worktree: worktree.root, pid, at, head })
      .onConflict((conflict) => conflict.doUpdateSet({ pid: pid ?? null })).execute();
  }
}
