import { Chains } from "../chain/chains.ts";
import { flowOf } from "../chain/flows/index.ts";
import { storeReceipt } from "../chain/receipt/store.ts";
import { Configs } from "../config/configs.ts";
import { ScratchCheckouts } from "../runner/scratch.ts";
import { despiteStoreFault } from "../store/fault.ts";
import { Grants } from "../store/grants.ts";
import { Ledger } from "../store/ledger.ts";
import { cannotOpen, isMarkedDamaged, markDamaged, openStore, type Store } from "../store/store.ts";
import { Arrivals } from "./chain/arrivals.ts";
import { ChainHooks } from "./chain/hooks.ts";
import { ConfigNotices } from "./config-notices.ts";
import { Guarding } from "./guarding.ts";
import { log } from "./log.ts";
import { Modes } from "./modes/modes.ts";
import { StoreWatch } from "./store-watch.ts";
import { Tickets } from "./tickets.ts";
import { Tracking } from "./tracker/tracking.ts";
import { Trailing } from "./trailing.ts";
import { Orders } from "./work/orders.ts";

const TIDY_EVERY_MS = 60_000;

/** Everything that lives as long as the daemon. Constructors only keep the reference; `start` may use it. */
export class Services {
  readonly startedAt: number = Date.now();
  readonly grants: Grants;
  readonly ledger: Ledger;
  readonly configs: Configs;
  readonly tickets: Tickets;
  readonly chains: Chains;
  readonly arrivals: Arrivals;
  readonly modes: Modes;
  readonly scratch: ScratchCheckouts;
  readonly configNotices: ConfigNotices = new ConfigNotices();
  readonly guarding: Guarding = new Guarding(this);
  readonly chainHooks: ChainHooks = new ChainHooks(this);
  readonly orders: Orders = new Orders(this);
  readonly trailing: Trailing = new Trailing(this);
  readonly tracking: Tracking = new Tracking(this);
  private readonly due: (() => unknown)[] = [];

  private constructor(readonly home: string, readonly store: Store, readonly storeWatch: StoreWatch) {
    const grants = this.grants = new Grants(store);
    this.ledger = new Ledger(store);
    this.configs = new Configs(home, grants);
    this.tickets = new Tickets(store);
    this.chains = new Chains(store, this.configs, grants);
    this.arrivals = new Arrivals(store);
    this.modes = new Modes(store);
    this.scratch = new ScratchCheckouts(home);
    // `assay receipt` tries again, and shows the error.
    this.chains.onConclusion((chain, standing) =>
      storeReceipt(chain, standing).then(() => {}, (error) => log(home, error))
    );
    this.tracking.start();
    this.chains.onEnd((chain) => this.later(() => chain.hasWorktree && this.scratch.discard(chain.worktree)));
    this.chains.onEnd((chain) =>
      this.later(() =>
        chain.hasWorktree && flowOf(chain.plan).cleanUp?.(chain, this.configs.for(chain.place.root).config)
      )
    );
  }

  static async open(home: string): Promise<Services> {
    const watch = new StoreWatch(home), store = await openStore(home, watch), { salvaged } = watch;
    const services = new Services(home, store, watch);
    try {
      await services.load();
    } catch (error) {
      // A stored body that is no longer JSON is damage that SQLite cannot see.
      if (error instanceof SyntaxError && !salvaged) markDamaged(home);
      await store.destroy();
      if (isMarkedDamaged(home) && !salvaged) return await Services.open(home);
      throw cannotOpen(home, error);
    }
    await watch.begin(services.ledger);
    await services.trailing.start();
    services.tidy();
    setInterval(() => services.tidy(), TIDY_EVERY_MS);
    return services;
  }

  /** A start must work on a database that is locked or has no room, so what it cannot write waits. */
  private async load(): Promise<void> {
    await this.grants.load();
    await this.tickets.load();
    await this.chains.load();
    await this.modes.load();
    await this.orders.load();
    await this.guarding.start();
  }

  private tidy(): void {
    for (const keeper of [this.arrivals, this.guarding]) {
      this.later(() => keeper.expire().catch(despiteStoreFault));
    }
  }

  /** Runs bookkeeping once the reply has gone out. A failure is logged, and never reaches the session. */
  later(work: () => unknown): void {
    if (this.due.push(work) === 1) setTimeout(() => this.runDue(), 0);
  }

  private runDue(): void {
    for (const work of this.due.splice(0)) Promise.try(work).catch((error) => log(this.home, error));
  }

  async close(): Promise<void> {
    await this.trailing.stop();
    await this.store.destroy();
  }
}
