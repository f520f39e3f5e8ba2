import { existsSync } from "node:fs";
import { Refusal } from "../core/errors.ts";
import { isRunning } from "../core/process.ts";
import { readStatus, type Status, TreeWriter } from "../git/snapshot.ts";
import { withTrackerOf } from "../git/tracker-files.ts";
import { findWorktree, type Worktree } from "../git/worktree.ts";
import { redact } from "../secrets/redact.ts";
import type { Store } from "../store/store.ts";
import { isBystander } from "./bystanders.ts";
import type { Fact, FactOf, Timed } from "./facts.ts";
import { ChainRecord } from "./record.ts";

export interface Snapshot {
  readonly tree: string;
  readonly status: Status;
  readonly bystanders: string[];
}

const JOURNAL_LIMIT = 100_000;

export function said(by: FactOf<"said">["by"], words: string): Extract<Fact, { type: "said" }> {
  const cut = words.length > JOURNAL_LIMIT ? `… (${words.length - JOURNAL_LIMIT} more characters)` : "";
  return { type: "said", by, text: redact(words.slice(0, JOURNAL_LIMIT)).toWellFormed() + cut };
}

/** A log may echo the session's environment, which is never stored. A failed run is made again anyway. */
const withoutLogs = (key: string, value: unknown): unknown => key === "tail" ? "" : value;

/** A chain in the daemon's memory: its record, kept in step with the store, and what is happening to it right now. */
export class Chain extends ChainRecord {
  /** The `next` call under way. Calls queue behind it, so that a command never runs twice at once. */
  advancing?: Promise<unknown>;

  /** Goes up whenever a shell command of the owning session starts or ends. */
  shellCalls = 0;
  /** Ends the runs of a chain that is abandoned. */
  readonly abandonment: AbortController = new AbortController();
  private readonly trees = new TreeWriter();
  private pinned?: { from: string; to: string };
  private writing: Promise<void> = Promise.resolve();

  constructor(readonly id: string, private readonly store: Store) {
    super();
  }

  /**
   * The facts apply at once, before they are stored: two hook calls that race must not take the same seat.
   * If they cannot be stored they are taken back, with every later fact, since that may rest on them.
   */
  async append(...facts: Fact[]): Promise<void> {
    const timed = facts.map((fact): Timed<Fact> => ({ ...fact, at: Date.now() })), known = this.history.length;
    for (const fact of timed) this.apply(fact);
    const row = {
      worktree: this.place.root,
      branch: this.place.branch,
      opened_at: this.opened.at,
      live: Number(!this.ended),
    };
    const rows = timed.map((fact) => ({ chain: this.id, body: JSON.stringify(fact, withoutLogs) }));
    const write = () =>
      this.store.transaction().execute(async (db) => {
        await db.insertInto("chains").values({ id: this.id, ...row })
          .onConflict((conflict) => conflict.column("id").doUpdateSet(row)).execute();
        await db.insertInto("facts").values(rows).execute();
      }).catch((error) => {
        this.rewindTo(known);
        throw error;
      });
    await (this.writing = this.writing.then(write));
  }

  private rewindTo(factCount: number): void {
    const stored = this.history.slice(0, factCount);
    Object.assign(this, new ChainRecord());
    for (const fact of stored) this.apply(fact);
    this.writing = Promise.resolve();
  }

  /** Enters words in the journal. A step that Assay merely repeats is left out. */
  async note(by: FactOf<"said">["by"], words: string): Promise<void> {
    const fact = said(by, words);
    if (words.trim() && !(by === "assay" && fact.text === this.lastStep)) await this.append(fact);
  }

  async setInTurn(active: boolean): Promise<void> {
    if (this.inTurn !== active) await this.append({ type: "turn", active });
  }

  get hasLiveOwner(): boolean {
    const { owner } = this;
    return owner !== undefined && !this.ownerLeft && (owner.pid === undefined || isRunning(owner.pid, owner.started));
  }

  /** What ties a ledger entry to this chain. */
  get ledgerKeys(): { chain: string; worktree: string; session?: string } {
    return { chain: this.id, worktree: this.place.root, session: this.owner?.session };
  }

  get hasWorktree(): boolean {
    return findWorktree(this.place.root)?.root === this.place.root;
  }

  get worktree(): Worktree {
    const worktree = findWorktree(this.place.root);
    if (worktree?.root === this.place.root) return worktree;
    throw new Refusal(
      `The worktree of chain ${this.id}, ${this.place.root}, is gone. \`assay trail takeover\` moves it.`,
    );
  }

  /** What the worktree holds now, without its bystanders. */
  async snapshot(status?: Status): Promise<Snapshot> {
    const worktree = this.worktree;
    status ??= await readStatus(worktree);
    const groups = Object.groupBy(status.untracked, (file) => isBystander(this, file) ? "out" : "in");
    const [included, bystanders] = [groups.in, groups.out].map((files) => files?.map(({ path }) => path) ?? []);
    // A linked worktree is plainly separate work; a repository may be a scaffolded part of this change.
    const repositories = status.nested.filter((path) =>
      findWorktree(`${worktree.root}/${path}`)?.commonDir !== worktree.commonDir
    );
    return {
      tree: await this.withBaseDefinitions(await this.trees.write(worktree, status, included)),
      status,
      bystanders: [...bystanders, ...repositories, ...status.misnamed],
    };
  }

  /** The tracker's definitions are no part of the change, so a chain's tree always has those of its base. */
  private async withBaseDefinitions(tree: string): Promise<string> {
    const { root } = this.place;
    if (!existsSync(`${root}/.assay`)) return tree;
    if (this.pinned?.from !== tree) {
      this.pinned = { from: tree, to: await withTrackerOf(root, tree, this.opened.base.tree) };
    }
    return this.pinned.to;
  }
}
