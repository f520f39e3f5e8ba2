// One attempt at a work order: a worktree, the approved chain, and a headless client that works on it.
import { join } from "node:path";
import type { Chain } from "../../chain/chain.ts";
import type { FactOf } from "../../chain/facts.ts";
import { handoverOf } from "../../chain/flows/autopilot/ci.ts";
import { runHeadless } from "../../claude/headless.ts";
import { writePlugin } from "../../claude/plugin.ts";
import { bullets, count, oneLine, sections } from "../../core/text.ts";
import { git } from "../../git/run.ts";
import { redact } from "../../secrets/redact.ts";
import { plan } from "../operations/chain/plan.ts";
import type { Services } from "../services.ts";
import { type Order, stageOf } from "./order.ts";
import { prepareWorktree } from "./worktree.ts";

const WATCH_EVERY_MS = 500;

interface Attempt {
  order: Order;
  services: Services;
  env: Record<string, string>;
  signal: AbortSignal;
  deadline: number;
  session: string;
}

/** The person has approved this very plan, so it opens without a question. */
async function prepareChain({ order, services, env, signal, session }: Attempt): Promise<Chain> {
  const { chains } = services, known = order.chain ? await chains.byId(order.chain) : undefined;
  if (known && known.ended?.how !== "abandoned") {
    if (!known.ended) await chains.transfer(known, { owner: { session } });
    return known;
  }
  const caller = { sessionId: session }, cwd = order.worktree;
  const { data } = await plan.run(order.plan, {
    services,
    cwd,
    caller,
    env,
    signal,
    channel: "terminal",
    progress() {},
  });
  await services.orders.update(order, data as { chain: string });
  return (await chains.byId(order.chain!))!;
}

function promptFor({ plan, answers, attempts, allow }: Order): string {
  return sections([
    [
      `Work order: ${oneLine(plan.title)}`,
      `The user has approved this plan, and its Assay chain is open here. ${
        attempts > 1 ? "An earlier worker has begun on it: keep its work. " : ""
      }Call Assay's \`next\` tool and do what it says, until it says that the chain has ended. Do not call \`plan\`, commit \
or push. Nobody is here to ask. If you need an answer or a decision, end with that question: it reaches the user.`,
    ],
    [
      "Criteria",
      bullets(plan.criteria.map(({ text, check }) => `${oneLine(text)}${check ? ` (check: ${check})` : ""}`)),
    ],
    ["What you may run, besides reading and editing here", bullets(allow, 100)],
    ["The user's answers", bullets(answers)],
  ]);
}

/** Runs the worker within the order's budgets. Returns why it was stopped or failed, if it was. */
async function supervise(attempt: Attempt, chain: Chain): Promise<string | undefined> {
  const { order, services, env, session, deadline } = attempt, { chains, orders, home } = services;
  const leaseMinutes = services.configs.for(undefined).config["work.leaseMinutes"], halt = new AbortController();
  let renewedAt = Date.now();
  const watch = () => {
    if (chain.advancing) renewedAt = Date.now();
    if (Date.now() - renewedAt > leaseMinutes * 60_000) {
      halt.abort(`The worker was silent for ${count(leaseMinutes, "minute")}, so its lease ran out.`);
    }
    const next = chains.lastSeen(chain).next, stage = next && stageOf(next.id);
    if (!stage || stage === order.stages.at(-1)?.stage) return;
    order.stages.push({ stage, at: Date.now() });
    services.later(() => orders.update(order, {}));
  };
  const plugin = join(home, "work-plugin"), timer = setInterval(watch, WATCH_EVERY_MS);
  try {
    writePlugin(plugin, Deno.execPath());
    const { ending, exitCode, lastWords } = await runHeadless({
      session,
      prompt: promptFor(order),
      plugin,
      allow: order.allow,
      cwd: order.worktree,
      env,
      timeoutMs: deadline - Date.now(),
      signal: AbortSignal.any([attempt.signal, halt.signal]),
      onActivity(turns) {
        renewedAt = Date.now();
        watch();
        if (turns > order.turns) halt.abort(`Its budget of ${count(order.turns, "turn")} is used up.`);
      },
    });
    if (halt.signal.aborted) return halt.signal.reason;
    if (ending === "timeout") return `Its budget of ${count(order.minutes, "minute")} is used up.`;
    if (exitCode === 127) return "Claude Code is not on PATH as `claude`. Install it, or add it to PATH.";
    if (exitCode !== 0) return `Claude Code ended with exit code ${exitCode}. ${oneLine(lastWords, 500)}`.trim();
  } finally {
    clearInterval(timer);
    await services.chainHooks.ownership.leave(session);
  }
}

/** The outcome is read from the chain. The worker's words only ever explain why it is blocked. */
export async function attempt(
  order: Order,
  services: Services,
  env: Record<string, string>,
  signal: AbortSignal,
): Promise<Partial<Order>> {
  const began = Date.now(), session = crypto.randomUUID(), { chains } = services;
  const setting = { order, services, env, signal, session, deadline: began + order.minutes * 60_000 };
  const stages = [...order.stages, { stage: "preparing", at: began }];
  await services.orders.update(order, { state: "running", attempts: order.attempts + 1, session, stages });
  await prepareWorktree(order, { env, signal, timeoutMs: setting.deadline - began });
  const chain = await prepareChain(setting), fault = chain.ended ? undefined : await supervise(setting, chain);

  const { state, situation, next, obligations } = await chains.assess(chain), handover = handoverOf(situation);
  if (handover && ["proven", "waived"].includes(state)) {
    // This frees the branch. Git keeps a worktree that holds anything unsaved.
    await git(order.origin, ["worktree", "remove", "--", order.worktree], { accept: [128] });
    return { state: "ready", url: handover.url };
  }
  const said = chain.history.findLast((fact): fact is FactOf<"said"> =>
    fact.type === "said" && fact.by === "model" && fact.at >= began
  );
  const unmet = next ?? obligations.find(({ status }) => status !== "met");
  const missing = unmet && `Unmet: ${unmet.id}: ${oneLine(unmet.detail, 500)}`;
  return { state: "blocked", question: redact([fault ?? said?.text.slice(-4000), missing].filter(Boolean).join("\n")) };
}
