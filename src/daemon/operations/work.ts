import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { commandSchema } from "../../chain/plan.ts";
import { Refusal, UsageError } from "../../core/errors.ts";
import { makePrivateFolder } from "../../core/paths.ts";
import { oneLine } from "../../core/text.ts";
import { findWorktree } from "../../git/worktree.ts";
import { redact } from "../../secrets/redact.ts";
import { pick } from "../../tracker/keys.ts";
import { type CallContext, type Operation, operation, type OperationContext, type Outcome } from "../operation.ts";
import { describeOrder, orderLine } from "../work/describe.ts";
import { isActive, type Order, workFolder } from "../work/order.ts";
import { draftTerms } from "../work/terms.ts";
import { worktreeOf } from "./chain/find.ts";
import { screenCommand } from "./chain/plan.ts";
import { boardOf, featureOn } from "./tracker/place.ts";

const FOLLOW_EVERY_MS = 200;

const key = z.string().trim().min(1).max(200);
const wishes = z.object({
  key,
  suite: commandSchema.min(1).optional(),
  checks: z.array(commandSchema.min(1)).default([]),
  setup: commandSchema.min(1).optional(),
  allow: z.array(z.string().trim().min(1).max(1000)).max(100).default([]),
  base: z.string().optional(),
  minutes: z.coerce.number().positive().max(1440).optional(),
  turns: z.coerce.number().int().positive().max(10_000).optional(),
  /** The text that the person has said yes to. Without it, that text is all that comes back. */
  approved: z.string().optional(),
});

/** The latest order of each feature in the caller's repository. */
function ordersHere(context: CallContext): Order[] {
  const { commonDir } = worktreeOf(context);
  const here = context.services.orders.all.filter(({ repository }) => repository === commonDir);
  return [...new Map(here.map((order) => [order.feature, order])).values()];
}

function orderNamed(given: string, context: CallContext): Order {
  const named = ordersHere(context).map((order) => ({ key: order.feature, title: order.plan.title, order }));
  if (named.length === 0) throw new UsageError("Nothing has been ordered in this repository. See `assay work --help`.");
  return pick(named, given, "work").order;
}

const outcomeOf = (order: Order): Outcome => ({
  data: order,
  text: describeOrder(order),
  failed: order.state === "blocked",
});

async function record(action: string, order: Order, reason: string, { services, channel }: OperationContext) {
  await services.ledger.record({ worktree: order.origin, action, subject: order.feature, reason, channel });
}

const work: Operation<z.infer<typeof wishes>> = operation({
  name: "work",
  callers: ["person"],
  input: wishes,

  async run({ key, approved, ...wishes }, context) {
    const { orders, home } = context.services, feature = featureOn(await boardOf(context), key);
    const { terms, approval } = await draftTerms(feature, wishes, context);
    const earlier = ordersHere(context).find((order) => order.feature === feature.key);
    if (earlier && !["ready", "cancelled"].includes(earlier.state)) {
      throw new Refusal(`${describeOrder(earlier)}\nTo start afresh, first: assay work cancel ${feature.key}`);
    }
    if (approved === undefined) return { data: { approval }, text: approval };
    if (approved !== approval) throw new Refusal("The order changed while you were reading it. Run the command again.");
    const id = crypto.randomUUID().slice(0, 8), folder = workFolder(home);
    makePrivateFolder(folder);
    const worktree = join(Deno.realPathSync(folder), `${basename(terms.origin)}-${id}`);
    const fresh = { id, orderedAt: Date.now(), worktree, attempts: 0, stages: [], answers: [] };
    const order: Order = { ...terms, ...fresh, state: "queued" };
    await orders.enqueue(order, context.env);
    await record("order", order, oneLine(approval), context);
    return outcomeOf(order);
  },
});

const list: Operation = operation({
  name: "work-list",
  callers: ["person", "main"],
  input: z.unknown(),
  run(_, context) {
    const orders = findWorktree(context.cwd) ? ordersHere(context) : context.services.orders.all;
    return { data: orders, text: orders.map(orderLine).join("\n") || "No work orders. `assay work KEY` makes one." };
  },
});

const show: Operation<{ key: string; follow?: boolean }> = operation({
  name: "work-show",
  callers: ["person"],
  input: z.object({ key, follow: z.boolean().optional() }),

  async run({ key, follow }, context) {
    const order = orderNamed(key, context);
    for (let told; follow && isActive(order) && !context.signal.aborted; await sleep(FOLLOW_EVERY_MS)) {
      if (told !== orderLine(order)) context.progress({ message: told = orderLine(order) });
    }
    return outcomeOf(order);
  },
});

const cancel: Operation<{ key: string }> = operation({
  name: "work-cancel",
  callers: ["person"],
  input: z.object({ key }),

  async run({ key }, context) {
    const order = orderNamed(key, context);
    if (order.state === "ready") throw new Refusal(`${order.feature} is done: ${order.url}. Close it there.`);
    await context.services.orders.cancel(order);
    await record("cancel", order, "the work order", context);
    return outcomeOf(order);
  },
});

const retry: Operation<{ key: string; answer?: string; allow: string[]; setup?: string }> = operation({
  name: "work-retry",
  callers: ["person"],
  input: z.object({
    key,
    answer: z.string().trim().max(10_000).optional(),
    allow: wishes.shape.allow,
    setup: wishes.shape.setup,
  }),

  async run({ key, answer, allow, setup }, context) {
    const order = orderNamed(key, context);
    if (order.state === "ready" || isActive(order)) throw new Refusal(`Nothing to retry. ${orderLine(order)}.`);
    if (setup) await screenCommand(setup, { ...context, cwd: order.origin });
    order.setup = setup ?? order.setup;
    if (answer) order.answers.push(redact(`To "${oneLine(order.question ?? "", 500)}": ${answer}`));
    order.allow.push(...allow);
    await context.services.orders.enqueue(order, context.env);
    const granted = [...allow, ...setup ? [setup] : []].join(", ");
    await record("retry", order, granted ? `also allows ${granted}` : "the work order", context);
    return outcomeOf(order);
  },
});

export const WORK_OPERATIONS: Operation[] = [work, list, show, cancel, retry];
