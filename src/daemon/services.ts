import { Chains } from "../chain/chains.ts";
import { storeReceipt } from "../chain/receipt/store.ts";
import { Configs } from "../config/configs.ts";
import { ScratchCheckouts } from "../runner/scratch.ts";
import { Grants } from "../store/grants.ts";
import { Ledger } from "../store/ledger.ts";
import { openStore, type Store } from "../store/store.ts";
import { Arrivals } from "./chain/arrivals.ts";
import { ChainHooks } from "./chain/hooks.ts";
import { ConfigNotices } from "./config-notices.ts";
import { Guarding } from "./guarding.ts";
import { log } from "./log.ts";
import { Modes } from "./modes/modes.ts";
import { Tickets } from "./tickets.ts";
import { Trailing } from "./trailing.ts";

/** Everything that lives as long as the daemon. Constructors only keep the reference; `start` may use it. */
export class Services {
  readonly startedAt: number = Date.now();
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
  readonly trailing: Trailing = new Trailing(this);

  private constructor(readonly home: string, readonly store: Store, readonly grants: Grants) {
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
    this.chains.onEnd((chain) => this.later(() => chain.hasWorktree && this.scratch.discard(chain.worktree)));
  }

  static async open(home: string): Promise<Services> {
    const store = await openStore(home);
    const services = new Services(home, store, await new Grants(store).load());
    await services.tickets.load();
    await services.chains.load();
    await services.arrivals.expire();
    await services.modes.load();
    await services.guarding.start();
    await services.trailing.start();
    return services;
  }

  /** Runs bookkeeping once the reply has gone out. A failure is logged, and never reaches the session. */
  later(work: () => unknown): void {
    setTimeout(() => Promise.try(work).catch((error) => log(this.home, error)), 0);
  }

  async close(): Promise<void> {
    await this.trailing.stop();
    await this.store.destroy();
  }
}
