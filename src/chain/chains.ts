import { sql } from "kysely";
import type { Configs } from "../config/configs.ts";
import { entryAt } from "../core/files.ts";
import { changedFiles } from "../git/diff.ts";
import { firstParents } from "../git/history.ts";
import { FILE_CLOCK_TICK_MS } from "../git/snapshot.ts";
import { currentBranch, findWorktree, type Worktree } from "../git/worktree.ts";
import type { Grants } from "../store/grants.ts";
import type { Store } from "../store/store.ts";
import { type Arrival, findBase } from "./base.ts";
import { Chain, type Snapshot } from "./chain.ts";
import type { FactOf, Owner, Rules } from "./facts.ts";
import { assess, type Assessment } from "./flow.ts";
import type { Plan } from "./plan.ts";

/** The kind of grant by which a person waives, for a repository, whatever needs a base that cannot be run. */
export const BASE_WAIVER = "base-cannot-run";

export interface Standing extends Assessment {
  readonly bystanders: readonly string[];
}

/** Finds chains and says where they stand. Those that have not ended are all in memory, so a hook needs no query. */
export class Chains {
  private readonly loaded = new Map<string, Chain>();
  private readonly conclusionListeners: ((chain: Chain, standing: Standing) => Promise<void>)[] = [];
  private readonly endListeners: ((chain: Chain) => void)[] = [];

  constructor(private readonly store: Store, private readonly configs: Configs, private readonly grants: Grants) {}

  async load(): Promise<void> {
    const rows = await this.store.selectFrom("chains").select("id").where("live", "=", 1).orderBy("opened_at")
      .execute();
    for (const { id } of rows) await this.byId(id);
  }

  /** `listener` hears of each tree on which a chain needs nothing more. */
  onConclusion(listener: (chain: Chain, standing: Standing) => Promise<void>): void {
    this.conclusionListeners.push(listener);
  }

  onEnd(listener: (chain: Chain) => void): void {
    this.endListeners.push(listener);
  }

  /** The chains that have not ended or been delivered, oldest first. */
  allLive(): Chain[] {
    return [...this.loaded.values()].filter(({ ended }) => !ended);
  }

  live(root: string): Chain[] {
    return this.allLive().filter(({ place }) => place.root === root);
  }

  /** The live chains that a session owns. */
  ofSession(sessionId: string): Chain[] {
    return this.allLive().filter(({ owner }) => owner?.session === sessionId);
  }

  /** The latest chain of this worktree and its branch, whatever its state. */
  async current(worktree: Worktree): Promise<Chain | undefined> {
    const branch = await currentBranch(worktree);
    const live = this.live(worktree.root).findLast(({ place }) => place.branch === branch);
    if (live) return live;
    for (const parked of this.live(worktree.root)) await this.settle(parked);
    const row = await this.store.selectFrom("chains").select("id").where("worktree", "=", worktree.root)
      .where("branch", "=", branch).orderBy("opened_at", "desc").executeTakeFirst();
    return row && await this.byId(row.id);
  }

  async byId(id: string): Promise<Chain | undefined> {
    if (this.loaded.has(id)) return this.loaded.get(id);
    const rows = await this.store.selectFrom("facts").select("body").where("chain", "=", id).orderBy("id").execute();
    const chain = new Chain(id, this.store);
    for (const { body } of rows) chain.apply(JSON.parse(body));
    if (rows.length > 0 && !this.loaded.has(id)) this.loaded.set(id, chain);
    return this.loaded.get(id);
  }

  /** Whether the chain's worktree is there and has the chain's branch checked out. */
  async isCheckedOut({ place }: Chain): Promise<boolean> {
    const worktree = findWorktree(place.root);
    return worktree?.root === place.root && await currentBranch(worktree) === place.branch;
  }

  async open(worktree: Worktree, arrival: Arrival, owner: Owner, plan: Plan, folder: string): Promise<Chain> {
    const concluded = await this.store.selectFrom("facts").innerJoin("chains", "chains.id", "facts.chain")
      .select(sql<string>`body ->> 'tree'`.as("tree")).where("worktree", "=", worktree.root)
      .where(sql`body ->> 'type'`, "=", "concluded").execute();
    const base = await findBase(worktree, arrival, new Set(concluded.map(({ tree }) => tree)));
    const place = { root: worktree.root, branch: await currentBranch(worktree) };
    const chain = new Chain(crypto.randomUUID().slice(0, 8), this.store);
    await chain.append(
      { type: "opened", place, base, sessionStartedAt: arrival.at - FILE_CLOCK_TICK_MS },
      { type: "transferred", owner, place },
      { type: "approved", plan, folder },
    );
    this.loaded.set(chain.id, chain);
    // What keeps the worktree from being read now, `next` will report.
    const found = await chain.snapshot().catch(() => undefined);
    if (!found) return chain;
    const { tree, status: { dirtySubmodules }, bystanders } = found, { sessionStartedAt } = chain.opened;
    const changed = (await changedFiles(worktree.root, base.tree, tree)).map(({ path }) => path);
    const older = changed.filter((path) =>
      (entryAt(`${worktree.root}/${path}`)?.mtimeMs ?? Infinity) < sessionStartedAt
    );
    await chain.append({ type: "found", tree, dirtySubmodules, bystanders, older });
    return chain;
  }

  /** Changes a chain's owner, its worktree or both, in one fact. Without an owner, the next `next` adopts it. */
  async transfer(chain: Chain, { owner, worktree }: { owner: Owner | undefined; worktree?: Worktree }): Promise<void> {
    const place = worktree ? { root: worktree.root, branch: await currentBranch(worktree) } : chain.place;
    // Reviewers live in the old owner's process.
    const orphans = owner?.pid === chain.owner?.pid ? [] : chain.review.working;
    await chain.append(
      { type: "transferred", owner, place },
      ...orphans.map(({ id }) => ({ type: "finished" as const, spawn: id })),
    );
  }

  rules(chain: Chain): Rules {
    const { config } = this.configs.for(chain.place.root);
    return {
      suite: config["modes.suite"],
      criteria: config["modes.criteria"],
      strictTdd: config.strictTdd,
      rounds: config["review.rounds"],
      baseWaived: this.grants.has(BASE_WAIVER, findWorktree(chain.place.root)?.commonDir ?? ""),
    };
  }

  /** Where a chain stands on its worktree as it is now; one that has ended, on the last tree that it saw. */
  async assess(
    chain: Chain,
    now: { snapshot?: Snapshot; retryBefore?: number; conclude?: boolean } = {},
  ): Promise<Standing> {
    await this.settle(chain);
    if (chain.ended) return this.lastSeen(chain);
    const { tree, bystanders, status: { dirtySubmodules } } = now.snapshot ?? await chain.snapshot(),
      rules = this.rules(chain);
    const standing = { ...assess(chain, tree, rules, { retryBefore: now.retryBefore, dirtySubmodules }), bystanders },
      { state } = standing;
    if (now.conclude === false) return standing;
    if (state !== "open" && (chain.concluded?.tree !== tree || chain.concluded.state !== state)) {
      await chain.append({ type: "concluded", tree, state, rules, bystanders });
      for (const listener of this.conclusionListeners) await listener(chain, standing);
    }

    return standing;
  }

  /** Where a chain stood on the last tree that it saw. This needs no worktree, which may be gone or broken. */
  lastSeen(chain: Chain): Standing {
    const last = ["delivered", "replaced"].includes(chain.ended?.how ?? "") ? chain.concluded : undefined;
    const tree = last?.tree ?? chain.inspections.at(-1)?.tree ?? chain.opened.base.tree;
    return { ...assess(chain, tree, last?.rules ?? this.rules(chain)), bystanders: last?.bystanders ?? [] };
  }

  async end(chain: Chain, how: FactOf<"ended">["how"]): Promise<void> {
    await chain.append({ type: "ended", how });
    for (const listener of this.endListeners) listener(chain);
  }

  /** Between turns, a chain whose proven tree has been committed becomes history. */
  async settle(chain: Chain): Promise<void> {
    const { concluded } = chain;
    if (!concluded || concluded.state === "unproven" || chain.ended || chain.inTurn && chain.hasLiveOwner) return;
    const worktree = findWorktree(chain.place.root), { commit: base } = chain.opened.base;
    if (worktree?.root !== chain.place.root) return;
    // It may be on a branch that the person made for it. An old commit with the same content is no delivery.
    const [[head], since] = await Promise.all([
      firstParents(worktree.root, ["--max-count=1"]),
      firstParents(worktree.root, [
        "--branches",
        "--reflog",
        `--max-age=${Math.floor(concluded.at / 1000)}`,
        ...base ? [`^${base}`] : [],
      ]),
    ]);
    const committed = [head, ...since].some((commit) => commit?.tree === concluded.tree) ||
      head && head.id !== base && await lacksOnlyOlderEdits(chain, concluded.tree, head.tree);
    if (chain.ended || !committed) return;
    const branch = await currentBranch(worktree),
      free = !this.live(worktree.root).some(({ place }) => place.branch === branch);
    if (head?.tree === concluded.tree && free) await this.transfer(chain, { owner: chain.owner, worktree });
    await this.end(chain, "delivered");
  }
}

/** Whether a commit holds a proven tree but for the person's own earlier edits, which they may well keep to themselves. */
async function lacksOnlyOlderEdits(chain: Chain, proven: string, committed: string): Promise<boolean> {
  const older = chain.inspections.findLast(({ tree }) => tree === proven)?.older ?? [];
  return older.length > 0 &&
    (await changedFiles(chain.place.root, committed, proven)).every(({ path }) => older.includes(path));
}
