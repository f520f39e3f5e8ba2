import { messageOf, Refusal } from "../../core/errors.ts";
import { redact, redactAll } from "../../secrets/redact.ts";
import type { Services } from "../services.ts";
import { isActive, type Order } from "./order.ts";

const QUEUE_LIMIT = 20;
const KEEP_MS = 90 * 24 * 3600_000;

/** The right to work on an order. There is one at a time, and it ends with the daemon, as its worker does. */
interface Lease {
  cancel: AbortController;
  ended: Promise<void>;
}

/** The queue of work orders. */
export class Orders {
  private readonly byId = new Map<string, Order>();
  /** The environment of whoever queued each order. It holds their credentials, so it is never stored. */
  private readonly waiting = new Map<Order, Record<string, string>>();
  private readonly leases = new Map<Order, Lease>();

  constructor(private readonly services: Services) {}

  async load(): Promise<void> {
    const rows = await this.services.store.selectFrom("work_orders").select("body")
      .where("at", ">", Date.now() - KEEP_MS).orderBy("at").execute();
    for (const order of rows.map(({ body }): Order => JSON.parse(body))) {
      const interrupted = { state: "blocked" as const, question: "Assay's daemon ended before the work did." };
      this.byId.set(order.id, isActive(order) ? { ...order, ...interrupted } : order);
    }
  }

  get all(): Order[] {
    return [...this.byId.values()].sort((one, other) => one.orderedAt - other.orderedAt);
  }

  get isBusy(): boolean {
    return this.leases.size > 0;
  }

  async update(order: Order, change: Partial<Order>): Promise<void> {
    this.byId.set(order.id, Object.assign(order, change));
    await this.services.store.replaceInto("work_orders")
      .values({ id: order.id, at: Date.now(), body: JSON.stringify(redactAll(order)) }).execute();
  }

  async enqueue(order: Order, env: Record<string, string>): Promise<void> {
    if (this.leases.has(order) || this.waiting.has(order)) throw new Refusal(`${order.feature} is ${order.state}.`);
    if (this.waiting.size >= QUEUE_LIMIT) {
      throw new Refusal(`${QUEUE_LIMIT} orders are waiting already. Order this one later, or cancel another.`);
    }
    this.waiting.set(order, env);
    await this.update(order, { state: "queued", question: undefined }).finally(() => this.dispatch());
  }

  /** Returns once its worker is gone. */
  async cancel(order: Order): Promise<void> {
    const lease = this.leases.get(order);
    this.waiting.delete(order);
    lease?.cancel.abort();
    await lease?.ended;
    if (order.state !== "ready") await this.update(order, { state: "cancelled", question: undefined });
  }

  private dispatch(): void {
    const limit = this.services.configs.for(undefined).config["work.concurrency"];
    for (const [order, env] of this.waiting) {
      if (this.leases.size >= limit) return;
      const cancel = new AbortController();
      this.waiting.delete(order);
      this.leases.set(order, { cancel, ended: this.work(order, env, cancel.signal) });
    }
  }

  private async work(order: Order, env: Record<string, string>, signal: AbortSignal): Promise<void> {
    const outcome = await import("./attempt.ts").then(({ attempt }) => attempt(order, this.services, env, signal))
      .catch((error): Partial<Order> => ({ state: "blocked", question: redact(messageOf(error)) }));
    this.leases.delete(order);
    Object.assign(order, signal.aborted && outcome.state !== "ready" ? { state: "cancelled" } : outcome);
    this.services.later(() => this.update(order, {}));
    this.dispatch();
  }
}
