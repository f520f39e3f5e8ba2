import { sql } from "kysely";
import type { Configs } from "../config/configs.ts";
import { processStart } from "../core/process.ts";
import { FILE_CLOCK_TICK_MS } from "../git/snapshot.ts";
import { currentBranch, findWorktree, type Worktree } from "../git/worktree.ts";
import { despiteStoreFault } from "../store/fault.ts";
import type { Grants } from "../store/grants.ts";
import type { Store } from "../store/store.ts";
import { type Arrival, findBase, recordFound } from "./base.ts";
import { Chain, said, type Snapshot } from "./chain.ts";
import { whereCommitted } from "./succession.ts";
import type { Fact, FactOf, Owner, Rules } from "./facts.ts";
import { assess, type Assessment, verdictOf } from "./flow.ts";
import { flowOf, loadFlow } from "./flows/index.ts";

/** The kind of grant by which a person waives, for a repository, whatever needs a base that cannot be run. */
export const BASE_WAIVER = "base-cannot-run";

/** How long a chain whose worktree is gone waits to be taken over. */
const ORPHAN_KEPT_MS = 30 * 24 * 3600_000;

function identified(owner: Owner): Owner {
  return owner.pid === undefined || owner.started ? owner : { ...owner, started: processStart(owner.pid) };
}

export interface Beginning {
  arrival: Arrival;
  owner: Owner;
  /** What the person typed to ask for it. */
  prompts: string[];
  first: Extract<Fact, { type: "approved" | "started" }>;
  base?: FactOf<"opened">["base"];
}

const ENDED_IN_MEMORY = 200;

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
    for (const { id } of rows) {
      const chain = (await this.byId(id))!;
      if (!chain.hasWorktree && Date.now() - chain.lastFactAt > ORPHAN_KEPT_MS) {
        await this.end(chain, "abandoned").catch(despiteStoreFault);
      }
    }
  }

  /** `listener` hears of each tree on which a chain needs nothing more. */
  onConclusion(listener: (chain: Chain, standing: Standing) => Promise<void>): void {
    this.conclusionListeners.push(listener);
  }

  /** A flow that pushes before it concludes calls this itself, so that what the listeners record goes along. */
  async announce(chain: Chain, standing: Standing): Promise<void> {
    for (const listener of this.conclusionListeners) await listener(chain, standing);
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

  /**
   * The latest chain of this worktree and its branch, whatever its state. A live one comes first, and among those one
   * that `session` can work on: another session's aside does not stand in its way.
   */
  async current(
    worktree: Worktree,
    { asides = true, session }: { asides?: boolean; session?: string } = {},
  ): Promise<Chain | undefined> {
    const branch = await currentBranch(worktree), counts = (chain: Chain) => asides || !chain.opened.aside;
    const live = this.live(worktree.root).filter((chain) => chain.place.branch === branch && counts(chain));
    const workable = session && live.length > 1
      ? live.findLast(({ owner }) => owner?.session === session) ?? live.findLast(({ hasLiveOwner }) => !hasLiveOwner)
      : undefined;
    if (live.length > 0) return workable ?? live.at(-1);
    for (const parked of this.live(worktree.root)) await this.settle(parked);
    const rows = await this.store.selectFrom("chains").select("id").where("worktree", "=", worktree.root)
      .where("branch", "=", branch).orderBy("opened_at", "desc").execute();
    for (const { id } of rows) {
      const chain = (await this.byId(id))!;
      if (counts(chain)) return chain;
    }
  }

  async byId(id: string): Promise<Chain | undefined> {
    if (this.loaded.has(id)) return this.loaded.get(id);
    const rows = await this.store.selectFrom("facts").select("body").where("chain", "=", id).orderBy("id").execute();
    const chain = new Chain(id, this.store);
    for (const { body } of rows) chain.apply(JSON.parse(body));
    if (rows.length > 0) await loadFlow(chain.plan);
    if (rows.length > 0 && !this.loaded.has(id)) this.keep(chain);
    return this.loaded.get(id);
  }

  /** Every hook call looks through those in memory, so history leaves it again. One that is out of rounds may revive. */
  private keep(chain: Chain): void {
    const history = [...this.loaded.values()].filter(({ ended }) => ended && ended.how !== "out-of-rounds");
    for (const { id } of history.slice(0, -ENDED_IN_MEMORY)) this.loaded.delete(id);
    this.loaded.set(chain.id, chain);
  }

  /** Whether the chain's worktree is there and has the chain's branch checked out. */
  async isCheckedOut(chain: Chain): Promise<boolean> {
    return chain.hasWorktree && await currentBranch(chain.worktree) === chain.place.branch;
  }

  async open(worktree: Worktree, { arrival, owner, prompts, first, base }: Beginning): Promise<Chain> {
    const concluded = await this.store.selectFrom("facts").innerJoin("chains", "chains.id", "facts.chain")
      .select(sql<string>`body ->> 'tree'`.as("tree")).where("worktree", "=", worktree.root)
      .where(sql`body ->> 'type'`, "=", "concluded").where(sql`body ->> 'aside'`, "is", null).execute();
    base ??= await findBase(worktree, arrival, new Set(concluded.map(({ tree }) => tree)));
    const place = { root: worktree.root, branch: await currentBranch(worktree) };
    const chain = new Chain(crypto.randomUUID().slice(0, 8), this.store);
    await chain.append(
      {
        type: "opened",
        place,
        base,
        sessionStartedAt: arrival.at - FILE_CLOCK_TICK_MS,
        aside: flowOf(first.plan).aside,
      },
      { type: "transferred", owner: identified(owner), place },
      ...prompts.map((prompt) => said("person", prompt)),
      first,
    );
    this.keep(chain);
    await recordFound(chain);
    return chain;
  }

  /** Changes a chain's owner, its worktree or both, in one fact. Without an owner, the next `next` adopts it. */
  async transfer(chain: Chain, { owner, worktree }: { owner: Owner | undefined; worktree?: Worktree }): Promise<void> {
    const place = worktree ? { root: worktree.root, branch: await currentBranch(worktree) } : chain.place;
    // Reviewers live in the old owner's process.
    const orphans = owner?.pid === chain.owner?.pid ? [] : chain.working;
    await chain.append(
      { type: "transferred", owner: owner && identified(owner), place },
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
    const { tree, bystanders, status: { dirtySubmodules } } = now.snapshot ?? await chain.snapshot();
    const rules = this.rules(chain);
    const standing = { ...assess(chain, tree, rules, { retryBefore: now.retryBefore, dirtySubmodules }), bystanders };
    const { state } = standing, isNews = chain.concluded?.tree !== tree || chain.concluded.state !== state;
    if (state !== "open" && isNews && now.conclude !== false) {
      await chain.append({ type: "concluded", tree, state, rules, bystanders });
      await this.announce(chain, standing);
    }
    return standing;
  }

  /** An aside is history with its verdict. */
  finish(chain: Chain, { situation: { tree, rules }, obligations, bystanders }: Standing): Promise<void> {
    const verdict = { tree, state: verdictOf(obligations), rules, bystanders: [...bystanders] };
    return this.end(chain, "finished", { type: "concluded", ...verdict, aside: true });
  }

  /** Where a chain stood on the last tree that it saw. This needs no worktree, which may be gone or broken. */
  lastSeen(chain: Chain): Standing {
    const last = ["delivered", "finished", "replaced"].includes(chain.ended?.how ?? "") ? chain.concluded : undefined;
    const tree = last?.tree ?? chain.inspections.at(-1)?.tree ?? chain.opened.base.tree;
    return { ...assess(chain, tree, last?.rules ?? this.rules(chain)), bystanders: last?.bystanders ?? [] };
  }

  /** `last` is stored in the same write, so that no crash can come between the two. */
  async end(chain: Chain, how: FactOf<"ended">["how"], ...last: Fact[]): Promise<void> {
    await chain.append(...last, { type: "ended", how });
    if (how === "abandoned") chain.abandonment.abort();
    for (const listener of this.endListeners) listener(chain);
  }

  /** Between turns, a chain whose proven tree has been committed becomes history. */
  async settle(chain: Chain): Promise<void> {
    const { concluded } = chain;
    if (!concluded || concluded.state === "unproven" || chain.ended || chain.inTurn && chain.hasLiveOwner) return;
    const where = chain.hasWorktree && await whereCommitted(chain, concluded);
    if (!where || chain.ended) return;
    const { worktree } = chain, branch = await currentBranch(worktree);
    const free = !this.live(worktree.root).some(({ place }) => place.branch === branch);
    if (where === "here" && free) await this.transfer(chain, { owner: chain.owner, worktree });
    await this.end(chain, "delivered");
  }
}
