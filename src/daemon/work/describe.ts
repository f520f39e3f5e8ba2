import { existsSync } from "node:fs";
import { oneLine, shellQuote } from "../../core/text.ts";
import type { Order } from "./order.ts";

const WORDS = {
  queued: "queued",
  running: "running",
  ready: "ready for merge",
  blocked: "blocked",
  cancelled: "cancelled",
};

export function orderLine({ feature, state, stages, branch }: Order): string {
  return `${feature}: ${WORDS[state]}${state === "running" ? ` (${stages.at(-1)?.stage})` : ""}, on ${oneLine(branch)}`;
}

export const retryCommand = ({ feature }: Order): string => `assay work retry ${feature} --answer "…"`;

export function describeOrder(order: Order): string {
  const { state, url, question, stages, worktree, chain } = order;
  return [
    orderLine(order),
    url,
    question,
    stages.length > 0 && `Stages: ${stages.map(({ stage }) => stage).join(" → ")}`,
    existsSync(worktree) && `Worktree: ${worktree}`,
    chain && `Journal: assay journal ${chain}`,
    state === "blocked" && `Go on with: ${retryCommand(order)}`,
    state === "blocked" && chain && `Any decision on the chain comes first: cd ${shellQuote(worktree)} && assay status`,
    state === "cancelled" && `Its work is kept. Go on with: assay work retry ${order.feature}`,
  ].filter(Boolean).join("\n");
}
